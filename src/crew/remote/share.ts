// Proposes the crew's part of the remote's document, from the database.
import { RemoteFailure } from "../../git/network.ts";
import type { RemotePlace } from "../../workspace/crew-place.ts";
import type { RemoteCopy } from "../../workspace/remote/copy.ts";
import type { Machine } from "../../workspace/remote/document.ts";
import { exchange, ownMachine, type Proposal, withOwn } from "../../workspace/remote/exchange.ts";
import { bestEffort } from "../../workspace/remote/publish.ts";
import { messagesWhere } from "../mail/mail.ts";
import { membersOf } from "../members.ts";
import { isPresent } from "../presence.ts";
import type { Crew } from "../state.ts";
import { dryRun, holdingsOf, receiveHoldings } from "./holdings.ts";
import { receiveMail, withOutgoing } from "./mail.ts";

/** A waiter is passed over on other machines unless its own keeps pushing. */
const QUEUE_HEARTBEAT = 10_000;

export interface ProposalOptions {
  readonly work?: () => void;
  /** Each agent's branch and watch. What is not given stays as it was last told. */
  readonly details?: Machine["members"];
}

export const proposalOf = (
  crew: Crew,
  copy: RemoteCopy,
  { work, details }: ProposalOptions = {},
): Proposal => {
  const { database } = crew;
  const isOwn = ({ machine }: { machine: string }): boolean => machine === copy.machine;
  // What has arrived is stored even if `work` refuses.
  const forOthers = database.transaction(() => {
    receiveHoldings(crew, copy);
    return receiveMail(crew, copy);
  });
  return database.transaction(() => {
    const { result: holdings, apply } = dryRun(crew, () => {
      work?.();
      return holdingsOf(crew, copy);
    });
    const { mail, markSent } = withOutgoing(crew, copy, forOthers);
    const waiters = holdings.waiters.filter(isOwn).map(({ presence }) => presence);
    const callers = messagesWhere(crew, "caller NOT LIKE '%@%' AND state IN ('new', 'sent')")
      .flatMap(({ caller, uid }) => (uid && caller) ?? [])
      .filter((caller) => isPresent(crew, caller));
    const runners = holdings.leases.filter(isOwn).flatMap(({ runner }) => runner ?? []);
    const members = membersOf(crew).map(({ name, seen, left }) => ({
      ...ownMachine(copy).members.find((one) => one.name === name),
      ...details?.find((one) => one.name === name),
      ...{ name, seen, left },
    }));
    const alive = [...new Set([...runners, ...waiters, ...callers])];
    return {
      document: { ...withOwn(copy, { members, alive }), ...holdings, mail },
      beat: waiters.length > 0 ? QUEUE_HEARTBEAT : undefined,
      onAccepted: () =>
        database.transaction(() => {
          apply();
          markSent();
        }),
    };
  });
};

export async function decideOnRemote<Result>(crew: Crew & RemotePlace, work: () => Result): Promise<Result> {
  let result: Result | undefined;
  try {
    await exchange(crew, (copy) => proposalOf(crew, copy, { work: () => void (result = work()) }));
  } catch (error) {
    if (!(error instanceof RemoteFailure)) throw error;
    throw new RemoteFailure(
      `${error.message} Nothing was taken, since only ${crew.remote} can tell that no other machine has it. Try again once \`nw-kb sync\` works.`,
    );
  }
  return result as Result;
}

export const tryToShare = (crew: Crew & RemotePlace, rest: number): Promise<string | undefined> =>
  bestEffort(crew, "share", rest, () => exchange(crew, (copy) => proposalOf(crew, copy)));
