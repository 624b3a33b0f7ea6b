import { Refusal } from "../../errors.ts";
import { some } from "../../scripture/phrases.ts";
import {
  grant,
  heldText,
  isHeld,
  isOwn,
  type Lease,
  leaseOf,
  recordTaking,
  termOf,
  type LeaseRequest,
} from "./leases.ts";
import { hasGone } from "../members.ts";
import { poll } from "../../system/processes.ts";
import { isAwake, isPresent, type Presence, present } from "../presence.ts";
import type { Crew } from "../state.ts";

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

/** The lease, or what stands in the way. */
function attempt(crew: Crew, request: LeaseRequest, ticket = Infinity): Lease | string {
  const old = leaseOf(crew, request.name);
  const ahead = queueOf(crew, request.name).filter((waiter) => waiter.ticket < ticket);
  const queue = ahead.length > 0 ? ` Ahead of you: ${some(ahead.map(({ agent }) => agent))}.` : "";
  if (old && isHeld(crew, old)) {
    // An agent may renew its hold or run a command under it, but two of its commands take turns like any others.
    const isBusy = isPresent(crew, old.runner) && ("runner" in request || !old.until);
    if (isOwn(crew, old) && !isBusy) return grant(crew, request, old);
    const gone = !old.runner && hasGone(crew, old);
    const advice = gone ? ` ${old.agent} has gone: nw-kb lease steal ${old.name} --reason "TEXT"` : "";
    return heldText(crew, old) + queue + advice;
  }
  if (queue) return `${request.name} is being handed on.${queue}`;
  if (old?.until && !isOwn(crew, old)) recordTaking(crew, old, "took over", request);
  return grant(crew, request);
}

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
  const { database } = crew;
  let ticket: number | undefined;
  let obstacle = "";
  function enqueue(): number {
    for (const old of database.all<Waiter>("SELECT * FROM waiters")) {
      if (!isPresent(crew, old.presence)) database.run("DELETE FROM waiters WHERE ticket = ?", old.ticket);
    }
    const sql = "INSERT INTO waiters (lease, agent, presence) VALUES (?, ?, ?)";
    return database.run(sql, request.name, crew.agent, presence.id).lastInsertRowid;
  }
  const step = (): Lease | undefined => {
    const isFirst = !obstacle;
    const lease = database.transaction(() => {
      const result = attempt(crew, request, ticket);
      if (typeof result !== "string") {
        database.run("DELETE FROM waiters WHERE presence = ?", presence.id);
        return result;
      }
      obstacle = result;
      if (waitOptions.timeout > 0) ticket ??= enqueue();
      return undefined;
    });
    if (!lease && isFirst && waitOptions.timeout > 0) waitOptions.onWait?.(obstacle);
    return lease;
  };
  const lease = await poll(step, waitOptions.timeout, 100);
  if (lease) return lease;
  throw new Refusal(
    waitOptions.timeout > 0 ? `Gave up waiting. ${obstacle}` : `${obstacle}\nTo queue, add --wait.`,
  );
}

export const hold = (crew: Crew, request: LeaseRequest, waitOptions: WaitOptions): Promise<Lease> =>
  present(crew, (presence) => acquire(crew, request, presence, waitOptions));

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
