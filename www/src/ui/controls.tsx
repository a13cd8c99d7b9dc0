// Form controls. Each is a native input underneath, for the keyboard and for screen readers.

import { useSignal } from "@preact/signals";
import { Check, type LucideIcon } from "lucide-preact";
import { useId } from "preact/hooks";
import { messageOf } from "../format.ts";
import { notice } from "../state/notice.ts";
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
  // What is typed may be out of range for a moment, as on the way from 16 to 32.
  const draft = useSignal<string>();
  const commit = (input: HTMLInputElement) => {
    draft.value = input.value;
    if (input.validity.valid) onChange(input.valueAsNumber);
  };
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        required
        {...{ min, max, disabled }}
        value={draft.value ?? value}
        onInput={(event) => commit(event.currentTarget)}
        onBlur={({ currentTarget: { valueAsNumber } }) => {
          if (valueAsNumber) onChange(Math.min(Math.max(Math.round(valueAsNumber), min), max));
          draft.value = undefined;
        }}
      />
    </label>
  );
}

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  /** An `icon` button shows no words. */
  kind?: "primary" | "quiet" | "icon";
  disabled?: boolean;
  onClick: () => void;
}

export function Button({ label, icon: Icon, kind, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${kind ?? ""}`}
      title={kind === "icon" ? label : undefined}
      {...{ disabled, onClick }}
    >
      {Icon && <Icon aria-hidden />}
      <span class={kind === "icon" ? "unseen" : undefined}>{label}</span>
    </button>
  );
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
  onFiles,
}: {
  label: string;
  icon: LucideIcon;
  onFiles: (files: File[]) => void;
}) {
  const take = (input: HTMLInputElement) => {
    if (input.files?.length) onFiles([...input.files]);
    input.value = ""; // So that the same file can be chosen again.
  };
  return (
    <label class="button">
      <Icon aria-hidden />
      {label}
      <input type="file" multiple class="unseen" onChange={(event) => take(event.currentTarget)} />
    </label>
  );
}
