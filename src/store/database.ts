import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "../errors.ts";
import { loadAddon } from "./addon.ts";
import { once } from "../notes/remember.ts";

/** No boolean: binding one aborts the process. */
type SqlValue = string | number | null | Uint8Array;

type Handle<Kind> = { readonly handle: Kind };
type Connection = Handle<"connection">;
type Statement = Handle<"statement">;
type Rows = Handle<"rows">;

/** The part of libsql's addon that is used. It is not a public interface, so package.json pins the version. */
interface Sqlite {
  databaseOpen(path: string, token: "", cipher: "aes256cbc", key: "", wait: number, remote: ""): Connection;
  databaseInTransaction(connection: Connection): boolean;
  databaseExecSync(this: Connection, sql: string): void;
  databasePrepareSync(this: Connection, sql: string): Statement;
  databaseClose(this: Connection): void;
  statementRun(this: Statement, values: SqlValue[]): { changes: number; lastInsertRowid: number };
  statementRowsSync(this: Statement, values: SqlValue[]): Rows;
  rowsNext(this: Rows, into: unknown[]): void;
}

const sqlite = once(() => loadAddon("libsql", (build) => `@libsql/${build}/index.node`) as Sqlite);

/** A connection. Values are bound to `?` in order. Errors carry SQLite's `code`, such as SQLITE_FULL. */
export interface Database {
  /** Statements with no values and no result. */
  exec(sql: string): void;
  run(sql: string, ...values: SqlValue[]): { changes: number; lastInsertRowid: number };
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  /** The first row. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows the row
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  /** The one value that a statement selects, parsed. For long lists, far quicker than rows. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows the value
  json<Value>(sql: string, ...values: SqlValue[]): Value | undefined;
  /** All of `work` or none, with the write lock taken first. Inside a transaction, it joins that one. */
  transaction<Result>(work: () => Result): Result;
  /** Reads that all see one state. */
  snapshot<Result>(work: () => Result): Result;
  close(): void;
}

export interface DatabaseOptions {
  /** Write-ahead logging, so that readers never wait. On by default. */
  readonly wal?: boolean;
  /** How long to wait for another process's lock, in milliseconds. */
  readonly patience?: number;
}

export const IN_MEMORY = ":memory:";
const ROWS_AT_ONCE = 100;

const isBusy = (error: unknown): boolean => String(errorCode(error)).startsWith("SQLITE_BUSY");

/** SQLite does not wait for the lock that the first switch needs. */
function switchToWal(database: Database, patience: number): void {
  for (const deadline = Date.now() + patience; ;) {
    try {
      database.all("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2 + Math.random() * 10);
    }
  }
}

/** Makes the file and its folder if need be. */
export function openDatabase(
  path: string,
  { wal = true, patience = 15_000 }: DatabaseOptions = {},
): Database {
  const native = sqlite();
  if (path !== IN_MEMORY) mkdirSync(dirname(path), { recursive: true });
  const connection = native.databaseOpen(path, "", "aes256cbc", "", 0, "");
  const statements = new Map<string, ReturnType<typeof native.databasePrepareSync>>();
  let closed = false;

  /** The addon aborts the process when a closed connection is used. */
  function open(): typeof connection {
    if (closed) throw new Error(`${path} is closed.`);
    return connection;
  }
  function prepared(sql: string) {
    const statement = statements.get(sql) ?? native.databasePrepareSync.call(open(), sql);
    statements.set(sql, statement);
    return statement;
  }
  function within<Result>(begin: string, work: () => Result): Result {
    if (native.databaseInTransaction(open())) return work();
    database.exec(begin);
    try {
      const result = work();
      database.exec("COMMIT");
      return result;
    } finally {
      if (native.databaseInTransaction(connection)) database.exec("ROLLBACK");
    }
  }

  const database: Database = {
    exec: (sql) => native.databaseExecSync.call(open(), sql),
    run: (sql, ...values) => native.statementRun.call(prepared(sql), values),
    // Always read to the end: a statement that is left half read keeps its lock.
    all<Row>(sql: string, ...values: SqlValue[]) {
      const cursor = native.statementRowsSync.call(prepared(sql), values);
      const rows: Row[] = [];
      for (;;) {
        const batch = new Array<Row | undefined>(ROWS_AT_ONCE);
        native.rowsNext.call(cursor, batch);
        for (const row of batch) {
          if (!row) return rows;
          rows.push(row);
        }
      }
    },
    get: (sql, ...values) => database.all<never>(sql, ...values)[0],
    json(sql, ...values) {
      // As bytes, because the addon aborts the process on text that is not UTF-8.
      const row = database.get<{ json: ArrayBuffer | null }>(
        `SELECT CAST((${sql}) AS BLOB) AS json`,
        ...values,
      );
      return row?.json ? (JSON.parse(Buffer.from(row.json).toString()) as never) : undefined;
    },
    transaction: (work) => within("BEGIN IMMEDIATE", work),
    snapshot: (work) => within("BEGIN", work),
    close() {
      statements.clear();
      if (!closed) native.databaseClose.call(connection);
      closed = true;
    },
  };
  database.all(`PRAGMA busy_timeout = ${patience}`);
  if (wal) switchToWal(database, patience);
  return database;
}
