// One exchange with the crew's remote: read the document, let the caller change it, and push the result with a
// compare-and-swap. If another machine pushed first, it all begins again.
import { DAY } from "../../scripture/dates.ts";
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { Failure } from "../../errors.ts";
import { gitValue } from "../../git/git.ts";
import { RemoteFailure } from "../../git/network.ts";
import { withLock } from "../../system/lock.ts";
import { sleep } from "../../system/processes.ts";
import { besideCrew, type RemotePlace } from "../crew-place.ts";
import { forgetSent, withOwnActs } from "./acts.ts";
import { eventKey, otherMachines, readCopy, type RemoteCopy, writeCopy } from "./copy.ts";
import { download, upload } from "./crew-ref.ts";
import { type CrewDocument, EMPTY, type Machine, outgoing } from "./document.ts";

export interface Proposal {
  readonly document: CrewDocument;
  /** Push if the machine has been silent for this many milliseconds, even with nothing new. */
  readonly beat?: number;
  /** Called once the remote holds the document. */
  readonly onAccepted?: () => void;
}

const KEPT_FOR = 30 * DAY;
const USUAL_BEAT = 4 * 60_000;
const LONGEST_CONTEST = 45_000;

const newId = (): string => randomUUID().slice(-12);
const clocks = () => ({ at: Date.now(), ticks: Number(process.hrtime.bigint() / 1000n) / 1000 });

const firstCopy = (): RemoteCopy => ({
  machine: newId(),
  pushes: [],
  joined: Date.now(),
  document: EMPTY,
  at: 0,
  ticks: 0,
  arrivals: {},
});

export async function requireRemote({ repo, remote }: RemotePlace): Promise<void> {
  if (!remote.startsWith("-") && (await gitValue(repo.root, ["config", "--get", `remote.${remote}.url`])))
    return;
  throw new Failure(
    `nw-kb.remote is "${remote}". Expected a name that \`git remote\` lists, as in \`git config nw-kb.remote origin\`.`,
  );
}

/**
 * The copy with a document that has just arrived. No age is ever the difference of two machines' clocks: it grows only
 * by time that one machine has seen pass, on both of its clocks, so a reboot or a jump can only make it too low.
 */
function withArrival(place: RemotePlace, copy: RemoteCopy, arrived: CrewDocument): RemoteCopy {
  const now = clocks();
  const passed = Math.floor(Math.max(0, Math.min(now.at - copy.at, now.ticks - copy.ticks)));
  function aged<Item extends { id: string; age: number }>(items: Item[], known: Item[]): Item[] {
    const ages = new Map(known.map(({ id, age }) => [id, age + passed]));
    return items.map((item) => ({ ...item, age: Math.max(item.age, ages.get(item.id) ?? 0) }));
  }
  const document = {
    ...arrived,
    machines: aged(arrived.machines, copy.document.machines),
    leases: aged(arrived.leases, copy.document.leases),
    mail: aged(arrived.mail, copy.document.mail),
    acts: aged(arrived.acts, copy.document.acts),
  };
  // A clone that was copied whole must not give up what its original holds.
  const isTwin = arrived.machines.some(
    ({ machine, id }) => machine === copy.machine && !copy.pushes.includes(id),
  );
  const next = { ...copy, ...now, document, isUnsure: false, machine: isTwin ? newId() : copy.machine };
  const keys = otherMachines(place, next).flatMap((one) => one.events.map((event) => eventKey(one, event)));
  return { ...next, arrivals: Object.fromEntries(keys.map((key) => [key, copy.arrivals[key] ?? now.at])) };
}

/** Without what is a month old: a silent machine with all that it held, mail that nobody took, and acts. */
function tidied(document: CrewDocument): CrewDocument {
  const isRecent = ({ age }: { age: number }): boolean => age < KEPT_FOR;
  const machines = document.machines.filter(isRecent);
  const isOfOne = (row: { machine: string }): boolean =>
    machines.some(({ machine }) => machine === row.machine);
  return {
    ...document,
    machines,
    leases: document.leases.filter(isOfOne),
    waiters: document.waiters.filter(isOfOne),
    claims: document.claims.filter(isOfOne),
    mail: document.mail.filter(isRecent),
    acts: document.acts.filter(isRecent),
  };
}

export const ownMachine = ({ document, machine }: Pick<RemoteCopy, "document" | "machine">): Machine =>
  document.machines.find((one) => one.machine === machine) ?? {
    id: "new",
    age: 0,
    seen: 0,
    machine,
    host: hostname(),
    members: [],
    alive: [],
    drafts: [],
    events: [],
  };

/** The document with a change to what this machine says of itself. */
export function withOwn(
  copy: Pick<RemoteCopy, "document" | "machine">,
  part: Partial<Machine>,
): CrewDocument {
  const others = copy.document.machines.filter(({ machine }) => machine !== copy.machine);
  const machines = [...others, { ...ownMachine(copy), ...part }];
  return { ...copy.document, machines: machines.sort((a, b) => (a.machine < b.machine ? -1 : 1)) };
}

/** Signs of life change all the time, and wait for the next beat. */
const substanceOf = (document: CrewDocument): string =>
  JSON.stringify(document, (key, value: unknown) => (key === "seen" ? undefined : value));

/** `propose` may be called several times, each time with a copy that is up to date, and may throw. */
export async function exchange(place: RemotePlace, propose: (copy: RemoteCopy) => Proposal): Promise<void> {
  await requireRemote(place);
  // Between a push and its record here, no other process of this machine may tell the remote what it holds.
  await withLock(besideCrew(place, "remote", "lock"), async () => {
    const known = readCopy(place);
    let copy = known ?? firstCopy();
    if (!known) writeCopy(place, copy);
    const [id, deadline] = [newId(), Date.now() + LONGEST_CONTEST];
    let failure: { error: RemoteFailure; tip?: string; times: number } | undefined;
    for (let tries = 1; ; tries++) {
      const { tip, document } = await download(place, deadline);
      // A push that lost no race was refused. It is tried twice more, since a rival may just have held the ref's lock.
      const times = failure && failure.tip === tip ? failure.times + 1 : 0;
      if (failure && times > 2) throw failure.error;
      writeCopy(place, (copy = withArrival(place, copy, document)));

      const { document: proposed, beat = USUAL_BEAT, onAccepted } = propose(copy);
      const [draft, { machine }] = [withOwnActs(place, copy.machine, proposed), copy];
      const next = outgoing(tidied(withOwn({ machine, document: draft }, { id, age: 0, seen: Date.now() })));
      const unchanged = withOwn(copy, { id, age: 0 });
      if (substanceOf(next) !== substanceOf(unchanged) || ownMachine(copy).age > beat) {
        copy = { ...copy, isUnsure: true, pushes: [...new Set([id, ...copy.pushes])].slice(0, 50) };
        writeCopy(place, copy, true);
        try {
          await upload(place, { tip, document: next });
        } catch (error) {
          if (!(error instanceof RemoteFailure) || !error.said) throw error;
          failure = { error, tip, times };
          await sleep(Math.random() * Math.min(100 * tries, 1500));
          continue;
        }
        writeCopy(place, { ...copy, ...clocks(), document: next, isUnsure: false });
      }
      onAccepted?.();
      forgetSent(place, next);
      return;
    }
  });
}
