import { existsSync, statSync } from "node:fs";
import { errorCode, Failure, messageOf } from "../errors.ts";
import { maskSecrets } from "../notes/secrets.ts";
import { type CrewPlace, crewPlaceOf } from "../workspace/crew-place.ts";
import type { Place } from "../workspace/place.ts";
import { type Database, openDatabase } from "../store/database.ts";
import { signIn } from "./signals.ts";
import { copyFile } from "../workspace/remote/copy.ts";

/** An agent's place, with the crew's database open. */
export interface Crew extends CrewPlace {
  readonly database: Database;
}

/** Marks the file as a crew's, so that a wrong path never adds tables to somebody's database. */
const APPLICATION = 0x6e776b62;

/** Step N leads from format N to N + 1. Never edit one: add the next. Times are milliseconds since 1970. */
const STEPS = [
  `CREATE TABLE messages (
     id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, kind TEXT NOT NULL,
     sender TEXT NOT NULL, recipient TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL,
     origin TEXT, caller TEXT, reader TEXT, UNIQUE (recipient, origin));
   CREATE INDEX mail_by_state ON messages (recipient, state);
   CREATE TABLE leases (
     name TEXT PRIMARY KEY, agent TEXT NOT NULL, vault TEXT NOT NULL, clone TEXT NOT NULL,
     reason TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER, runner TEXT);
   CREATE TABLE waiters (
     ticket INTEGER PRIMARY KEY AUTOINCREMENT, lease TEXT NOT NULL, agent TEXT NOT NULL,
     presence TEXT NOT NULL);
   CREATE TABLE claims (
     chunk TEXT PRIMARY KEY, agent TEXT NOT NULL, vault TEXT NOT NULL, path TEXT NOT NULL,
     at INTEGER NOT NULL, writer TEXT);
   CREATE TABLE asked (note TEXT NOT NULL, agent TEXT NOT NULL, PRIMARY KEY (note, agent));`,
  // A row with a `machine` is a copy of what the remote holds. `uid` names a message that has been on the remote.
  `ALTER TABLE leases ADD COLUMN machine TEXT;
   ALTER TABLE waiters ADD COLUMN machine TEXT;
   ALTER TABLE claims ADD COLUMN machine TEXT;
   ALTER TABLE claims ADD COLUMN landed INTEGER;
   ALTER TABLE messages ADD COLUMN uid TEXT;
   CREATE UNIQUE INDEX mail_by_uid ON messages (uid);`,
];

function formatOf(database: Database, file: string): number {
  const {
    format = 0,
    application = 0,
    tables = 0,
  } = database.get<Record<string, number>>(
    `SELECT user_version AS format, application_id AS application, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_user_version, pragma_application_id`,
  ) ?? {};
  if (application !== APPLICATION && tables > 0) {
    throw new Failure(`${file} is another program's database. Name a file of its own for the crew.`);
  }
  if (format > STEPS.length) {
    throw new Failure(`${file} has format ${format}, from a newer nw-kb. Upgrade this one.`);
  }
  return format;
}

function connect(file: string): Database {
  // The log is switched on only once the file is known to be ours.
  const first = openDatabase(file, { wal: false });
  if (formatOf(first, file) === STEPS.length) return first;
  first.close();
  const database = openDatabase(file);
  database.transaction(() => {
    for (const step of STEPS.slice(formatOf(database, file))) database.exec(step);
    database.exec(`PRAGMA application_id = ${APPLICATION}; PRAGMA user_version = ${STEPS.length}`);
  });
  return database;
}

/** No text reaches the crew's state with a secret in it, whichever table it is for. */
const masking = (database: Database): Database => ({
  ...database,
  run: (sql, ...values) =>
    database.run(sql, ...values.map((value) => (typeof value === "string" ? maskSecrets(value) : value))),
});

/** Once a clone has no remote, what other machines held could never be given up. */
function forgetRemote(crewPlace: CrewPlace, database: Database): void {
  if (crewPlace.remote || !existsSync(copyFile(crewPlace))) return;
  const tables = ["leases", "waiters", "claims"].filter((table) =>
    database.get(`SELECT 1 FROM ${table} WHERE machine NOT NULL`),
  );
  for (const table of tables) database.run(`DELETE FROM ${table} WHERE machine NOT NULL`);
}

/** A server keeps one connection, for as long as the file is the same one. */
const open = new Map<string, Database>();
const identityOf = (file: string): string =>
  `${statSync(file, { throwIfNoEntry: false })?.ino ?? ""} ${file}`;

/** Unlike the index, this file is never made afresh: it holds mail and leases that exist nowhere else. */
export function openCrew(crewPlace: CrewPlace): Crew {
  try {
    const database = open.get(identityOf(crewPlace.crew)) ?? masking(connect(crewPlace.crew));
    open.set(identityOf(crewPlace.crew), database);
    forgetRemote(crewPlace, database);
    return { ...crewPlace, database };
  } catch (error) {
    if (error instanceof Failure) throw error;
    const advice = /CORRUPT|NOTADB/.test(String(errorCode(error)))
      ? "It was left as it is. To start again with no mail, leases or claims, move it away."
      : "Expected a file that can be written, on a local disk.";
    throw new Failure(`Could not open the crew's state, ${crewPlace.crew}: ${messageOf(error)}. ${advice}`);
  }
}

export type TableRow = Record<string, string | number | null>;

/** Adds a row, in place of any that has its key. */
export function putRow({ database }: Crew, table: string, row: TableRow): void {
  const columns = Object.keys(row);
  const sql = `REPLACE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => "?").join()})`;
  database.run(sql, ...Object.values(row));
}

/** For reading: a repository where no crew ever worked gets no file. */
export const existingCrew = (crewPlace: CrewPlace): Crew | undefined =>
  existsSync(crewPlace.crew) ? openCrew(crewPlace) : undefined;

/** For an agent's own commands, which show that it is here. */
export async function joinCrew(place: Place): Promise<Crew> {
  const crew = openCrew(await crewPlaceOf(place));
  signIn(crew);
  return crew;
}
