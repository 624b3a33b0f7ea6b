import { firstWhere } from "../../notes/group.ts";

export interface Label {
  readonly text: string;
  readonly left: number;
  readonly width: number;
}

interface LabelAnchor {
  readonly x: number;
  readonly text: string;
}

type Measure = (text: string) => number;

const EDGE = 9;
const MARK_GAP = 16;
/** From a mark's centre to its own label, and to a neighbour's. */
const NEAR = 11;
const FAR = 17;
const SHORTEST = 44;
/** A label that has this much room stays in its row. */
const ENOUGH = 150;
const LONGEST = 340;

/** Moves sorted positions as little as it can to keep them a gap apart, or as far apart as the width allows. */
function spread(xs: readonly number[], wanted: number, width: number): number[] {
  const gap = Math.min(wanted, (width - 2 * EDGE) / Math.max(1, xs.length - 1));
  let last = -Infinity;
  return xs
    .map((x) => (last = Math.max(x, last + gap)))
    .map((x, at) => Math.min(x, width - EDGE - (xs.length - 1 - at) * gap));
}

const letters = new Intl.Segmenter();

/** The text, or as much of it as fits with an ellipsis, or nothing. */
function fit(text: string, room: number, measure: Measure): string | undefined {
  if (measure(text) <= room) return text;
  if (room < SHORTEST) return undefined;
  const parts = Array.from(letters.segment(text.slice(0, 200)), ({ segment }) => segment);
  const cut = (length: number): string => `${parts.slice(0, length).join("").trimEnd()}…`;
  const length = firstWhere(0, parts.length, (shorter) => measure(cut(shorter + 1)) > room);
  return length > 0 ? cut(length) : undefined;
}

/** Each label takes the free room to the right of its mark, or to the left where it would be cut less. */
function labelRow<Item extends LabelAnchor>(
  row: Item[],
  width: number,
  measure: Measure,
): (Item & { label?: Label })[] {
  const xs = spread(
    row.map(({ x }) => x),
    MARK_GAP,
    width,
  );
  let taken = 4;
  return row.map((mark, at) => {
    const x = xs[at] ?? 0;
    const right = Math.min(LONGEST, (xs[at + 1] ?? width + FAR - 4) - FAR - x - NEAR);
    const left = Math.min(LONGEST, x - NEAR - taken);
    const flip = right < Math.min(ENOUGH, measure(mark.text)) && left > right;
    const text = fit(mark.text, flip ? left : right, measure);
    const span = text === undefined ? 0 : measure(text);
    taken = x + FAR + (flip || text === undefined ? 0 : NEAR + span);
    const label =
      text === undefined ? undefined : { text, width: span, left: flip ? x - NEAR - span : x + NEAR };
    return { ...mark, x, label };
  });
}

/** Spreads marks, in order of x, over at most so many rows. A label is cut or left out where room is short. */
export function packRows<Item extends LabelAnchor>(
  marks: readonly Item[],
  most: number,
  width: number,
  measure: Measure,
): (Item & { label?: Label })[][] {
  const rows: { marks: Item[]; enough: number; whole: number }[] = [];
  for (const mark of marks) {
    const roomiest = rows.reduce<(typeof rows)[number] | undefined>(
      (best, row) => (best && best.enough <= row.enough ? best : row),
      undefined,
    );
    let row = rows.find(({ whole }) => whole <= mark.x) ?? roomiest;
    if (!row || (row.enough > mark.x && rows.length < most))
      rows.push((row = { marks: [], enough: 0, whole: 0 }));
    const end = (longest: number): number => mark.x + NEAR + Math.min(longest, measure(mark.text)) + FAR;
    row.marks.push(mark);
    [row.enough, row.whole] = [end(ENOUGH), end(LONGEST)];
  }
  return rows.map((row) => labelRow(row.marks, width, measure));
}
