// Leases, their queues and claims, between the database and the remote's document. A machine decides on its own rows,
// unless the remote shows that another machine has the thing. Rows of other machines are copies.
import { fingerprint } from "../../scripture/confirmation.ts";
import { DAY } from "../../scripture/dates.ts";
import { now } from "../../system/processes.ts";
import type { RemoteCopy } from "../../workspace/remote/copy.ts";
import type { CrewDocument } from "../../workspace/remote/document.ts";
import { isHeld, type Lease } from "../leases/leases.ts";
import { post } from "../mail/mail.ts";
import { isPresent, remotePresence } from "../presence.ts";
import { type Crew, putRow, type TableRow } from "../state.ts";

type Holder = { agent: string; machine: string | null };
type Waiter = Holder & { lease: string; presence: string };

/** Each table, with its key. */
const TABLES = { leases: "name", waiters: "presence", claims: "chunk" } as const;

/** An expired hold stays on the remote this long, so that its holder can be told who took it over. */
const KEPT_AFTER_EXPIRY = DAY;

const ownRows = <Kind>(crew: Crew, table: string): Kind[] =>
  crew.database.all<Kind>(`SELECT * FROM ${table} WHERE machine IS NULL ORDER BY rowid`);

/** Brings the tables up to date with the remote. Call it within a transaction. */
export function receiveHoldings(crew: Crew, { document, machine: own }: RemoteCopy): void {
  const isRemote = ({ machine }: Holder): boolean => machine !== own;
  const time = now().getTime();
  const leases = ownRows<Lease>(crew, "leases").filter((lease) => isHeld(crew, lease));
  const claims = ownRows<Holder & { chunk: string }>(crew, "claims");
  const waiters = ownRows<Waiter>(crew, "waiters");
  crew.database.exec(
    "DELETE FROM leases WHERE machine NOT NULL; DELETE FROM claims WHERE machine NOT NULL; DELETE FROM waiters",
  );
  function tellFormerHolder(holder: Holder | undefined, what: string, { agent }: Holder): void {
    const text = `You no longer hold ${what}: ${agent} has it, on another machine.`;
    if (holder) post(crew, { kind: "notice", sender: agent, recipient: holder.agent, text });
  }
  for (const lease of document.leases.filter(isRemote)) {
    const { name, agent, reason, since, term, age, runner, machine } = lease;
    tellFormerHolder(
      leases.find((one) => one.name === name),
      `the lease ${name}`,
      lease,
    );
    putRow(crew, "leases", {
      ...{ name, agent, reason, machine, vault: "", clone: "" },
      since: Math.min(since, time),
      until: term === null ? null : Math.ceil(time + term - age),
      runner: runner && remotePresence(runner, machine),
    });
  }
  for (const claim of document.claims.filter(isRemote)) {
    tellFormerHolder(
      claims.find(({ chunk }) => chunk === claim.chunk),
      claim.chunk,
      claim,
    );
    putRow(crew, "claims", { ...claim, vault: "", path: "", at: time });
  }
  // The remote's order is the queue's.
  const queue = document.waiters.flatMap((waiter): Waiter[] =>
    isRemote(waiter)
      ? [{ ...waiter, presence: remotePresence(waiter.presence, waiter.machine) }]
      : waiters.filter(({ presence }) => presence === waiter.presence),
  );
  for (const { lease, agent, presence, machine } of new Set([...queue, ...waiters]))
    putRow(crew, "waiters", { lease, agent, presence, machine });
}

/** The document's leases, queues and claims as the tables now have them. */
export function holdingsOf(
  crew: Crew,
  { document, machine }: RemoteCopy,
): Pick<CrewDocument, keyof typeof TABLES> {
  const all = <Kind>(table: keyof typeof TABLES, order: string = TABLES[table]): Kind[] =>
    crew.database.all<Kind>(`SELECT * FROM ${table} ORDER BY ${order}`);
  const time = now().getTime();
  return {
    leases: all<Lease>("leases").flatMap((lease) => {
      const { name, agent, reason, since, until } = lease;
      const known = document.leases.find(
        (one) => one.name === name && one.machine === (lease.machine ?? machine),
      );
      if (lease.machine) return known ?? [];
      if (!isHeld(crew, lease) && (!known || (until ?? 0) < time - KEPT_AFTER_EXPIRY)) return [];
      const id = [machine, fingerprint(name), (until ?? 0).toString(36)].join("-");
      const { age, term } = known?.id === id ? known : { age: 0, term: until && Math.max(0, until - time) };
      const runner = isPresent(crew, lease.runner) ? lease.runner : null;
      return { id, age, machine, name, agent, reason, since, term, runner };
    }),
    waiters: all<Waiter>("waiters", "ticket")
      .filter(({ presence }) => isPresent(crew, presence))
      .map((one) => ({ ...one, machine: one.machine ?? machine, presence: one.presence.replace(/@.*/, "") })),
    claims: all<Holder & { chunk: string }>("claims").map((one) => ({
      ...one,
      machine: one.machine ?? machine,
    })),
  };
}

/**
 * Runs `work`, and takes back what it did to the tables, since none of it is true until the remote has agreed. `apply`
 * then does it again. Call it within a transaction.
 */
export function dryRun<Result>(crew: Crew, work: () => Result): { result: Result; apply: () => void } {
  const { database } = crew;
  const rows = () =>
    Object.entries(TABLES).flatMap(([table, key]) =>
      database
        .all<TableRow>(`SELECT * FROM ${table}`)
        .map((row) => ({ table, key, row, text: table + JSON.stringify(row) })),
    );
  const before = rows();
  database.exec("SAVEPOINT rehearsal");
  const result = work();
  const after = rows();
  database.exec("ROLLBACK TO rehearsal");
  const [old, current] = [before, after].map((state) => new Set(state.map(({ text }) => text)));
  return {
    result,
    apply() {
      for (const { table, key, row } of before.filter(({ text }) => !current?.has(text)))
        database.run(`DELETE FROM ${table} WHERE ${key} = ?`, row[key] ?? null);
      for (const { table, row } of after.filter(({ text }) => !old?.has(text))) putRow(crew, table, row);
    },
  };
}
