import { type Block, blocksOf, CODE, LINK_END, LINK_START } from "../notes/content.ts";
import type { Parser } from "../notes/read.ts";
import { maskSecrets, REDACTED, secretsIn } from "../notes/secrets.ts";
import { bodyOf } from "../notes/sections.ts";
import { splice } from "../notes/source.ts";

// Whether a note still says all that it said.

/** Stands where a secret was. Any short text may take its place, or none. */
const GAP = "\uE003";
const LONGEST_STAND_IN = 60;
const LONGEST_REDACTION = 200;

/** How people and nw-kb write that words were taken out. */
const REDACTION = new RegExp(`^(?:${REDACTED}|[[<(](?:redacted|REDACTED|Redacted)[^\\]>)]{0,30}[\\]>)])`);

/** Words that a record no longer holds. */
export interface Loss {
  /** `text`: changed or gone. `code`: a code block changed. `redacted`: replaced, though no secret is known there. */
  readonly kind: "text" | "code" | "redacted";
  /** What it said, with no secret. */
  readonly said: string;
  /** In the old text. */
  readonly line: number;
  /** For a code block, what it says now. */
  readonly says?: string;
}

/** The old blocks in a row, with a space after each, so that splitting or joining paragraphs changes nothing. */
interface OldText {
  readonly text: string;
  /** The block that starts at each offset. */
  readonly starts: ReadonlyMap<number, Block>;
  /** Whether words may be added at a block's end. */
  readonly mayGrow: boolean;
}

/** One way to have read the old text up to `at` in the new blocks. */
interface Reading {
  readonly at: number;
  /** The offsets of old words that a mark of redaction replaced. */
  readonly redacted: readonly number[];
}

const isLinkMark = (character?: string): boolean => character === LINK_START || character === LINK_END;
/** Chinese and Japanese need no space between words. */
const breaksAnywhere = (character = ""): boolean => character > "\u3000";
const isWordCharacter = (character = ""): boolean => /[\p{L}\p{N}]/u.test(character);

/** Where old words that were redacted from `at` on may end: within one word of any length, or a few of its block. */
function* redactionEnds({ text, starts }: OldText, at: number): Iterable<number> {
  const last = Math.max(text.indexOf(" ", at), at + LONGEST_REDACTION);
  for (let end = at + 1; end <= last && !starts.has(end) && text[end - 1] !== GAP; end++) yield end;
}

/** A reading, and how far it has got in a new block. */
type Branch = readonly [reading: Reading, next: number];

/** Compares for as long as there is one way to go on. It yields the readings that it completes, and hands the other ways to `fork`. */
function* follow(
  old: OldText,
  text: string,
  [from, first]: Branch,
  fork: (branch: Branch) => void,
): Iterable<Reading> {
  let { at } = from;
  for (let next = first; ;) {
    const [was, is] = [old.text[at], text[next]];
    if (old.mayGrow && next > 0 && old.starts.has(at + 1) && !isWordCharacter(is))
      yield { ...from, at: at + 1 };
    if (was === LINK_START && is === LINK_START) {
      at = old.text.indexOf(LINK_END, at) + 1 || at + 1;
      next = text.indexOf(LINK_END, next) + 1 || next + 1;
    } else if (isLinkMark(was)) at++;
    else if (isLinkMark(is)) next++;
    else if (was === GAP) {
      // With nothing in the secret's place, the spaces on its two sides have become one.
      if (old.text[at + 1] === " ") fork([{ ...from, at: at + 2 }, next]);
      for (let end = next; end <= Math.min(text.length, next + LONGEST_STAND_IN); end++)
        fork([{ ...from, at: at + 1 }, end]);
      return;
    } else if (is === undefined) {
      if (was === " ") yield { ...from, at: at + (old.text.startsWith(`${GAP} `, at + 1) ? 3 : 1) };
      else if (breaksAnywhere(was)) yield { ...from, at };
      return;
    } else {
      const mark = "R[<(".includes(is) ? REDACTION.exec(text.slice(next, next + 50))?.[0] : undefined;
      if (mark && was !== " " && !old.text.startsWith(mark, at)) {
        for (const end of redactionEnds(old, at))
          fork([{ at: end, redacted: [...from.redacted, at] }, next + mark.length]);
      }
      if (was === is) [at, next] = [at + 1, next + 1];
      else if (was === " " && breaksAnywhere(is) && old.starts.has(at + 1)) at++;
      else return;
    }
  }
}

/** Each reading that goes on from `from` through all of a new block. */
function* readOn(old: OldText, from: Reading, text: string): Iterable<Reading> {
  // Each pair of offsets is tried once, or a list of secrets would take exponential time.
  const branches = new Map<string, Branch>([["", [from, 0]]]);
  const fork = (branch: Branch): void => {
    const key = `${branch[0].at} ${branch[1]}`;
    if (!branches.has(key)) branches.set(key, branch);
  };
  for (const branch of branches.values()) yield* follow(old, text, branch, fork);
}

