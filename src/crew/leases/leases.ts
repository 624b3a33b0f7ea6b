import { basename } from "node:path";
import { Failure, Refusal } from "../../errors.ts";
import { recordCrewEvent } from "../../workspace/crew-log.ts";
import { agentName } from "../../workspace/place.ts";
import { findRepo } from "../../git/repo.ts";
import { now } from "../../system/processes.ts";
import { brief, count, printable, shellWord, span } from "../../scripture/phrases.ts";
import { fold } from "../../scripture/schema.ts";
import { post } from "../mail/mail.ts";
import { hasGone, type Holder, isSame, onMachine } from "../members.ts";
import { isAwake, isPresent, processOf } from "../presence.ts";
import { type Crew, putRow } from "../state.ts";
import { decide, keptText, share } from "../remote/decide.ts";
import { isSilent } from "../../workspace/remote/copy.ts";

/** Held for a time, for as long as a command runs, or both where an agent runs one under its own hold. */
export interface Lease extends Holder {
  readonly name: string;
  /** Two clones may each have an agent of the same name. */
  readonly clone: string;
  readonly reason: string;
  readonly since: number;
  readonly until: number | null;
  /** The presence of `lease run`. */
  readonly runner: string | null;
}

/** What an agent wants of a lease: a hold of some milliseconds, or the run of a command. */
export type LeaseRequest = Pick<Lease, "name" | "reason"> &
  ({ readonly time: number } | { readonly runner: string });

export const DEFAULT_HOLD = 30 * 60_000;

export function leaseName(typed: string): string {
  if (/^[^\s\p{C}]{1,100}$/u.test(fold(typed))) return fold(typed);
  throw new Failure(
    `Expected one word for the lease's name, such as merge or gpu:0; found "${brief(typed, 40)}".`,
  );
}

export const leaseOf = (crew: Crew, name: string): Lease | undefined =>
  crew.database.get<Lease>("SELECT * FROM leases WHERE name = ?", name);

const timeLeft = ({ until }: Lease): number => (until ?? 0) - now().getTime();

export const isHeld = (crew: Crew, lease: Lease): boolean =>
  timeLeft(lease) > 0 || isPresent(crew, lease.runner);

/** Two worktrees whose folders have one name, such as a/shop and b/shop, are still two agents. */
function isNamesake(crew: Crew, lease: Lease): boolean {
  const roots = [crew.repo.root, findRepo(lease.vault)?.root ?? ""];
  return roots[0] !== roots[1] && roots.every((root) => isSame(agentName(basename(root)), lease.agent));
}

const isElsewhere = (crew: Crew, lease: Lease): boolean =>
  lease.clone !== crew.repo.commonDir || isNamesake(crew, lease);

export const isOwn = (crew: Crew, lease: Lease): boolean =>
  isSame(lease.agent, crew.agent) && !isElsewhere(crew, lease);

/** Hours are not rounded: others plan their wait by it. */
function leftText(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000);
  if (minutes < 90 || minutes >= 48 * 60) return span(milliseconds);
  return `${count(Math.floor(minutes / 60), "hour")}${minutes % 60 ? ` ${count(minutes % 60, "minute")}` : ""}`;
}

/** How much longer it is held. */
export function termOf(crew: Crew, lease: Lease): string {
  const left = timeLeft(lease);
  if (left > 0) return `${leftText(left)} left`;
  if (!isPresent(crew, lease.runner)) return lease.until ? `expired ${span(-left)} ago` : "its command died";
  return `until its command ends, ${span(now().getTime() - lease.since)} so far`;
}

export function heldText(crew: Crew, lease: Lease): string {
  const where = onMachine(crew, lease) || (isElsewhere(crew, lease) ? ` in ${lease.vault}` : "");
  const process = lease.runner && isPresent(crew, lease.runner) ? `, process ${processOf(lease.runner)}` : "";
  return `${lease.name} is held by ${lease.agent}${where}: ${lease.reason} (${termOf(crew, lease)}${process}).`;
}

