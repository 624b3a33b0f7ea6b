import { Refusal } from "../../errors.ts";
import { shellWord, some } from "../../scripture/phrases.ts";
import {
  grant,
  heldText,
  isAtWork,
  isHeld,
  isOwn,
  type Lease,
  leaseOf,
  type LeaseRequest,
  recordTaking,
  termOf,
} from "./leases.ts";
import { RemoteFailure } from "../../git/network.ts";
import { decide, share, WHILE_WAITING } from "../remote/decide.ts";
import { poll } from "../../system/processes.ts";
import { isAwake, isPresent, type Presence, withPresence } from "../presence.ts";
import { type Crew, putRow } from "../state.ts";

interface Waiter {
  readonly ticket: number;
  readonly agent: string;
  readonly presence: string;
}

/** In order of arrival. One that is suspended keeps its ticket, but is passed over meanwhile. */
const queueOf = (crew: Crew, name: string): Waiter[] =>
  crew.database
    .all<Waiter>("SELECT * FROM waiters WHERE lease = ? ORDER BY ticket", name)
    .filter(({ presence }) => isPresent(crew, presence) && isAwake(crew, presence));

interface Grant {
  readonly lease: Lease;
  /** Another agent's hold, which had expired. */
  readonly expired?: Lease;
}

/** The lease, or the reason why it cannot be taken yet. */
function attempt(crew: Crew, request: LeaseRequest, presence: Presence): Grant | string {
  const old = leaseOf(crew, request.name);
  const sql = "SELECT ticket FROM waiters WHERE presence = ?";
  const ticket = crew.database.get<Waiter>(sql, presence.id)?.ticket ?? Infinity;
  const ahead = queueOf(crew, request.name).filter((waiter) => waiter.ticket < ticket);
  const queue = ahead.length > 0 ? ` Ahead of you: ${some(ahead.map(({ agent }) => agent))}.` : "";
  if (old && isHeld(crew, old)) {
    // An agent may renew its hold or run a command under it, but two of its commands take turns like any others.
    const isBusy = isPresent(crew, old.runner) && ("runner" in request || !old.until);
    if (isOwn(crew, old) && !isBusy) return { lease: grant(crew, request, old) };
    const gone = (!old.runner || old.machine) && !isAtWork(crew, old);
    const advice = gone
      ? ` ${old.agent} has gone: nw-kb lease steal ${shellWord(old.name)} --reason "TEXT"`
      : "";
    return heldText(crew, old) + queue + advice;
  }
  if (queue) return `${request.name} is being handed on.${queue}`;
  return { lease: grant(crew, request), expired: old?.until && !isOwn(crew, old) ? old : undefined };
}

function enqueue(crew: Crew, lease: string, presence: Presence): void {
  const waiters = crew.database.all<Waiter>("SELECT * FROM waiters");
  if (waiters.some((waiter) => waiter.presence === presence.id)) return;
  for (const old of waiters) {
    if (!isPresent(crew, old.presence)) crew.database.run("DELETE FROM waiters WHERE ticket = ?", old.ticket);
  }
  putRow(crew, "waiters", { lease, agent: crew.agent, presence: presence.id });
}

/** An agent that is in the queue already waits this long for a remote that cannot be reached. */
const LONGEST_OUTAGE = 120_000;

export interface WaitOptions {
  /** In milliseconds; 0 to be refused at once. */
  readonly timeout: number;
  /** Called once, with what is being waited for. */
  readonly onWait?: (obstacle: string) => void;
}

/** Takes a lease when it is free and all who came earlier have had it. A Refusal when the time is up. */
export async function acquire(
  crew: Crew,
  request: LeaseRequest,
  presence: Presence,
  waitOptions: WaitOptions,
): Promise<Lease> {
  const leaveQueue = () => crew.database.run("DELETE FROM waiters WHERE presence = ?", presence.id);
  let obstacle = "";
  let answered = 0;
  function turn(): Grant | string {
    const result = attempt(crew, request, presence);
    if (typeof result !== "string") leaveQueue();
    else if (waitOptions.timeout > 0) enqueue(crew, request.name, presence);
    return result;
  }
  async function step(): Promise<Grant | undefined> {
    try {
      const result = await decide(crew, turn);
      answered = Date.now();
      if (typeof result !== "string") return result;
      if (!obstacle && waitOptions.timeout > 0) waitOptions.onWait?.(result);
      obstacle = result;
    } catch (error) {
      if (!(error instanceof RemoteFailure) || Date.now() - answered > LONGEST_OUTAGE) throw error;
      obstacle = error.message;
    }
    return undefined;
  }
  const granted = await poll(step, waitOptions.timeout, crew.remote ? WHILE_WAITING : 100);
  if (granted?.expired) await recordTaking(crew, granted.expired, "took over", request);
  if (granted) return granted.lease;
  if (leaveQueue().changes > 0) await share(crew);
  throw new Refusal(
    waitOptions.timeout > 0 ? `Gave up waiting. ${obstacle}` : `${obstacle}\nTo queue, add --wait.`,
  );
}

export const hold = (crew: Crew, request: LeaseRequest, waitOptions: WaitOptions): Promise<Lease> =>
  withPresence(crew, (presence) => acquire(crew, request, presence, waitOptions));

export const leaseRow = (crew: Crew, lease: Lease) => ({
  name: lease.name,
  holder: lease.agent,
  yours: isOwn(crew, lease),
  reason: lease.reason,
  since: new Date(lease.since).toISOString(),
  until: lease.until ? new Date(lease.until).toISOString() : undefined,
  term: termOf(crew, lease),
  queue: queueOf(crew, lease.name).map(({ agent }) => agent),
});

export type LeaseRow = ReturnType<typeof leaseRow>;

export const heldLeases = (crew: Crew): LeaseRow[] =>
  crew.database
    .all<Lease>("SELECT * FROM leases ORDER BY name")
    .filter((lease) => isHeld(crew, lease))
    .map((lease) => leaseRow(crew, lease));

export const leaseLine = ({ name, holder, reason, term, queue }: LeaseRow): string =>
  `${name} is held by ${holder}: ${reason} (${term}).${queue.length > 0 ? ` Waiting: ${queue.join(", ")}.` : ""}`;
