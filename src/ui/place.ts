// Keeps the reader's place when a view is drawn again: what is scrolled, what is shown in full, and the focus.
import { focusOn, showRestWhere } from "./dom.ts";

export const FOCUSABLE = "button, summary, [tabindex='0']";
const KEEPS_FOCUS = `${FOCUSABLE}, input, [data-place]`;

/** Marks a field that holds what a new drawing could not restore: half a date, or an input method's unfinished word. */
export const TYPING = "data-typing";

const all = (parent: Element, selector: string): HTMLElement[] =>
  Array.from(parent.querySelectorAll<HTMLElement>(selector));

/** The focused element inside a container. Unlike `:focus`, this also works in a window that is in the background. */
export function focusedIn(container: Element): HTMLElement | undefined {
  const { activeElement } = container.ownerDocument;
  return activeElement && container.contains(activeElement) ? (activeElement as HTMLElement) : undefined;
}

/** Names an element across drawings: by its `data-place`, or else by what it says and what it is about. */
function nameOf(element: HTMLElement): string {
  const about = element.closest("article, summary, .nw-reader")?.querySelector("h3")?.textContent;
  const says = element.matches("summary") ? about : undefined;
  return element.dataset.place ?? [about, says ?? element.ariaLabel ?? element.textContent].join();
}

/** Gives a function that finds an element's counterpart in a later drawing. */
export function bookmark(container: Element, element: HTMLElement): () => HTMLElement | undefined {
  const name = nameOf(element);
  const alike = (): HTMLElement[] => all(container, element.tagName).filter((it) => nameOf(it) === name);
  const at = alike().indexOf(element);
  return () => alike()[at];
}

/** What scrolls an element up and down: a pane of the app, or the page. */
export function scrollerOf(element: Element): Element {
  return element.closest(".nw-view") ?? element.ownerDocument.documentElement;
}

/** Remembers where the focus, or else the first heading in sight, stands on the screen. */
function anchor(container: HTMLElement, focused: HTMLElement | undefined): () => void {
  const scroller = scrollerOf(container);
  const { scrollTop, clientHeight } = scroller;
  const start = Math.max(0, scroller.getBoundingClientRect().top);
  const topOf = (element: Element): number => element.getBoundingClientRect().top - start;
  const isInSight = (element: Element): boolean =>
    !element.closest(".nw-reader, .nw-graph-bar") && topOf(element) >= 0 && topOf(element) < clientHeight;
  const candidates = [...(focused ? [focused] : []), ...(scrollTop > 0 ? all(container, "h2, h3") : [])];
  const anchors = candidates
    .filter((element) => element !== container && isInSight(element))
    .slice(0, 3)
    .map((element) => ({ find: bookmark(container, element), top: topOf(element) }));
  return () => {
    scroller.scrollTop = scrollTop;
    for (const { find, top } of anchors) {
      const element = find();
      if (!element) continue;
      scroller.scrollTop += topOf(element) - top;
      return;
    }
  };
}

/** Lets `draw` replace what a container holds. */
export function keepingPlace(container: HTMLElement, draw: () => void): void {
  const focused = focusedIn(container);
  const findFocused = focused?.matches(KEEPS_FOCUS) ? bookmark(container, focused) : undefined;
  const { selectionStart = null, selectionEnd = null } = (focused ?? {}) as Partial<HTMLInputElement>;
  const unfolded = new Set(all(container, "[data-rest-shown]").map(({ textContent }) => textContent));
  const scrolled = all(container, "[data-place]")
    .filter(({ scrollTop }) => scrollTop > 0)
    .map((element) => ({ find: bookmark(container, element), top: element.scrollTop }));
  const scrollBack = anchor(container, focused);

  draw();

  showRestWhere(container, ({ textContent }) => unfolded.has(textContent));
  for (const { find, top } of scrolled) find()?.scrollTo({ top });
  scrollBack();
  if (!focused) return;
  // The focus never moves to a control that took the place of another, since the next Enter could accept it.
  const next = findFocused?.();
  focusOn(next && !next.matches(":disabled") ? next : container);
  if (next && selectionStart !== null)
    (next as HTMLInputElement).setSelectionRange(selectionStart, selectionEnd);
}
