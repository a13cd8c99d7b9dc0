import { useLayoutEffect } from "preact/hooks";
import { Chip } from "../ui/layout.tsx";
import { axis, range, useViewport } from "../ui/virtual.ts";
import "./id-grid.css";

const CELL = { minWidth: 76, height: 50 };

interface Props {
  label: string;
  ids: Uint32Array;
  labelOf: (id: number) => string | undefined;
  tintAt: (index: number) => number;
  /** The index of the selected token, or -1. */
  active: number;
  hovered?: number;
  onSelect: (index: number) => void;
  onHover?: (index: number | undefined) => void;
  onPaste?: (event: ClipboardEvent) => void;
}

/** Tokens with their ids, as a list box that the arrow keys move through. */
export function IdGrid({ label, ids, labelOf, tintAt, active, hovered, onSelect, onHover, onPaste }: Props) {
  const { ref, top, width, height } = useViewport();
  const columns = Math.max(1, Math.floor(width / CELL.minWidth));
  const rows = axis(Math.ceil(ids.length / columns), CELL.height, top, height);
  const visible = rows.visible.flatMap((row) => range(row * columns, Math.min((row + 1) * columns, ids.length)));

  useLayoutEffect(() => {
    const wanted = rows.scrollFor(Math.floor(active / columns));
    if (height > 0 && wanted !== top) ref.current?.scrollTo({ top: wanted });
  }, [active, columns]);

  const onKeyDown = (event: KeyboardEvent) => {
    const page = columns * Math.floor(height / CELL.height);
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(event.key in steps)) return;
    event.preventDefault();
    onSelect(Math.min(Math.max(active + steps[event.key], 0), ids.length - 1));
  };

  return (
    <div
      ref={ref}
      class="id-grid"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={visible.includes(active) ? `token-${active}` : undefined}
      onKeyDown={onKeyDown}
      onMouseLeave={() => onHover?.(undefined)}
      onPaste={onPaste}
    >
      <div style={{ height: `${rows.length}px` }}>
        {visible.map((index) => (
          <div
            key={index}
            id={`token-${index}`}
            class={index === hovered ? "cell hovered" : "cell"}
            role="option"
            aria-selected={index === active}
            aria-posinset={index + 1}
            aria-setsize={ids.length}
            style={`top: ${rows.offsetOf(Math.floor(index / columns))}px; left: ${(100 * (index % columns)) / columns}%; width: ${100 / columns}%; height: ${CELL.height}px`}
            onMouseEnter={() => onHover?.(index)}
            onClick={() => onSelect(index)}
          >
            <Chip tint={tintAt(index)}>{labelOf(ids[index])}</Chip>
            <data value={ids[index]}>{ids[index]}</data>
          </div>
        ))}
      </div>
    </div>
  );
}
