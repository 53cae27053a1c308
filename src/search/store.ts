// The full-text index: SQLite FTS5, in a file that several servers share or in memory.
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { COLUMNS, columnsOf, type Document } from "./document.ts";

/** For each of COLUMNS. Low weights also make BM25 saturate later, which suits long documents. */
const WEIGHTS = [2, 1.2, 1.2, 0.3, 0.15, 0.08, 0.3];

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, stamp TEXT);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    ${COLUMNS}, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2');
  CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);`;

export interface StoredDocument {
  id: number;
  stamp: string;
}

export function isBusy(error: unknown): boolean {
  return error instanceof Error && /database (?:table )?is locked/.test(error.message);
}

export class Store {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  #take: (id: number, score: number) => void = () => {};

  constructor(file: string) {
    this.#database = new DatabaseSync(file);
    this.#database.function("take", (id, score) => (this.#take(id as number, score as number), 0));
    try {
      this.#database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; ${SCHEMA}`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    this.#database.close();
  }

  #rows<Row extends unknown[]>(sql: string, ...values: (string | number)[]): Row[] {
    const statement = this.#statements.getOrInsertComputed(sql, () => {
      // Deno has this method, and its type declarations lack it.
      const prepared = this.#database.prepare(sql) as StatementSync & { setReturnArrays(on: boolean): void };
      prepared.setReturnArrays(true);
      return prepared;
    });
    return statement.all(...values) as unknown as Row[];
  }

  /** A write throws at once when another server is writing: waiting here would hold up every other call. */
  transaction<T>(kind: "DEFERRED" | "IMMEDIATE", work: () => T): T {
    this.#database.exec(`BEGIN ${kind}`);
    try {
      const result = work();
      this.#database.exec("COMMIT");
      return result;
    } finally {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  /** Changes when another server writes. */
  get foreignVersion(): number {
    return this.#rows<[number]>("PRAGMA data_version")[0][0];
  }

  get documents(): Map<string, StoredDocument> {
    const rows = this.#rows<[string, number, string]>("SELECT key, id, stamp FROM documents");
    return new Map(rows.map(([key, id, stamp]) => [key, { id, stamp }]));
  }

  remove(key: string): void {
    for (const [id] of this.#rows<[number]>("DELETE FROM documents WHERE key = ? RETURNING id", key)) {
      this.#rows("DELETE FROM words WHERE rowid = ?", id);
    }
  }

  /** Returns the document's id. Another server may have done the work already. */
  put(key: string, stamp: string, read: () => Document): number {
    const [current] = this.#rows<[number]>("SELECT id FROM documents WHERE key = ? AND stamp = ?", key, stamp);
    if (current) return current[0];
    this.remove(key);
    const [[id]] = this.#rows<[number]>("INSERT INTO documents (key, stamp) VALUES (?, ?) RETURNING id", key, stamp);
    this.#rows(
      `INSERT INTO words (rowid, ${COLUMNS}) VALUES (?${", ?".repeat(COLUMNS.length)})`,
      id,
      ...columnsOf(read()),
    );
    return id;
  }

  count(expression: string): number {
    return this.#rows<[number]>("SELECT count(*) FROM words WHERE words MATCH ?", expression)[0][0];
  }

  /** Hands over each matching document's BM25 score. Thousands of result rows for each word would be much garbage. */
  score(expression: string, take: (id: number, score: number) => void): void {
    this.#take = take;
    this.#rows(`SELECT 1 FROM words WHERE words MATCH ? AND take(rowid, -bm25(words, ${WEIGHTS}))`, expression);
  }

  /** Merges the pieces that a large build leaves, for quicker queries. Returns whether there is more to do. */
  compactSome(): boolean {
    const changes = (): number => this.#rows<[number]>("SELECT total_changes()")[0][0];
    const before = changes();
    this.#rows("INSERT INTO words (words, rank) VALUES ('merge', -200)");
    return changes() - before > 1;
  }

  stemsStartingWith(prefix: string): string[] {
    return this.#rows<[string]>("SELECT term FROM vocabulary WHERE term >= ? AND term < ?", prefix, `${prefix}\uffff`)
      .flat();
  }
}
