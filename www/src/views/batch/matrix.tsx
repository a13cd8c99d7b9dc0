import { HUES, MUTED, SPECIAL } from "../../tokens.ts";
import { Chip } from "../../ui/layout.tsx";
import { axis, useViewport } from "../../ui/virtual.ts";
import type { Grid } from "../../worker/batch.ts";

const CELL = { width: 80, height: 48 };

/** A batch as a table, with a hue for each line of the text. Only the cells on screen exist. */
export function Matrix({ grid }: { grid: Grid }) {
  const { ids, attentionMask, rowStarts, lines, labels, specials } = grid;
  const { ref, top, left, width, height } = useViewport();
  const rows = axis(rowStarts.length - 1, CELL.height, top, height);
  const columns = axis(grid.width, CELL.width, left, width);
  const tintOf = (at: number) => (!attentionMask[at] ? MUTED : specials.has(ids[at]) ? SPECIAL : lines[at] % HUES);

  return (
    <div
      ref={ref}
      class="matrix"
      role="table"
      tabIndex={0}
      aria-label="Batch"
      aria-rowcount={rowStarts.length - 1}
      aria-colcount={grid.width}
    >
      <div style={{ width: `${columns.length}px`, height: `${rows.length}px` }}>
        {rows.visible.map((row) => (
          <div
            key={row}
            role="row"
            aria-rowindex={row + 1}
            style={{ top: `${rows.offsetOf(row)}px`, height: `${CELL.height}px` }}
          >
            {rowStarts[row] === rowStarts[row + 1] && (
              <div role="cell" class="cell no-tokens">
                no tokens
              </div>
            )}
            {columns.visible.map((column) => {
              const at = rowStarts[row] + column;
              if (at >= rowStarts[row + 1]) return null;
              return (
                <div
                  key={column}
                  role="cell"
                  class="cell"
                  aria-colindex={column + 1}
                  data-mask={attentionMask[at]}
                  style={{ left: `${columns.offsetOf(column)}px`, width: `${CELL.width}px` }}
                >
                  <Chip tint={tintOf(at)}>{attentionMask[at] ? labels.get(ids[at]) : "pad"}</Chip>
                  <span>
                    <data value={ids[at]}>{ids[at]}</data> <b title="Attention mask">{attentionMask[at]}</b>
                  </span>
                </div>
              );
            })}
          </div>
        ))}
      </div>
    </div>
  );
}
