import { sumOf } from "../notes/group.ts";
import { brief, printable } from "../scripture/phrases.ts";

const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{20000}-\u{3fffd}]|\p{Emoji_Presentation}/u;

const cellsOf = (character: string): number =>
  /[\p{M}\p{Cf}]/u.test(character) ? 0 : WIDE.test(character) ? 2 : 1;

/** In a terminal's cells. */
export const widthOf = (text: string): number => sumOf(Array.from(text), cellsOf);

export function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let left = width - 1;
  return `${Array.from(text)
    .filter((character) => (left -= cellsOf(character)) >= 0)
    .join("")}…`;
}

const LONGEST_CELL = 300;
const LEGIBLE = 16;
const GAP = "  ";

/**
 * Rows of anyone's text as aligned lines that fit a width. The widest columns shrink first; when all are narrow,
 * those named in `optional` are left out, in that order.
 */
export function table(
  rows: readonly (readonly string[])[],
  width: number,
  optional: readonly number[] = [],
): string[] {
  const cells = rows.map((row) => row.map((text) => brief(printable(text), LONGEST_CELL)));
  const natural = (cells[0] ?? []).map((_, at) => Math.max(...cells.map((row) => widthOf(row[at] ?? ""))));
  const total = (most: number): number =>
    sumOf(natural, (wanted) => wanted && Math.min(wanted, most) + GAP.length) - GAP.length;
  for (const at of optional) if (total(LEGIBLE) > width) natural[at] = 0;
  let most = LONGEST_CELL * 2;
  while (most > 2 && total(most) > width) most--;
  return cells.map((row) =>
    row
      .flatMap((text, at) => {
        const room = Math.min(natural[at] ?? 0, most);
        const shown = cut(text, room);
        return room > 0 ? shown + " ".repeat(room - widthOf(shown)) : [];
      })
      .join(GAP)
      .trimEnd(),
  );
}
