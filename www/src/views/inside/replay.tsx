import { type Signal, useSignal } from "@preact/signals";
import { StepBack, StepForward } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../ui/controls.tsx";

/** The step that is shown, at first the last, and a `ref` for a picture that keeps its `.latest` part in view. */
export function useReplay<Picture extends HTMLElement>(count: number) {
  const step = useSignal(count);
  const ref = useRef<Picture>(null);
  useLayoutEffect(() => {
    const picture = ref.current as Picture;
    const part = picture.querySelector(".latest")?.getBoundingClientRect();
    const frame = picture.getBoundingClientRect();
    if (!part) return;
    // Not `scrollIntoView`, which would move the page too, away from the text that is being typed.
    const toCentre = (start: "left" | "top", end: "right" | "bottom") =>
      part[start] < frame[start] || part[end] > frame[end]
        ? (part[start] + part[end] - frame[start] - frame[end]) / 2
        : 0;
    picture.scrollBy(toCentre("left", "right"), toCentre("top", "bottom"));
  }, [step.value]);
  return { step, ref };
}

interface Props {
  /** What a step is called. */
  noun: string;
  label: string;
  step: Signal<number>;
  first: number;
  last: number;
  /** Says what happened in this step. */
  children: ComponentChildren;
}

export function Replay({ noun, label, step, first, last, children }: Props) {
  const move = (by: number) => (step.value = Math.min(Math.max(step.value + by, first), last));
  return (
    <div class="steps">
      <Button kind="icon" icon={StepBack} label={`Previous ${noun}`} onClick={() => move(-1)} />
      <input
        type="range"
        aria-label={label}
        min={first}
        max={last}
        value={step.value}
        onInput={(event) => (step.value = event.currentTarget.valueAsNumber)}
      />
      <Button kind="icon" icon={StepForward} label={`Next ${noun}`} onClick={() => move(1)} />
      <output>{children}</output>
    </div>
  );
}
