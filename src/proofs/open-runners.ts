// Which test runners a criterion's commands start, where all that those print is sure to reach `verify`.
import { basename } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";

const RUNNER =
  /^(?:npx |(?:uv|poetry) run |python[\d.]* -m )*(jest|mocha|vitest|tape|pytest|unittest|go test|cargo test|node(?= .*--test))(?: |$)/;
const STARTS_OTHERS = /^(?:npm|pnpm|yarn|bun|g?make|just|(?:ba)?sh|\S+\.sh)(?: |$)/;

/** A recipe of make's may start with `@` or `-`. */
const lineOf = ({ name, args }: Command): string =>
  [
    basename(name?.value ?? "").replace(/^[@-]+/, ""),
    ...args.flatMap((arg) => (arg.type === "Word" ? arg.value : [])),
  ].join(" ");

const takesOutput = (node: SyntaxNode): boolean =>
  node.type === "CommandExpansion" ||
  (node.type === "Pipeline" && node.commands.length > 1) ||
  ((node.type === "Command" || node.type === "Redirected") &&
    node.redirects.some(({ operator }) => operator.includes(">") && operator !== ">&"));

/** Such as "jest" or "go test". None if the output of any runner, or of a script, goes to a pipe or a file. */
export function openRunners(commands: string): string[] {
  const started: { line: string; isTaken: boolean }[] = [];
  function visit(node: SyntaxNode, isWithinTaken: boolean): void {
    const isTaken = isWithinTaken || takesOutput(node);
    if (node.type === "Command") started.push({ line: lineOf(node), isTaken });
    forEachChild(node, (child) => visit(child, isTaken));
  }
  visit(parse(commands), false);
  return started.some(({ line, isTaken }) => isTaken && (RUNNER.test(line) || STARTS_OTHERS.test(line)))
    ? []
    : started.flatMap(({ line }) => RUNNER.exec(line)?.[1] ?? []);
}