/** The reading that gets furthest, where each new block either carries the old text on or is wholly new. */
function bestReading(old: OldText, blocks: readonly Block[]): Reading {
  let readings = new Map<number, Reading>([[0, { at: 0, redacted: [] }]]);
  const mayPause = ({ at }: Reading): boolean =>
    at === old.text.length || old.starts.has(at) || /[.!?。]/.test(old.text.slice(at - 2, at));
  for (const { text } of blocks) {
    const found = [...readings.values()].flatMap((from) => [...readOn(old, from, text)]);
    const all = [...found, ...[...readings.values()].filter(mayPause)];
    // Since any block may be new, nothing behind the furthest whole block can do better than it.
    const settled = Math.max(...all.map(({ at }) => (old.starts.has(at) ? at : 0)));
    all.sort((a, b) => b.redacted.length - a.redacted.length);
    readings = new Map(all.filter(({ at }) => at >= settled).map((reading) => [reading.at, reading]));
  }
  return readings.get(Math.max(...readings.keys())) ?? { at: 0, redacted: [] };
}

const plain = (text: string): string =>
  maskSecrets(text.replace(new RegExp(`[${LINK_START}${LINK_END}]`, "g"), "").replaceAll(GAP, REDACTED));

function changedCode(old: readonly Block[], current: readonly Block[]): Loss[] {
  const codeIn = (blocks: readonly Block[]) => blocks.flatMap(({ code }) => code ?? []);
  const [before, after] = [new Set(codeIn(old)), new Set(codeIn(current))];
  const added = [...after].filter((code) => !before.has(code));
  const isRedacted = (code: string): boolean =>
    code.includes(GAP) &&
    added.some((text) => isSameLine(code.replace(/\s+/g, " "), text.replace(/\s+/g, " ")));
  return old
    .flatMap(({ code, line }) =>
      code === undefined || after.has(code) || isRedacted(code) ? [] : { code, line },
    )
    .map(({ code, line }, at) => ({ kind: "code", line, said: plain(code), says: plain(added[at] ?? "") }));
}

function oldTextOf(blocks: readonly Block[], mayGrow = false): OldText {
  const starts = new Map<number, Block>();
  let text = "";
  for (const block of blocks) {
    starts.set(text.length, block);
    text += `${block.text} `;
  }
  return { text, mayGrow, starts: starts.set(text.length, { text: "", line: 0 }) };
}

function isSameLine(old: string, text: string): boolean {
  const { at } = bestReading(oldTextOf([{ text: old, line: 0 }]), [{ text, line: 0 }]);
  return at > old.length;
}

const SENTENCE_END = new RegExp(`(?:[.!?:;]+(?: |$)|[。！？])(?![^${LINK_START}]*${LINK_END})`);

const sentencesOf = (block: Block): Block[] =>
  block.text.split(SENTENCE_END).flatMap((text) => (text ? { ...block, text } : []));

/**
 * What a note's body has lost. Markup, layout, a link's target, a whole new block and the removal of a secret are
 * no loss. With `mayGrow`, neither is a new sentence, or words at the end of one.
 */
export function lossesIn(oldNote: string, note: string, parse: Parser, mayGrow = false): Loss[] {
  const [oldBody, body] = [bodyOf(oldNote), bodyOf(note)];
  if (oldBody === body) return [];
  const gaps = secretsIn(oldBody)
    .filter(({ start, end }) => !body.includes(oldBody.slice(start, end)))
    .map(({ start, end }) => ({ start, end, text: GAP }));
  const head = oldNote.split("\n").length - oldBody.split("\n").length;
  const read = (text: string): Block[] =>
    blocksOf(text, parse).flatMap((block) => (mayGrow ? sentencesOf(block) : block));
  const before = read(splice(oldBody, gaps))
    .filter(({ text, code }) => (code ?? text).trim() !== GAP)
    .map((block) => ({ ...block, line: block.line + head }));
  const after = read(body);
  const old = oldTextOf(before, mayGrow);
  const { at, redacted } = bestReading(old, after);
  const blockAt = (offset: number): Block =>
    [...old.starts].findLast(([start]) => start <= offset)?.[1] as Block;
  if (at < old.text.length) {
    const { text, code, line } = blockAt(at);
    return [{ kind: "text", said: plain(text === CODE ? (code ?? "") : text), line }];
  }
  // What was redacted may be a secret that the scanner does not know, so it is not repeated.
  const redactions = redacted.map((offset): Loss => ({
    kind: "redacted",
    said: "",
    line: blockAt(offset).line,
  }));
  return [...redactions, ...changedCode(before, after)];
}
