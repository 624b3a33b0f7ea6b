import type { CachedMetadata, CacheItem, ReferenceCache } from "obsidian";
import { HEADING_ID } from "../../notes/anchors.ts";
import { citationFacts } from "../../notes/citations.ts";
import { readProperties } from "../../notes/frontmatter.ts";
import { excessIn, LIMITS } from "../../notes/limits.ts";
import { conflictsIn, LINE_END } from "../../notes/source.ts";
import type { Facts, Link, Task } from "../../notes/note.ts";
import { propertyTags, readFacts } from "../../notes/read.ts";
import { remarkParser } from "../../notes/remark.ts";
import { informalCriteria } from "../../notes/informal-criteria.ts";

const UNCACHED = [
  // Text that is not UTF-8.
  /[\0\uFFFD]/,
  // An anchor in HTML.
  /<\w[^<>]*\s(?:id|name)=/,
  HEADING_ID,
  // `[[1]](https://…)`, which is no wikilink outside Obsidian.
  /\]\]\(/,
  // The definition of a reference link that is no URL.
  /^[ \t>]*\[[^^\]\n][^\]\n]*\]:[ \t]*(?!<?[a-z]+:)\S/m,
];

/** The rules need a few things that the cache does not record. The rare note that may hold one is read in full. */
const needsReading = (text: string): boolean =>
  text.length > LIMITS.noteLength ||
  UNCACHED.some((sign) => sign.test(text)) ||
  conflictsIn(text).length > 0 ||
  excessIn(text).tooDeep.length > 0;

const lineOf = ({ position }: CacheItem): number => position.start.line + 1;

const byPlace = ({ position: a }: CacheItem, { position: b }: CacheItem): number =>
  a.start.offset - b.start.offset;

const linkOf = (cached: ReferenceCache): Link => ({
  link: cached.link,
  line: lineOf(cached),
  ...(cached.original.startsWith("!") && { embed: true }),
  ...(!cached.original.endsWith("]]") && { markdown: true }),
});

/** What ends a task's first paragraph: a blank line, or the start of another block. */
const BREAK = /^[\s>]*(?:$|```|~~~|#{1,6} |(?:[-*+]|\d+[.)]) )/;

function tasksOf(text: string, { listItems = [] }: CachedMetadata): Task[] {
  const tasks = listItems.filter(({ task }) => task !== undefined);
  const lines = tasks.length > 0 ? text.split(LINE_END) : [];
  return tasks.map((item) => {
    const { task = " ", position } = item;
    const [first = "", ...rest] = lines.slice(position.start.line, position.end.line + 1);
    const end = rest.findIndex((line) => BREAK.test(line));
    const wrapped = rest.slice(0, end < 0 ? undefined : end).map((line) => line.replace(/^[\s>]*/, ""));
    const words = first.slice(first.indexOf(`[${task}]`) + task.length + 2);
    return { task, text: [words, ...wrapped].join(" ").trim(), line: lineOf(item) };
  });
}

/**
 * What the command's reader makes of a note, from Obsidian's cache. Properties come from the text: the cache has
 * no lines for them, turns a commit id into a number, and is silent on bad YAML.
 */
export function cachedFacts(path: string, text: string, cache?: CachedMetadata | null): Facts {
  if (!cache || needsReading(text)) return readFacts(path, text, remarkParser);
  const { frontmatter, propertyLines, links, faults } = readProperties(text);
  const facts: Facts = {
    frontmatter,
    propertyLines,
    links: [...links, ...[...(cache.links ?? []), ...(cache.embeds ?? [])].sort(byPlace).map(linkOf)],
    headings: (cache.headings ?? []).map((one) => ({
      heading: one.heading,
      level: one.level,
      line: lineOf(one),
    })),
    blocks: Object.fromEntries(
      Object.entries(cache.blocks ?? {}).map(([id, block]) => [
        id.toLowerCase(),
        [lineOf(block), block.position.end.line + 1],
      ]),
    ),
    tasks: tasksOf(text, cache),
    tags: (cache.tags ?? []).map(({ tag }) => tag.slice(1)),
    ...citationFacts(text),
    faults,
  };
  return {
    ...facts,
    ...informalCriteria(text, facts),
    tags: [...new Set([...propertyTags(facts), ...facts.tags])],
  };
}
