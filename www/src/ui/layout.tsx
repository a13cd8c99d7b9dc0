// The boxes that views are built from.

import { CircleAlert, type LucideIcon, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { number } from "../format.ts";
import { tintClass } from "../tokens.ts";
import { Button } from "./controls.tsx";
import "./layout.css";

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function Panel({
  title,
  actions,
  class: name = "",
  children,
  ...attributes
}: Titled & { actions?: ComponentChildren; class?: string; "data-slot"?: string }) {
  const id = useId();
  return (
    <section class={`panel ${name}`} aria-labelledby={id} {...attributes}>
      <header>
        <h2 id={id}>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** Headline figures, by name. One that is not known yet shows as a dash. */
export function Stats({ values }: { values: Record<string, number | string | undefined> }) {
  return (
    <dl class="stats">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{typeof value === "number" ? number(value) : (value ?? "–")}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Stands where there is nothing to show, and says why. */
export function Empty({ icon: Icon, title, children }: Titled & { icon: LucideIcon }) {
  return (
    <div class="empty">
      <Icon aria-hidden />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Problem({ title, detail, children }: Titled & { detail: string }) {
  return (
    <div class="problem" role="alert">
      <CircleAlert aria-hidden />
      <p>
        <strong>{title}</strong>
        {detail}
      </p>
      {children}
    </div>
  );
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Titled & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close(); // Gives the focus back to what opened it.
  }, []);
  // The event comes late, and that of a removed dialog would close the next one.
  const onClosed = () => dialog.current?.isConnected && onClose();
  return (
    <dialog ref={dialog} aria-label={title} closedby="any" onClose={onClosed}>
      <Panel title={title} actions={<Button kind="icon" icon={X} label="Close" onClick={onClose} />}>
        {children}
      </Panel>
    </dialog>
  );
}

/** A token's label in its colour. It is isolated, so that right-to-left text cannot reorder its neighbours. */
export function Chip({ tint, children }: { tint: number; children?: ComponentChildren }) {
  return <bdi class={`chip ${tintClass(tint)}`}>{children}</bdi>;
}
