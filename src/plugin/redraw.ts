import { emptyState } from "../ui/blocks.ts";
import { el, fill } from "../ui/dom.ts";
import { keepingPlace } from "../ui/place.ts";

/** For each drawing that a container holds, what it was drawn from. */
const drawnFrom = new WeakMap<object, string>();

/** Draws anew only if the data differs. */
export function redraw<Data>(container: HTMLElement, data: Data, draw: (data: Data) => HTMLElement): void {
  const signature = JSON.stringify([data]);
  if (drawnFrom.get(container.firstChild ?? container) === signature) return;
  const root = el("div", "nw-root", draw(data));
  keepingPlace(container, () => fill(container, root));
  drawnFrom.set(root, signature);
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
