import Fuse from "fuse.js";
import { SuggestModal } from "obsidian";
import { idOf, type Note, propertyOf, textsOf, titleOf } from "../../notes/note.ts";
import { noteRow } from "../../reports/note-context.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { el, fill } from "../../ui/dom.ts";
import { statePill, typeMark } from "../../ui/look.ts";
import type { Host } from "../host.ts";
import { exclusionTest, filterTest, hintsFor, queryIn } from "../vault/matching.ts";
import { sortBy } from "../../notes/group.ts";

const KEYS = [
  { name: "title", weight: 2, getFn: titleOf },
  { name: "id", getFn: ({ path }: Note) => idOf(path) },
  { name: "aliases", getFn: (note: Note) => textsOf(propertyOf(note, "aliases")) },
];

/** Finds a note by a rough title, id or alias. Filters such as `type:decision` narrow the choice. */
export class NoteFinder extends SuggestModal<Note> {
  override limit = 50;

  constructor(
    private readonly host: Host,
    private scripture: Scripture,
    /** With none, any note may be chosen. */
    private readonly types: readonly string[],
    private readonly chosen: (note: Note) => void,
  ) {
    super(host.app);
    this.setPlaceholder("Title or ID");
    this.setInstructions([
      { command: "↑↓", purpose: "to move" },
      { command: "↵", purpose: "to choose" },
      { command: "status:open", purpose: "to filter" },
    ]);
  }

  getSuggestions(typed: string): Note[] {
    this.scripture = this.host.live.latest(this.scripture);
    const { scripture, limit, types } = this;
    const query = queryIn(scripture, typed);
    const { vaultState } = this.host.live;
    const { plan, drifts = {} } = typeof vaultState === "object" ? vaultState : {};
    const fitting =
      types.length > 0 ? types.flatMap(scripture.ofType).map(({ note }) => note) : scripture.notes;
    const notes = fitting.filter(filterTest({ scripture, plan, drifts, now: new Date() }, query));
    // Reading a note's words is slow, so it is done only until the list is full.
    const isExcluded = exclusionTest(scripture, query);
    const best = (ranked: readonly Note[]): Note[] => {
      const kept: Note[] = [];
      for (const note of ranked) if (kept.length < limit && !isExcluded(note)) kept.push(note);
      return kept;
    };
    this.emptyStateText = hintsFor(scripture, query)[0] ?? "No note has such a name.";
    const name = query.text.trim().slice(0, 64);
    if (!name) {
      const edited = ({ path }: Note): number => this.app.vault.getFileByPath(path)?.stat.mtime ?? 0;
      return best(sortBy(notes, (note) => -edited(note)));
    }
    // Each word is matched by itself, so their order does not count.
    const words = name.split(/\s+/).map((word) => ({ $or: KEYS.map((key) => ({ [key.name]: word })) }));
    const fuse = new Fuse(notes, {
      keys: KEYS,
      threshold: 0.34,
      ignoreLocation: true,
      ignoreDiacritics: true,
    });
    return best(fuse.search({ $and: words }).map(({ item }) => item));
  }

  renderSuggestion(note: Note, container: HTMLElement): void {
    const { type, title, path, state } = noteRow(this.scripture, note);
    const label = el("span", "", title, el("small", "nw-muted", path));
    fill(
      container,
      el("div", "nw-line", typeMark(type, state), label, el("span", "", state && statePill(state))),
    );
  }

  onChooseSuggestion(note: Note): void {
    this.chosen(note);
  }
}
