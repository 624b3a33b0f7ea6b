/** Makes one part of a hook's answer, in at most `room` characters. */
export type AnswerPart = (room: number) => Promise<string | undefined>;

/** Joins the parts as paragraphs. Each is given the room that those before it left, and is skipped if that is under `least`. */
export async function joinWithin(
  room: number,
  parts: readonly AnswerPart[],
  least = -Infinity,
): Promise<string> {
  let joined = "";
  for (const part of parts) {
    const gap = joined && "\n\n";
    const left = room - joined.length - gap.length;
    const text = left >= least && (await part(left));
    if (text) joined += gap + text;
  }
  return joined;
}
