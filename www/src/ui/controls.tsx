// Form controls. Each is a native input underneath, for the keyboard and for screen readers.

import { useSignal } from "@preact/signals";
import { Check, type LucideIcon } from "lucide-preact";
import { useId, useRef } from "preact/hooks";
import { messageOf, number } from "../format.ts";
import { notice } from "../state/notice.ts";
import { chosenFiles } from "./files.ts";
import "./controls.css";

interface Control<T> {
  label: string;
  value: T;
  disabled?: boolean;
  onChange: (value: T) => void;
}

export function Switch({ label, value, disabled, onChange }: Control<boolean>) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function Segments<T extends string>({
  label,
  value,
  options,
  disabled,
  onChange,
}: Control<T> & { options: Record<T, string> }) {
  const name = useId();
  return (
    <fieldset class="field" disabled={disabled}>
      <legend>{label}</legend>
      <div class="segments">
        {(Object.keys(options) as T[]).map((option) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {options[option]}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function NumberField({
  label,
  value,
  disabled,
  min,
  max,
  onChange,
}: Control<number> & { min: number; max: number }) {
  const id = useId();
  /** What is typed, while it is not a number in range. */
  const stray = useSignal<string>();
  const atFocus = useRef(value);
  const commit = (input: HTMLInputElement) => {
    stray.value = input.validity.valid ? undefined : input.value;
    // The digits that were in range on the way, 819 of 8192, are not what was meant.
    onChange(input.validity.valid ? input.valueAsNumber : atFocus.current);
  };
  const isInvalid = stray.value !== undefined && !disabled;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        type="number"
        required
        {...{ id, min, max, disabled }}
        value={stray.value ?? value}
        aria-invalid={isInvalid}
        aria-describedby={`${id}-range`}
        onFocus={() => (atFocus.current = value)}
        onInput={(event) => commit(event.currentTarget)}
      />
      <small id={`${id}-range`} class="complaint" aria-live="polite">
        {isInvalid && `Give a whole number from ${min} to ${number(max)}. It is still ${number(value)}.`}
      </small>
    </div>
  );
}

export function Select<T extends string>({ label, value, options, onChange }: Control<T> & { options: [T, string][] }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select {...{ id, value }} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** An `icon` button shows no words. */
  kind?: "primary" | "quiet" | "icon";
  disabled?: boolean;
  /** Without this, it submits its form. */
  onClick?: () => void;
}

export function Button({ label, icon: Icon, kind, disabled, onClick }: ButtonProps) {
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${kind ?? ""}`}
      title={kind === "icon" ? label : undefined}
      disabled={disabled}
      onClick={(event) => {
        keepFocusNear(event.currentTarget);
        onClick?.();
      }}
    >
      {Icon && <Icon aria-hidden />}
      <span class={kind === "icon" ? "unseen" : undefined}>{label}</span>
    </button>
  );
}

/** If pressing a button removes or disables it, the focus goes to the one before it, and not back to the page's start. */
function keepFocusNear(button: HTMLButtonElement): void {
  const buttons = [...document.querySelectorAll("button")];
  const isUsable = (other: HTMLButtonElement) => other.isConnected && !other.disabled;
  setTimeout(() => {
    if (isUsable(button) || ![document.body, button].includes(document.activeElement as HTMLElement)) return;
    buttons.slice(0, buttons.indexOf(button)).findLast(isUsable)?.focus({ preventScroll: true });
  });
}

export function CopyButton({ text, ...button }: Omit<ButtonProps, "onClick"> & { text: () => string }) {
  const copied = useSignal(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      copied.value = true;
      setTimeout(() => (copied.value = false), 1500);
    } catch (error) {
      notice.value = { title: "Nothing was copied", detail: messageOf(error) };
    }
  };
  return (
    <span aria-live="polite">
      <Button {...button} {...(copied.value && { label: "Copied", icon: Check })} onClick={copy} />
    </span>
  );
}

export function FileButton({
  label,
  icon: Icon,
  folder,
  onFiles,
}: {
  label: string;
  icon: LucideIcon;
  folder?: boolean;
  onFiles: (files: File[]) => void;
}) {
  const take = (input: HTMLInputElement) => {
    const files = chosenFiles(input);
    if (files.length > 0) onFiles(files);
    input.value = ""; // So that the same file can be chosen again.
  };
  return (
    <label class="button">
      <Icon aria-hidden />
      {label}
      <input
        type="file"
        multiple
        {...(folder && { webkitdirectory: true })}
        class="unseen"
        onChange={(event) => take(event.currentTarget)}
      />
    </label>
  );
}
