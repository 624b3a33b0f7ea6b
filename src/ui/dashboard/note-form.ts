import { type Assignment, ownName } from "../../operations/assignments.ts";
import type { NewNote } from "../../operations/create.ts";
import { defaultValue, holdsList, type PropertySchema, type TypeSchema } from "../../scripture/schema.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { type Child, el, fill, namedButton } from "../dom.ts";
import { typeMark } from "../look.ts";
import { capital } from "../blocks.ts";

/** A note that a relation may name. */
export interface NoteChoice {
  readonly type: string;
  readonly title: string;
  readonly path: string;
  /** The wikilink to write. The note may have been renamed since it was chosen. */
  readonly link: (now: Scripture) => string;
}

/** Lets the user choose a note of one of these types, or of any if none is given. */
export type Picker = (types: readonly string[], chosen: (choice: NoteChoice) => void) => void;

interface Field {
  readonly control: HTMLElement;
  /** Given the vault, a relation's values are links. Otherwise they are paths. */
  readonly values: (now?: Scripture) => string[];
}

/** Commands fill these in. */
const STAMPED = /^(date|proof(-.*)?|verified|head|updated|answered)$/;

const HINTS: Partial<Record<PropertySchema["kind"], string>> = {
  list: "One on each line",
  globs: "From the repository's root, such as src/auth/**",
  duration: "Such as 90s or 10m",
};

function relationField(name: string, property: PropertySchema, pick: Picker, near?: NoteChoice): Field {
  const { to = [], single, required } = property;
  let chosen = near && required && to.includes(near.type) ? [near] : [];
  const chips = el("span", "nw-chosen");
  function show(choices: NoteChoice[]): void {
    chosen = choices;
    const chip = (choice: NoteChoice): HTMLElement => {
      const remove = (): void => update(chosen.filter((one) => one !== choice));
      return namedButton(
        `Remove ${choice.title}`,
        [typeMark(choice.type), choice.title, " ✕"],
        remove,
        "nw-chip",
      );
    };
    fill(chips, choices.map(chip));
  }
  function update(choices: NoteChoice[]): void {
    show(choices);
    choose.focus();
  }
  const add = (choice: NoteChoice): void =>
    update([...chosen.filter(({ path }) => !single && path !== choice.path), choice]);
  const choose = namedButton(name, `Choose ${to.join(" or ") || "note"}…`, () => pick(to, add));
  show(chosen);
  return {
    control: el("div", "nw-row", chips, choose),
    values: (now) => chosen.map(({ link, path }) => (now ? link(now) : path)),
  };
}

function plainField(name: string, property: PropertySchema): Field {
  const { kind, values = [] } = property;
  const attributes = { "aria-label": name, placeholder: HINTS[kind] };
  const options = [...(defaultValue(property) ? [] : [""]), ...values].map((value) =>
    el("option", { value }, ownName(value, { aka: property["values-aka"]?.[value] })),
  );
  const control =
    kind === "enum"
      ? el("select", { ...attributes, class: "dropdown" }, options)
      : holdsList(property)
        ? el("textarea", { ...attributes, rows: 2 })
        : el("input", { ...attributes, type: kind === "date" ? "date" : "text" });
  return { control, values: () => control.value.split("\n").filter((line) => line.trim()) };
}

export const formRow = (label: string, control: Child, required = false): HTMLElement =>
  el(
    "div",
    "nw-field",
    el("span", "nw-muted", label, required && el("abbr", { title: "Required" }, " *")),
    control,
  );

/** The fields that a type's schema asks for. `near` is the open note, which a required relation starts with. */
export function noteForm(schema: TypeSchema, pick: Picker, near?: NoteChoice) {
  const fields = Object.entries(schema.properties)
    .filter(([key, { required }]) => required === true || !STAMPED.test(key))
    .map(([key, property]) => {
      const name = capital(ownName(key, property));
      const make = property.kind === "relation" ? relationField : plainField;
      const field = make(name, property, pick, near);
      const isConditional = property["required-when"] !== undefined;
      const row = formRow(name, field.control, property.required ?? isConditional);
      return { key, name, property, row, ...field };
    });
  const valuesOf = (key: string): string[] => fields.find((field) => field.key === key)?.values() ?? [];
  const isAsked = ({ required, "required-when": conditions }: PropertySchema): boolean =>
    required ??
    (conditions !== undefined &&
      Object.entries(conditions).every(([key, values]) => valuesOf(key).some((one) => values.includes(one))));
  // A field such as "Reason" is hidden until the status is one that requires it.
  function showAsked(): void {
    for (const { row, property, values } of fields)
      row.hidden = property["required-when"] !== undefined && !isAsked(property) && values().length === 0;
  }
  for (const { row } of fields) row.addEventListener("change", showAsked);
  showAsked();
  const sections = (schema.sections.length > 0 ? schema.sections : [""]).map((heading) => ({
    heading,
    area: el("textarea", { "aria-label": heading || "Text", rows: 2 }),
  }));
  const typed = (): string =>
    JSON.stringify([fields.map(({ values }) => values()), sections.map(({ area }) => area.value)]);
  const untouched = typed();
  return {
    rows: [
      fields.map(({ row }) => row),
      sections.map(({ heading, area }) => formRow(heading || "Text", area)),
    ],
    /** The names of the required fields that are still empty. */
    missing: (): string[] =>
      fields
        .filter(({ property, values }) => isAsked(property) && values().length === 0)
        .map(({ name }) => name),
    hasText: (): boolean => typed() !== untouched,
    draft: (now: Scripture): Pick<NewNote, "assignments" | "body"> => ({
      // Added one by one, a list's items keep their commas.
      assignments: fields.flatMap(({ key, property, values }) =>
        values(now).map((value): Assignment => ({ key, operator: holdsList(property) ? "+=" : "=", value })),
      ),
      body: sections.some(({ area }) => area.value.trim())
        ? sections
            .map(({ heading, area }) => `${heading && `## ${heading}\n\n`}${area.value}`.trim())
            .join("\n\n")
        : undefined,
    }),
  };
}
