import { Failure } from "../errors.ts";
import { idOf, propertyOf, textsOf } from "../notes/note.ts";
import { linkTarget } from "../notes/resolve.ts";
import { shortestTarget } from "../scripture/links/links.ts";
import { someIds } from "../scripture/phrases.ts";
import { fold } from "../scripture/schema.ts";
import type { BareScripture, CodelessScripture, TypedNote, TypedScripture } from "../scripture/scripture.ts";
import { nearestNames } from "../scripture/suggest.ts";

/** The file that an id, a wikilink, or a path from the vault's or the repository's root names. */
export function lookUp(scripture: BareScripture, name: string): string | undefined {
  const target = (linkTarget(name) ?? name).replace(/^\.\//, "");
  const inVault = target.startsWith(scripture.prefix) ? target.slice(scripture.prefix.length) : target;
  const resolve = (path: string): string | undefined =>
    path ? scripture.resolver().resolve(path, "") : undefined;
  return scripture.withId(target)?.path ?? resolve(target) ?? resolve(inVault);
}

function noSuch(what: string, name: string, ids: readonly string[]): Failure {
  const near = nearestNames(name, ids);
  const advice = near.length > 0 ? `Did you mean ${near.join(", ")}?` : "Find its id with `nw-kb query`.";
  return new Failure(`There is no ${what} "${name}". ${advice}`);
}

/** The typed note that has this alias, such as the id that it had in another tool. */
export function withAlias(scripture: BareScripture, name: string): string | undefined {
  const found = scripture
    .typed()
    .filter(({ note }) => textsOf(propertyOf(note, "aliases")).map(fold).includes(fold(name)));
  if (found.length > 1) throw new Failure(`"${name}" is an alias of ${someIds(found, 6)}. Name one of them.`);
  return found[0]?.path;
}

/** As `lookUp`, or by an alias, or a Failure that suggests near names. */
export function findFile(scripture: CodelessScripture, name: string): string {
  const path = lookUp(scripture, name) ?? withAlias(scripture, name);
  if (path === undefined) throw noSuch("note", name, scripture.files.map(idOf));
  return path;
}

/** A note of one of these types, or a Failure that says what it is instead. */
export function findTyped(scripture: TypedScripture, name: string, ...types: string[]): TypedNote {
  const path = lookUp(scripture, name) ?? withAlias(scripture, name);
  const note = scripture.typedAt(path ?? "");
  if (note && types.includes(note.type)) return note;
  const wanted = types.join(" or ");
  const fault = scripture.noteAt(path ?? "")?.faults[0];
  if (fault) throw new Failure(`${path ?? name}:${fault.line}: ${fault.message}`);
  if (path) throw new Failure(`${name} has ${note ? `type ${note.type}` : "no type"}; expected ${wanted}.`);
  throw noSuch(
    wanted,
    name,
    types.flatMap((type) => scripture.ofType(type).map(({ id }) => id)),
  );
}

/** A wikilink to a file, by its id where that is enough. */
export const linkTo = (scripture: TypedScripture, path: string, from: string): string =>
  `[[${shortestTarget(scripture.resolver(), path, from)}]]`;