/** Gives the lease to this agent, whoever had it. Call it within a transaction. */
export function grant(crew: Crew, request: LeaseRequest, own?: Lease): Lease {
  const time = now().getTime();
  const lease: Lease = {
    name: request.name,
    agent: crew.agent,
    vault: crew.vault,
    clone: crew.repo.commonDir,
    machine: null,
    reason: own && ("runner" in request || !request.reason) ? own.reason : reasonOf(request),
    since: own?.since ?? time,
    until: "time" in request ? time + Math.ceil(request.time) : (own?.until ?? null),
    runner: "runner" in request ? request.runner : (own?.runner ?? null),
  };
  putRow(crew, "leases", { ...lease });
  return lease;
}

const reasonOf = ({ reason }: LeaseRequest): string => brief(printable(reason)) || "no reason given";

/** The holder may think that it still has the lease, and the architect will want to know. */
export async function recordTaking(
  crew: Crew,
  old: Lease,
  verb: string,
  request: LeaseRequest,
): Promise<void> {
  const text = `${crew.agent} ${verb} the lease ${old.name} from ${old.agent} (${termOf(crew, old)}).`;
  recordCrewEvent(crew, "steal", `${text} Reason: ${reasonOf(request)}`);
  post(crew, {
    kind: "notice",
    sender: crew.agent,
    recipient: old.agent,
    text: `${text}\n${reasonOf(request)}`,
  });
  await share(crew);
}

/** Whether the holder of a lease may still be using it. A run on another machine is, until that has long been silent. */
export function isAtWork(crew: Crew, lease: Lease, isDead: (lease: Lease) => boolean = () => false): boolean {
  const { runner, machine } = lease;
  if (runner && isPresent(crew, runner)) return machine ? !isSilent(crew, machine) : isAwake(crew, runner);
  return !hasGone(crew, lease) && (machine !== null || !isDead(lease));
}

/** Takes a lease ahead of the queue. `isDead` is what the watch knows of an agent. Gives the old holder too. */
export async function steal(crew: Crew, request: LeaseRequest, isDead: (lease: Lease) => boolean) {
  if (!request.reason.trim()) throw new Failure('Stealing is recorded, so it needs --reason "TEXT".');
  const { lease, old } = await decide(crew, () => {
    const old = leaseOf(crew, request.name);
    if (!old)
      throw new Refusal(`Nobody holds ${request.name}. Take it: nw-kb lease hold ${shellWord(request.name)}`);
    if (isHeld(crew, old) && isAtWork(crew, old, isDead)) {
      throw new Refusal(
        `${heldText(crew, old)} It has neither expired nor gone. Ask for it: nw-kb send ${old.agent} "TEXT"`,
      );
    }
    return { lease: grant(crew, request), old };
  });
  await recordTaking(crew, old, "stole", request);
  return { lease, from: old.agent };
}

/** Ends the hold or the run. The other, if there is one, keeps the lease. */
export function endTerm(crew: Crew, name: string, part: "until" | "runner"): void {
  crew.database.run(`UPDATE leases SET ${part} = NULL WHERE name = ?`, name);
  crew.database.run("DELETE FROM leases WHERE name = ? AND until IS NULL AND runner IS NULL", name);
}

/** False if nobody held it. */
function giveUp(crew: Crew, name: string): boolean {
  return crew.database.transaction(() => {
    const lease = leaseOf(crew, name);
    if (!lease) return false;
    const isRunning = isPresent(crew, lease.runner);
    if (isOwn(crew, lease) && (lease.until || !isRunning)) {
      if (!isRunning) endTerm(crew, name, "runner");
      endTerm(crew, name, "until");
      return true;
    }
    if (!isHeld(crew, lease)) return false;
    const advice = isOwn(crew, lease) ? "End the command to release it." : "Only its holder can release it.";
    throw new Refusal(`${heldText(crew, lease)} ${advice}`);
  });
}

/** It works while the remote is out of reach: other machines then only wait a little longer. */
export async function release(crew: Crew, name: string) {
  // What is known here of another machine's lease may be out of date.
  if (leaseOf(crew, name)?.machine) await share(crew);
  const released = giveUp(crew, name);
  const kept = released ? await share(crew) : undefined;
  return {
    json: { name, released, kept },
    text: released ? `Released ${name}.${keptText(kept)}` : `Nobody holds ${name}.`,
  };
}
