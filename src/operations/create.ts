import { Failure, Refusal } from "../errors.ts";
import { setProperties } from "../notes/edit-properties.ts";
import { readProperties } from "../notes/frontmatter.ts";
import { idOf, type Note, textsOf } from "../notes/note.ts";
import { bodyOf, sectionRange, withoutComments } from "../notes/sections.ts";
import { ARCHITECT } from "../scripture/authority.ts";
import { dayOf } from "../scripture/dates.ts";
import { auditsOf } from "../scripture/ledgers.ts";
import { nextOrder } from "../scripture/order.ts";
import { proofOf } from "../scripture/proof.ts";
import { writtenValues } from "../scripture/properties.ts";
import { related } from "../scripture/relations.ts";
import { canonical, defaultValue, fold, type TypeSchema } from "../scripture/schema.ts";
import { type Scripture, typedNote, type TypedNote } from "../scripture/scripture.ts";
import { assign, type Assignment, ownName, updatesFor, mistypedKeys } from "./assignments.ts";
import { checkId, slugOf } from "./destination.ts";
import { withRecord } from "./records.ts";
import { fitText, type Mend, secretMasker } from "./safe-text.ts";
import { readerOf, type WriteResult } from "./trial.ts";
import type { Workspace } from "./workspace.ts";

export interface NewNote {
  readonly type: string;
  readonly title: string;
  readonly id?: string;
  readonly body?: string;
  readonly assignments?: readonly Assignment[];
}

/** The types whose notes may share a title. In any other type that is nearly always a mistake. */
const RECURRING = /^(audit|finding|question)$/;

export function typeNamed({ config }: Scripture, name: string): { type: string; schema: TypeSchema } {
  const type = canonical(config.schema, name);
  const schema = type === undefined ? undefined : config.schema[type];
  if (type && schema) return { type, schema };
  const types = Object.keys(config.schema);
  if (types.length === 0)
    throw new Failure("This folder has no nw-kb.yaml, so nothing is written there. Run `nw-kb init` first.");
  throw new Failure(
    `There is no type "${name}". Expected one of ${types.join(", ")}, or add it to nw-kb.yaml.`,
  );
}

export const pathFor = ({ folder }: Pick<TypeSchema, "folder">, id: string): string =>
  `${folder.replace(/(?<=.)\/?$/, "/").replace(/\/+$/, "/")}${id}.md`;

/** Ids hold no counter, since two branches would both take the next number. */
function freeId(workspace: Workspace, scripture: Scripture, draft: NewNote): string {
  const { type, schema } = typeNamed(scripture, draft.type);
  const holder = (id: string): string | undefined => scripture.resolver().resolve(id, "");
  const slug = slugOf(draft.title) || "note";
  const plain = fold(draft.title).startsWith(fold(schema.prefix)) ? slug : schema.prefix + slug;
  const wanted = checkId(draft.id?.replace(/\.md$/i, "") ?? plain);
  const held = holder(wanted);
  const isSame =
    fold(scripture.typedAt(held ?? "")?.title ?? "") === fold(draft.title) && !RECURRING.test(type);
  if (held && (draft.id !== undefined || isSame)) {
    throw new Refusal(
      `${idOf(held)} exists already, at ${held}. Edit that note, or give this one another id.`,
    );
  }
  let id = wanted;
  for (let salt = workspace.now().getTime(); draft.id === undefined; salt += 7919) {
    if (!holder(id) && !workspace.existsElsewhere(pathFor(schema, id))) break;
    id = `${wanted}-${(salt % 36 ** 4).toString(36).padStart(4, "0")}`;
  }
  return id;
}

/** The given text, or else the vault's template, with each required section that it lacks. */
function bodyFor(
  scripture: Scripture,
  draft: NewNote,
  read: (text: string) => Note,
  today: string,
  mend: Mend,
): string {
  const { type, schema } = typeNamed(scripture, draft.type);
  const template = scripture.resolver().resolve(`/templates/${type}`, "");
  const blank = withoutComments(template ? bodyOf(scripture.text(template)) : "")
    .replace(/\{\{(title|date)\}\}/g, (_, name) => (name === "date" ? today : draft.title))
    .replace(/(\r?\n){3,}/g, "\n\n");
  const given = draft.body?.trim() ? mend(draft.body.trim()) : "";
  const [first] = schema.sections;
  const opens =
    given && first && !schema.sections.some((section) => sectionRange(read(`\n${given}`), section));
  const body = (opens ? `## ${first}\n\n${given}` : given || (blank.trim() && mend(blank.trim()))).replaceAll(
    "\r\n",
    "\n",
  );
  const missing = schema.sections.filter((section) => !sectionRange(read(`\n${body}`), section));
  return [body, ...missing.map((section) => `## ${section}`)]
    .filter(Boolean)
    .map((part) => `\n${part}\n`)
    .join("");
}

