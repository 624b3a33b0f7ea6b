import { Notice } from "obsidian";
import { Failure } from "../../errors.ts";
import { type Note, titleOf } from "../../notes/note.ts";
import { ownName } from "../../operations/assignments.ts";
import { create, typeNamed } from "../../operations/create.ts";
import { linkTo } from "../../operations/find.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { type NoteChoice, formRow, noteForm, type Picker } from "../../ui/dashboard/note-form.ts";
import { capital } from "../../ui/blocks.ts";
import { el, fill } from "../../ui/dom.ts";
import type { Host } from "../host.ts";
import { showWarnings } from "../notices.ts";
import { followNote } from "../vault/follow.ts";
import { type Form, showForm } from "./dialog.ts";
import { NoteFinder } from "./finder.ts";
import { log } from "../../operations/log.ts";

function newNoteForm(host: Host, scripture: Scripture, firstType: string): Form {
  const { app, live } = host;
  function choiceOf(note: Note): NoteChoice {
    const then = live.latest(scripture);
    const pathIn = followNote(app, then, note.path);
    return {
      type: then.typedAt(note.path)?.type ?? "note",
      title: titleOf(note),
      path: note.path,
      link(now) {
        if (now.noteAt(pathIn(now))) return linkTo(now, pathIn(now), "");
        throw new Failure(`"${titleOf(note)}" is no longer in the vault. Remove it, and choose another.`);
      },
    };
  }
  const pick: Picker = (types, chosen) =>
    host.showDialog(new NoteFinder(host, scripture, types, (note) => chosen(choiceOf(note))));
  const open = scripture.noteAt(app.workspace.getActiveFile()?.path ?? "");

  const type = el(
    "select",
    { class: "dropdown", "aria-label": "Type" },
    Object.entries(scripture.config.schema).map(([value, schema]) =>
      el("option", { value, selected: value === firstType }, capital(ownName(value, schema))),
    ),
  );
  const title = el("input", { type: "text", "aria-label": "Title", autofocus: true });
  const [about, rows] = [el("span", "nw-detail"), el("div", "nw-form")];
  // Each type keeps its form, so a slip in the list of types loses nothing.
  const forms = new Map<string, ReturnType<typeof noteForm>>();
  function showType(): void {
    const { schema } = typeNamed(scripture, type.value);
    const form = forms.get(type.value) ?? noteForm(schema, pick, open && choiceOf(open));
    forms.set(type.value, form);
    fill(about, schema.description);
    fill(rows, form.rows);
  }
  type.addEventListener("change", showType);
  showType();

  return {
    hasText: () => title.value !== "" || [...forms.values()].some((form) => form.hasText()),
    fields: [formRow("Type", el("div", "nw-row", type, about)), formRow("Title", title, true), rows],
    verb: "Create",
    async submit() {
      const form = forms.get(type.value);
      const missing = [...(title.value.trim() ? [] : ["Title"]), ...(form?.missing() ?? [])];
      if (missing.length > 0) throw new Failure(`Still to fill in: ${missing.join(", ")}.`);
      const { workspace } = await live.open();
      const draft = { type: type.value, title: title.value, ...form?.draft(await workspace.scripture()) };
      host.open({ path: showWarnings(await create(workspace, draft)).path });
    },
  };
}

/** Asks for a note of any type, writes it as `nw-kb new` would, and opens it. */
export const askForNote = (host: Host, scripture: Scripture, firstType = "decision"): void =>
  showForm(host, "New note", () => newNoteForm(host, scripture, firstType));

function entryForm(host: Host): Form {
  const placeholder = "What happened, and why. A [[link]] joins the entry to that note.";
  const text = el("textarea", { "aria-label": "Entry", rows: 5, placeholder, autofocus: true });
  return {
    hasText: () => text.value !== "",
    fields: text,
    verb: "Add",
    async submit() {
      const { workspace } = await host.live.open();
      new Notice(`Added to ${showWarnings(await log(workspace, text.value)).id}.`);
    },
  };
}

export const askForEntry = (host: Host): void =>
  showForm(host, "Add to today's journal", () => entryForm(host));
