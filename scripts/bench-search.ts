import { casesIn, mean } from "./bench/cases.ts";
import { sandbox } from "./bench/sandbox.ts";
import { BIN, fromCaller } from "./paths.ts";

const [folder, queries] = process.argv.slice(2).map(fromCaller);
if (!folder || !queries) {
  console.error("Usage: npm run bench:search -- FOLDER QUERIES.jsonl");
  process.exit(2);
}

const { run } = sandbox();
const args = [BIN, "query", "-", "--vault", folder, "--limit", "11", "--json"];
const plain = (text: string): string => text.replace(/\s+/g, " ").toLowerCase();
const answered: boolean[] = [];
const ranks = casesIn(queries).map(({ query, relevant, exclude, answer }) => {
  const { results } = JSON.parse(run(process.execPath, args, query).output) as {
    results: { path: string; snippet: string }[];
  };
  const top = results.filter(({ path }) => path !== exclude).slice(0, 10);
  const { path = "", snippet = "" } = top[0] ?? {};
  if (answer) answered.push(relevant.includes(path) && plain(snippet).includes(plain(answer)));
  return top.findIndex(({ path }) => relevant.includes(path)) + 1 || Infinity;
});

const scores = (some: number[]) => ({
  queries: some.length,
  "MRR@10": mean(some.map((rank) => 1 / rank)),
  first: mean(some.map((rank) => Number(rank === 1))),
  "in top 10": mean(some.map((rank) => Number(rank <= 10))),
});

// A change that helps only one half is probably chance.
console.table({
  all: scores(ranks),
  "odd lines": scores(ranks.filter((_, at) => at % 2 === 0)),
  "even lines": scores(ranks.filter((_, at) => at % 2 === 1)),
});
if (answered.length > 0)
  console.log(
    `The first snippet answers ${answered.filter(Boolean).length} of ${answered.length} questions.`,
  );
