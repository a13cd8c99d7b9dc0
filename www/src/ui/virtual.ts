// Scrolling over more items than could ever be in the page at once.

import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Browsers cap an element's size, at 17 million pixels in Firefox. Past this, a pixel of scrolling covers more. */
const MAX_PIXELS = 8_000_000;

/** Items drawn beyond each edge, so that fast scrolling shows no gap. */
const OVERSCAN = 2;

/** The scroll position and inner size of the element that is given `ref`. */
export function useViewport() {
  const ref = useRef<HTMLDivElement>(null);
  const [viewport, setViewport] = useState({ top: 0, left: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const measure = () => {
      setViewport({
        top: element.scrollTop,
        left: element.scrollLeft,
        width: element.clientWidth,
        height: element.clientHeight,
      });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, ...viewport };
}

/** Lays out `count` items of `size` pixels along an axis, of which `extent` pixels show from `scroll` on. */
export function axis(count: number, size: number, scroll: number, extent: number) {
  const length = Math.min(count * size, MAX_PIXELS);
  const scale = length < count * size ? (count * size - extent) / (length - extent) : 1;
  const position = Math.max(0, Math.min(scroll, length - extent)) * scale;
  const first = Math.max(0, Math.floor(position / size) - OVERSCAN);
  const last = Math.min(count, Math.ceil((position + extent) / size) + OVERSCAN);
  return {
    length,
    visible: range(first, last),
    offsetOf: (index: number) => index * size - position + position / scale,
    /** The nearest scroll position that shows the whole item. */
    scrollFor: (index: number) => Math.min(Math.max(position, (index + 1) * size - extent), index * size) / scale,
  };
}

export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}
