/** A string is always text, never markup. What is false or missing is left out. */
export type Child = Node | string | false | undefined | readonly Child[];

/** Class names, or attributes. One that is false or missing is left out. */
export type Attributes = string | Readonly<Record<string, string | number | boolean | undefined>>;

function append(parent: Element, children: readonly Child[]): void {
  for (const child of children) {
    if (Array.isArray(child)) append(parent, child as readonly Child[]);
    else if (child) parent.append(child as Node | string);
  }
}

function build<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  const all = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  append(element, children);
  return element;
}

export const el = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => build(document.createElement(tag), attributes, children);

export const svg = <Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = "",
  ...children: Child[]
): SVGElementTagNameMap[Tag] =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces what an element holds. */
export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren();
  append(parent, children);
}

export function button(
  label: Child,
  act: () => void,
  attributes: Attributes = "nw-button",
): HTMLButtonElement {
  const made = el("button", attributes, label);
  made.type = "button";
  made.addEventListener("click", act);
  return made;
}

/** A button that a screen reader knows by `name`, since its label is a sign or says too little. */
export const namedButton = (name: string, label: Child, act: () => void, classes = "nw-button") =>
  button(label, act, { class: classes, "aria-label": name });

/** Text that acts, by mouse or keyboard. Unlike a button, it wraps with the line that it is in. */
export function link(label: Child, act: () => void, classes = "nw-link"): HTMLElement {
  const made = el("span", { class: classes, role: "link", tabindex: 0 }, label);
  made.addEventListener("click", (event) => {
    // Inside a <summary>, the click would also fold it.
    event.preventDefault();
    act();
  });
  made.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") act();
  });
  return made;
}

/** The folds that the reader has opened or closed, by key. It outlives each drawing. */
export type Folds = Map<string, boolean>;

/** A fold whose content is made when it is first open. */
export function fold(
  folds: Folds,
  key: string,
  summary: Child,
  content: () => Child,
  atFirst = false,
): HTMLElement {
  const open = folds.get(key) ?? atFirst;
  const made = el(
    "details",
    { class: "nw-fold nw-item", open },
    el("summary", "", summary),
    open && content(),
  );
  if (!open) made.addEventListener("toggle", () => append(made, [content()]), { once: true });
  made.addEventListener("toggle", () => folds.set(key, made.open));
  return made;
}

/** Gives the keyboard to any element, without scrolling. */
export function focusOn(element: HTMLElement | undefined): void {
  if (element && element.tabIndex < 0) element.tabIndex = -1;
  element?.focus({ preventScroll: true });
}

/** The window that shows an element now. In Obsidian that may be a pop-out. */
export const windowOf = (element: Element): typeof window => element.ownerDocument.defaultView ?? window;

/** For each "Show more" button: the items before it, and what it does. */
const lists = new WeakMap<Element, { shown: HTMLElement[]; showRest: () => void }>();

/** The first few items, and a button for the rest. */
export function firstOf<Item>(
  items: readonly Item[],
  most: number,
  draw: (item: Item) => HTMLElement,
): HTMLElement[] {
  if (items.length <= most + 1) return items.map((item) => draw(item));
  const shown = items.slice(0, most).map((item) => draw(item));
  function showRest(): HTMLElement | undefined {
    const rest = firstOf(items.slice(most), most * 10, draw);
    for (const item of shown) item.toggleAttribute("data-rest-shown");
    more.replaceWith(...rest);
    return rest[0];
  }
  const more = button(`Show ${items.length - most} more`, () => focusOn(showRest()), "nw-button nw-more");
  lists.set(more, { shown, showRest });
  return [...shown, more];
}

/** Shows the rest of each list in which an item passes a test. */
export function showRestWhere(container: Element, test: (item: HTMLElement) => boolean): void {
  const passing = Array.from(container.querySelectorAll(".nw-more"))
    .flatMap((more) => lists.get(more) ?? [])
    .filter(({ shown }) => shown.some(test));
  for (const { showRest } of passing) showRest();
  if (passing.length > 0) showRestWhere(container, test);
}
