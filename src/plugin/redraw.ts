import { emptyState } from "../ui/blocks.ts";
import { el, fill } from "../ui/dom.ts";

export const FOCUSABLE = "button, summary, [tabindex='0']";

const drawnFrom = new WeakMap<Element, string>();

/** What a control says, and what it is about. */
const nameOf = (control: Element): string =>
  [
    control.closest("article")?.querySelector("h3")?.textContent,
    control.ariaLabel ?? control.textContent,
  ].join();

/** Lets `draw` replace what a container holds, and keeps the reader's place and the keyboard's. */
export function drawOver(container: HTMLElement, draw: () => unknown): void {
  drawnFrom.delete(container);
  const focused = container.querySelector<HTMLElement>(":focus");
  const { scrollTop } = container;
  draw();
  if (scrollTop > 0) container.scrollTop = scrollTop;
  if (!focused?.matches(FOCUSABLE)) return;
  // The focus never moves to a control that replaced it, since the next Enter could accept another decision.
  const controls = Array.from(container.querySelectorAll<HTMLElement>(FOCUSABLE));
  (controls.find((control) => nameOf(control) === nameOf(focused)) ?? container).focus({
    preventScroll: true,
  });
}

/** Draws anew only if the data differs. */
export function redraw<Data>(container: HTMLElement, data: Data, draw: (data: Data) => HTMLElement): void {
  const signature = JSON.stringify([data]);
  if (drawnFrom.get(container) === signature) return;
  drawOver(container, () => fill(container, el("div", "nw-root", draw(data))));
  drawnFrom.set(container, signature);
}

/** In place of a view, while the vault is being read or when it cannot be. */
export const drawUnread = (container: HTMLElement, cause: string | undefined): void =>
  redraw(container, cause, () =>
    cause === undefined
      ? emptyState("Reading the vault…", "Obsidian stays usable meanwhile.")
      : emptyState(
          "The vault cannot be read",
          "This view comes back once the cause is mended.",
          el("pre", "", cause),
        ),
  );
