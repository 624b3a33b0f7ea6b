import { Notice } from "obsidian";
import { Failure } from "../../errors.ts";
import { type Note, titleOf } from "../../notes/note.ts";
import { ownName } from "../../operations/assignments.ts";
import { create, typeNamed } from "../../operations/create.ts";
import { linkTo } from "../../operations/find.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { type Choice, formRow, noteForm, type Picker } from "../../ui/dashboard/note-form.ts";
import { capital } from "../../ui/blocks.ts";
import { el, fill } from "../../ui/dom.ts";
import type { Host } from "../host.ts";
import { showWarnings } from "../notices.ts";
import { showForm } from "./dialog.ts";
import { Finder } from "./finder.ts";
import { log } from "../../operations/log.ts";

/** Asks for a note of any type, writes it as `nw-kb new` would, and opens it. */
export function askForNote(host: Host, scripture: Scripture, firstType = "decision"): void {
  const { app, live } = host;
  const choiceOf = (note: Note): Choice => ({
    type: scripture.typedAt(note.path)?.type ?? "note",
    title: titleOf(note),
    link: linkTo(scripture, note.path, ""),
  });
  const pick: Picker = (types, chosen) => {
    const fitting = types.flatMap(scripture.ofType).map(({ note }) => note);
    const notes = types.length > 0 ? fitting : scripture.notes;
    host.showDialog(new Finder(host, scripture, notes, (note) => chosen(choiceOf(note))));
  };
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

  showForm(host, {
    title: "New note",
    fields: [formRow("Type", el("div", "nw-row", type, about)), formRow("Title", title, true), rows],
    verb: "Create",
    async submit() {
      const form = forms.get(type.value);
      const missing = [...(title.value.trim() ? [] : ["Title"]), ...(form?.missing() ?? [])];
      if (missing.length > 0) throw new Failure(`Still to fill in: ${missing.join(", ")}.`);
      const { workspace } = await live.open();
      const draft = { type: type.value, title: title.value, ...form?.draft() };
      host.open({ path: showWarnings(await create(workspace, draft)).path });
    },
  });
}

export function askForEntry(host: Host): void {
  const placeholder = "What happened, and why. A [[link]] joins the entry to that note.";
  const text = el("textarea", { "aria-label": "Entry", rows: 5, placeholder, autofocus: true });
  showForm(host, {
    title: "Add to today's journal",
    fields: text,
    verb: "Add",
    async submit() {
      const { workspace } = await host.live.open();
      new Notice(`Added to ${showWarnings(await log(workspace, text.value)).id}.`);
    },
  });
}
