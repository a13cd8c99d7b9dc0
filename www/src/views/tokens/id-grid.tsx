import { useLayoutEffect } from "preact/hooks";
import { settings } from "../../state/settings.ts";
import { hovered, selected } from "../../state/tokens.ts";
import type { Tokens } from "../../tokens.ts";
import { Chip } from "../../ui/layout.tsx";
import { axis, range, useViewport } from "../../ui/virtual.ts";

const CELL = { minWidth: 76, height: 50 };

/** Every token with its id, as a list box that the arrow keys move through. */
export function IdGrid({ tokens, onPaste }: { tokens: Tokens; onPaste: (text: string) => void }) {
  const { ids, tints, labels } = tokens;
  const { ref, top, width, height } = useViewport();
  const columns = Math.max(1, Math.floor(width / CELL.minWidth));
  const rows = axis(Math.ceil(ids.length / columns), CELL.height, top, height);
  const visible = rows.visible.flatMap((row) => range(row * columns, Math.min((row + 1) * columns, ids.length)));
  const active = selected.value;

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
    settings.token.value = Math.min(Math.max(active + steps[event.key], 0), ids.length - 1);
  };

  return (
    <div
      ref={ref}
      class="id-grid"
      role="listbox"
      tabIndex={0}
      aria-label="Token ids"
      aria-activedescendant={visible.includes(active) ? `token-${active}` : undefined}
      onKeyDown={onKeyDown}
      onMouseLeave={() => (hovered.value = undefined)}
      onPaste={(event) => onPaste(event.clipboardData?.getData("text") ?? "")}
    >
      <div style={{ height: `${rows.length}px` }}>
        {visible.map((index) => (
          <div
            key={index}
            id={`token-${index}`}
            class={index === hovered.value ? "cell hovered" : "cell"}
            role="option"
            aria-selected={index === active}
            aria-posinset={index + 1}
            aria-setsize={ids.length}
            style={`top: ${rows.offsetOf(Math.floor(index / columns))}px; left: ${(100 * (index % columns)) / columns}%; width: ${100 / columns}%; height: ${CELL.height}px`}
            onMouseEnter={() => (hovered.value = index)}
            onClick={() => (settings.token.value = index)}
          >
            <Chip tint={tints[index]}>{labels.get(ids[index])}</Chip>
            <data value={ids[index]}>{ids[index]}</data>
          </div>
        ))}
      </div>
    </div>
  );
}
