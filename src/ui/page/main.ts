import type { Review } from "../../reports/review/model.ts";
import { focusOn } from "../dom.ts";
import type { Reader } from "../review/reader.ts";
import { ReviewScreen } from "../review/review.ts";

/** Gives each step in the reading pane an entry in the browser's history, so that Back stays in the review. */
function followHistory(reader: Reader): void {
  let depth = 0;
  let isGoingBack = false;
  function catchUp(): void {
    if (isGoingBack) return;
    // Otherwise a step back would also scroll the review to where it was then.
    history.scrollRestoration = "manual";
    while (depth < reader.trail.length) history.pushState(++depth, "");
    isGoingBack = depth > reader.trail.length;
    if (isGoingBack) history.go(reader.trail.length - depth);
  }
  reader.onMove = catchUp;
  window.addEventListener("popstate", ({ state }) => {
    depth = Number(state);
    if (isGoingBack) isGoingBack = false;
    else reader.backTo(depth);
    catchUp();
  });
  // A reload keeps the entry, but not the pane.
  history.replaceState(0, "");
}

const container = document.querySelector("main");
const data = document.querySelector("#review");
if (container && data) {
  const screen = new ReviewScreen(container);
  screen.show(JSON.parse(data.textContent) as Review);
  followHistory(screen.reader);
  focusOn(container);
}
