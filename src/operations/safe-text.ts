import { readBody } from "../notes/body.ts";
import type { LinkSpan } from "../notes/link-syntax.ts";
import type { Parser } from "../notes/read.ts";
import { maskingNotice, maskSecrets, NOT_A_SECRET, secretsAdded } from "../notes/secrets.ts";
import { codeBlock, type Span, splice } from "../notes/source.ts";
import { isError, type Problem } from "../rules/rule.ts";
import { shown } from "../scripture/links/link-repairs.ts";
import type { Assignment } from "./assignments.ts";
import { GateRefusal, problemsOfWriting, readerOf } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

// What a person or an agent typed, made fit for a note: with no secret, and with nothing that the gate would refuse.

/** Masks an operation's input before a file name, a summary or an escape is made of it, and remembers what it masked. */
export function secretMasker() {
  const masked: ReturnType<typeof secretsAdded> = [];
  function mask(text: string): string {
    const secrets = secretsAdded("", text);
    masked.push(...secrets);
    return maskSecrets(text, secrets);
  }
  return {
    mask,
    /** A value that is being taken out of a list must still match it. */
    maskValues: (assignments: readonly Assignment[] = []): Assignment[] =>
      assignments.map((one) => (one.operator === "-=" ? one : { ...one, value: mask(one.value) })),
    warnings(path: string): Problem[] {
      const message = `${maskingNotice(masked)} To keep a false alarm, write ${NOT_A_SECRET} on its line.`;
      return masked.length > 0 ? [{ rule: "secret", severity: "warning", path, line: 1, message }] : [];
    },
  };
}

/** A whole link, from where its target is written. In `handlers[i](event)`, the name in front belongs to it. */
function extentOf(text: string, { link, start, end }: LinkSpan): Span {
  const closing = link.markdown ? ")" : "]]";
  const front = text.slice(0, text.lastIndexOf(link.markdown ? "[" : "[[", start));
  const name = (link.markdown ? /[\w.$[\]]*!?$/ : /!?$/).exec(front.slice(-200))?.[0] ?? "";
  return { start: front.length - name.length, end: text.indexOf(closing, end) + closing.length };
}

/** The text with each link that a problem names as a code span, which keeps every character and links to nothing. */
function withoutLinks(text: string, parse: Parser, problems: readonly Problem[]): string {
  const edits = readBody(text, parse, () => 1)
    .links.filter(({ link }) => problems.some(({ message }) => message.includes(shown({ ...link, line: 1 }))))
    .flatMap((link) => {
      const { start, end } = extentOf(text, link);
      if (end <= link.end) return [];
      return { start, end, text: `\`${text.slice(start, end)}\`` };
    });
  return splice(text, edits);
}

export type Mend = (typed: string) => string;

const isOfLink = ({ rule }: Problem): boolean => /^(link|anchor)-/.test(rule);

/**
 * Finds how typed text must be written for the gate to accept the note that `compose` makes of it: as it is, with
 * its broken links as code, or failing that in a code block. Refuses when the fault lies elsewhere.
 */
export async function fitText(
  workspace: Workspace,
  path: string,
  compose: (mend: Mend) => string,
): Promise<{ mend: Mend; problems: Problem[] }> {
  function tried(mend: Mend): Promise<Problem[]> {
    const text = compose(mend);
    return problemsOfWriting(workspace, [{ note: readerOf(workspace)(path, text), text }]);
  }
  const asTyped: Mend = (typed) => typed;
  const first = await tried(asTyped);
  const errors = first.filter(isError);
  if (errors.length === 0) return { mend: asTyped, problems: first };
  const others = errors.filter((problem) => !isOfLink(problem) || problem.path !== path);
  if (others.length > 0) throw new GateRefusal(others);
  for (const mend of [(typed: string) => withoutLinks(typed, workspace.parser, errors), codeBlock]) {
    const problems = await tried(mend);
    if (problems.some(isError)) continue;
    const notices = errors.map((problem): Problem => {
      return {
        ...problem,
        severity: "warning",
        message: `Written as text, not as a link: ${problem.message}`,
      };
    });
    return { mend, problems: [...notices, ...problems] };
  }
  throw new GateRefusal(errors);
}