/** What a new note gets unless it says otherwise. */
function stamps(workspace: Workspace, scripture: Scripture, note: TypedNote): Assignment[] {
  const { agent } = workspace;
  const values: Record<string, string | undefined> = {
    date: "today",
    created: "today",
    agent,
    "asked-by": agent,
  };
  if (note.type === "arc" || note.type === "chunk") values.order = String(nextOrder(scripture, note));
  if (note.type === "audit") {
    values.previous = related(scripture, note, "scope").flatMap((ledger) => auditsOf(scripture, ledger))[0]
      ?.id;
    if (workspace.byArchitect) values.agent = ARCHITECT;
    values.proof = proofOf(scripture, note);
  }
  return Object.entries(note.schema.properties)
    .filter(([key]) => writtenValues(note, key).length === 0)
    .flatMap(([key, property]) =>
      assign({ [key]: defaultValue(property) ?? (Object.hasOwn(values, key) ? values[key] : undefined) }),
    );
}

/** Frontmatter at the top of the body gives properties too, unless they are given otherwise. */
function withoutOwnFrontmatter(draft: NewNote): NewNote {
  const { assignments = [] } = draft;
  const text = draft.body?.trimStart() ?? "";
  const { frontmatter, faults } = readProperties(text);
  // Two rules with prose between them are no frontmatter.
  if (!/^---\s+[^\s:]+:/.test(text) || bodyOf(text) === text) return draft;
  if (faults[0]) throw new Failure(`The body starts with frontmatter of its own. ${faults[0].message}`);
  const taken = new Set(["type", "title", ...assignments.map(({ key }) => fold(key))]);
  const own = Object.entries(frontmatter)
    .filter(([key]) => !taken.has(fold(key)))
    .flatMap(([key, value]) => {
      if ([value].flat().some((item) => item && typeof item === "object"))
        throw new Failure(
          `The body's frontmatter nests values under ${key}. Make the note without it, then edit it.`,
        );
      return assign({ [key]: textsOf(value) });
    });
  return { ...draft, body: bodyOf(text), assignments: [...own, ...assignments] };
}

/** Writes a valid note with its defaults filled in. A link in its body that leads nowhere is written as text. */
export async function create(workspace: Workspace, given: NewNote): Promise<WriteResult> {
  const masker = secretMasker();
  const draft = withoutOwnFrontmatter({
    type: given.type,
    id: given.id && masker.mask(given.id),
    title: masker.mask(given.title).replace(/\s+/g, " ").trim(),
    body: given.body && masker.mask(given.body),
    assignments: masker.maskValues(given.assignments),
  });
  if (!draft.title) throw new Failure("A note needs a title.");
  if (draft.assignments?.some(({ key }) => fold(key) === "type"))
    throw new Failure("The type comes first, not as a property.");
  const scripture = await workspace.scripture();
  const { type, schema } = typeNamed(scripture, draft.type);
  const id = freeId(workspace, scripture, draft);
  const path = pathFor(schema, id);
  const read = (text: string): Note => readerOf(workspace)(path, text);
  const apply = (text: string, assignments: readonly Assignment[]): string =>
    setProperties(text, updatesFor(scripture, read(text), assignments, workspace.now()));

  const asked = apply(
    setProperties("", { type: ownName(type, schema), title: draft.title }),
    draft.assignments ?? [],
  );
  const head = apply(
    asked,
    stamps(workspace, scripture, typedNote(scripture.config, read(asked)) as TypedNote),
  );
  const compose = (mend: Mend): string => {
    const body = bodyFor(scripture, draft, read, dayOf(workspace.now()), mend);
    return withRecord(workspace, scripture, read, {
      text: head + body,
      assignments: draft.assignments ?? [],
    });
  };
  const { mend, problems } = await fitText(workspace, path, compose);
  const text = compose(mend);
  await workspace.update(path, (existing) => {
    if (existing !== undefined)
      throw new Refusal(`${path} exists already. Edit that note, or give this one another id.`);
    return text;
  });
  return {
    id,
    path,
    problems: [
      ...masker.warnings(path),
      ...mistypedKeys(scripture, read(head), draft.assignments ?? []),
      ...problems,
    ],
  };
}
