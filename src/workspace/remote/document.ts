// What a crew keeps on its git remote: one JSON document, which each push replaces whole. Anyone who can push there
// can write it, so all of it is checked on the way in, and on the way out.
import * as z from "zod";
import { Failure, tryOr } from "../../errors.ts";
import { maskSecrets } from "../../notes/secrets.ts";
import { brief, printable } from "../../scripture/phrases.ts";
import { agentName } from "../place.ts";

export const CREW_REF = "refs/nw-kb/crew";
const FORMAT = 1;
/** In characters. */
const LARGEST = 16_000_000;

/** What the review shows of a watch. */
export const WATCH_EVENTS = ["compaction", "stall", "restart", "alert"] as const;

const id = z.string().regex(/^[\w-]{1,64}$/);
const line = z.string().transform((text) => brief(printable(text), 400));
const agent = z.string().transform((name) => agentName(name.slice(0, 80)));
const time = z.number().min(0).max(8e15);
/** From the repository's root, and within it. */
export const NOTE_PATH = /^(?!\/)(?!(.*\/)?\.\.\/)[^\\\p{Cc}]+\.md$/iu;
const notePath = z.string().regex(NOTE_PATH);

/** `age` is how long a thing has existed at least, as machines have measured it, each with its own clock. */
const aging = { id, age: time };

const machine = z.object({
  /** Its `id` is new with each push, so its `age` is how long the machine has been silent. */
  ...aging,
  machine: id,
  host: agent,
  /** When it last pushed, by its own clock. That is only shown, and decides nothing. */
  seen: time,
  members: z.array(
    z.object({
      name: agent,
      seen: time.optional(),
      left: z.literal(true).optional(),
      branch: line.optional(),
      watch: line.optional(),
    }),
  ),
  /** The presences of its commands that hold a lease, wait for one, or wait for a reply. */
  alive: z.array(id),
  /** For each worktree, the questions and decisions that have not landed, and the commit that they were made on. */
  drafts: z.array(
    z.object({
      name: agent,
      branch: line.optional(),
      base: z.string().regex(/^[0-9a-f]{40,64}$/),
      at: time,
      notes: z.array(z.object({ path: notePath, text: z.string() })),
    }),
  ),
  /** What its watch and its crew recorded for the review. */
  events: z.array(
    z.object({
      at: time,
      agent,
      kind: z.enum([...WATCH_EVENTS, "call", "steal"]),
      text: line,
    }),
  ),
});

const schema = z.object({
  format: z.literal(FORMAT),
  machines: z.array(machine),
  /** A hold ends when its `age` reaches its `term`. A renewal has a new `id`. */
  leases: z.array(
    z.object({
      ...aging,
      machine: id,
      name: line,
      agent,
      reason: line,
      since: time,
      term: time.nullable(),
      runner: id.nullable(),
    }),
  ),
  waiters: z.array(z.object({ machine: id, lease: line, agent, presence: id })),
  claims: z.array(z.object({ machine: id, chunk: line, agent })),
  /** Mail on its way. The recipient's machine removes it. A broadcast lists in `due` the machines that lack it. */
  mail: z.array(
    z.object({
      ...aging,
      machine: id,
      at: time,
      kind: z.enum(["peer", "untrusted", "notice"]),
      sender: agent,
      recipient: z.union([z.literal("@all"), agent]),
      text: z.string().transform(printable),
      caller: id.nullable(),
      due: z.array(id).optional(),
    }),
  ),
  /** The architect's acts on notes that lie on another machine. */
  acts: z.array(
    z.object({
      ...aging,
      machine: id.optional(),
      path: notePath,
      branch: line.optional(),
      /** The fingerprint of the text that was acted on, and the record that it held. */
      on: id,
      replaces: z.string(),
      values: z.record(z.string(), z.union([z.string(), z.array(z.string()), z.null()])),
      /** The agent in whose worktree it has been written. */
      heard: agent.optional(),
    }),
  ),
});

export type CrewDocument = z.infer<typeof schema>;
export type Machine = CrewDocument["machines"][number];
export type SentAct = CrewDocument["acts"][number];

export const EMPTY: CrewDocument = {
  format: FORMAT,
  machines: [],
  leases: [],
  waiters: [],
  claims: [],
  mail: [],
  acts: [],
};

/** As it will be read back, with every secret masked. */
export function outgoing(document: CrewDocument): CrewDocument {
  const masked = (_: string, value: unknown): unknown =>
    typeof value === "string" ? maskSecrets(value) : value;
  return schema.parse(JSON.parse(JSON.stringify(document, masked)));
}

export function readDocument(text: string, remote: string): CrewDocument {
  const json = text.length > LARGEST ? undefined : tryOr<unknown>(undefined, () => JSON.parse(text));
  const { data, error } = schema.safeParse(json);
  if (data) return data;
  const where = `The crew's state on ${remote}, ${CREW_REF},`;
  if (Number((json as { format?: unknown } | null | undefined)?.format) > FORMAT)
    throw new Failure(`${where} was written by a newer nw-kb. Upgrade this one.`);
  const part = brief(printable(error.issues[0]?.path.join(".") ?? ""), 60);
  throw new Failure(
    `${where} is not as nw-kb writes it${part && ` (at ${part})`}, and was left as it is. To start again, run \`git push ${remote} :${CREW_REF}\`, and have every clone sync.`,
  );
}
