// Splits a passage into the smallest pieces that can be quoted without changing their meaning. It goes by lines,
// since loading the Markdown parser would take longer than the rest of a search.

/** Some lines of a note, and the number of the first. */
interface Passage {
  readonly line: number;
  readonly lines: readonly string[];
}

/** A sentence, a list item, a table row, a line of code or a property, on one line. */
export interface Statement {
  readonly kind: "sentence" | "item" | "row" | "code" | "property";
  readonly text: string;
  readonly line: number;
  /** The statements of one paragraph, list, table or code block have the same number. */
  readonly block: number;
  /** What it must be read with: a row's header, or what introduces an item, as "Never:" does. */
  readonly lead?: Statement;
}

/** A longer list item is quoted by its sentences. */
const LONGEST_ITEM = 400;

/** The marks of a block quote or a callout, with a title that only repeats the callout's type. */
const QUOTE_MARKS = /^(?:\s*>)+ ?(?:\[!([\w-]+)\][-+]?(?: \1\s*$)?)?/i;
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})/;
const ITEM = /^\s*(?:[-*+]|\d{1,9}[.)])\s+\S/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-|:\s]+$/;
/** A blank line, a heading, a rule or underline, a link's definition, or a lone HTML tag or block id. */
const NO_PROSE = /^\s*(?:#{1,6}(?:\s|$)|[-=*_\s]*$|\[[^\]^]+\]:\s*\S+\s*$|(?:<[^<>]*>|\^[\w-]+)\s*$)/;

/** A code span or a link's text, in which no sentence ends; or the end of a sentence, with its closing marks. */
const SENTENCE_END =
  /`[^`]{1,200}`|\[[^[\]]{1,200}\]|([.!?]["'”’)*_]{0,4}\s+(?=[^\sa-z\xdf-\xff\u0430-\u045f])|[。！？][」』）]?\s*)/g;
const ABBREVIATION = /(?:^|[\s(])(?:(?:[a-z]\.)+[a-z]|vs|cf|etc|approx|incl|fig|no|dr|mrs?|ms|st)$|^\d+$/i;

const oneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ").trim();

/** The sentences of a paragraph that starts at `line`, each with the line where it starts. */
function sentencesOf(paragraph: string, line: number): { text: string; line: number }[] {
  const sentences: { text: string; line: number }[] = [];
  let start = 0;
  function endAt(end: number): void {
    const text = paragraph.slice(start, end);
    if (text.trim()) sentences.push({ text: oneLine(text), line });
    line += text.split("\n").length - 1;
    start = end;
  }
  for (const { 1: mark, index } of paragraph.matchAll(SENTENCE_END)) {
    const isShortForm =
      mark?.[0] === "." && ABBREVIATION.test(paragraph.slice(Math.max(start, index - 12), index));
    if (mark && !isShortForm) endAt(index + mark.length);
  }
  endAt(paragraph.length);
  return sentences;
}

/** Whether a statement is incomplete without what follows it: it ends in a colon or a question mark, or in no mark. */
export const introduces = ({ kind, text }: Statement): boolean =>
  kind === "sentence" ? !/[.!。！]["'”’)*_\]]*$/.test(text) : kind === "item" && /[:：][*_]*$/.test(text);

const indentOf = (line: string): number => line.replaceAll("\t", "    ").search(/\S/);

export function statementsOf(passage: Passage): Statement[] {
  const lines = passage.lines.map((line) => line.replace(QUOTE_MARKS, ""));
  const statements: Statement[] = [];
  /** The list items that enclose this line, outermost first, after the sentence that introduces the list. */
  let parents: { indent: number; statement?: Statement }[] = [];
  let [at, block] = [0, 0];
  const isTableHeader = (line: number): boolean => TABLE_RULE.test(lines[line + 1] ?? "");
  const endsParagraph = (line: number): boolean =>
    [NO_PROSE, ITEM, FENCE].some((start) => start.test(lines[line] ?? "")) || isTableHeader(line);
  const lineAs = (kind: Statement["kind"], lead?: Statement): Statement => ({
    kind,
    text: oneLine(lines[at] ?? ""),
    line: passage.line + at,
    block,
    lead,
  });
  function introduction(): Statement | undefined {
    const last = statements.at(-1);
    return last && introduces(last) ? last : undefined;
  }

  function readCode(fence: string): void {
    const lead = introduction();
    for (at++; at < lines.length && !lines[at]?.trim().startsWith(fence); at++) {
      if (lines[at]?.trim()) statements.push(lineAs("code", lead));
    }
    at++;
  }

  function readTable(): void {
    const header = lineAs("row");
    for (at += 2; lines[at]?.includes("|"); at++) statements.push(lineAs("row", header));
  }

  function readParagraph(): { text: string; line: number } {
    const first = at++;
    while (!endsParagraph(at)) at++;
    return { text: lines.slice(first, at).join("\n"), line: passage.line + first };
  }

  function readItem(indent: number): void {
    if (parents.length === 0) parents.push({ indent: -1, statement: introduction() });
    parents = parents.filter((parent) => parent.indent < indent);
    const lead = parents.at(-1)?.statement;
    const { text, line } = readParagraph();
    const pieces =
      text.length > LONGEST_ITEM ? sentencesOf(text.trimStart(), line) : [{ text: oneLine(text), line }];
    for (const piece of pieces) statements.push({ ...piece, kind: "item", block, lead });
    parents.push({ indent, statement: statements.at(-1) });
  }

  while (at < lines.length) {
    const line = lines[at] ?? "";
    const [fence, isItem] = [FENCE.exec(line)?.[1], ITEM.test(line)];
    const isUnderlinedHeading = at === 0 && /^(?:=+|--+)\s*$/.test(lines[1] ?? "") && !isItem;
    if (NO_PROSE.test(line) || isUnderlinedHeading) {
      at++;
      continue;
    }
    if (!isItem && indentOf(line) === 0) parents = [];
    if (!isItem || statements.at(-1)?.kind !== "item") block++;
    if (fence) readCode(fence);
    else if (isTableHeader(at)) readTable();
    else if (isItem) readItem(indentOf(line));
    else {
      const paragraph = readParagraph();
      for (const sentence of sentencesOf(paragraph.text, paragraph.line))
        statements.push({ ...sentence, kind: "sentence", block });
    }
  }
  return statements;
}

/** Each property with all its lines, except the title, which a result shows anyway. */
export function propertiesOf({ lines }: Passage): Statement[] {
  const starts = [...lines.keys()].filter((at) => /^(?:[^\s-]|---)/.test(lines[at] ?? ""));
  return starts
    .map((at, block): Statement => {
      const text = oneLine(lines.slice(at, starts[block + 1]).join(" "));
      return { kind: "property", text, line: at + 1, block };
    })
    .filter(({ text }) => !/^(?:---|#|title:)/i.test(text));
}
