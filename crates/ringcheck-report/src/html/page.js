// What concerns the whole page: the keys, the address, and printing.

import { part } from "./parts.js";
import { Viewer } from "./viewer.js";

/** @type {Record<string, string | undefined>} */
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };
/** Browsers ignore a page that changes its address too often. */
const ADDRESS_MILLISECONDS = 200;

let addressTimer = 0;

/** Keeps the step of each viewer in the address, for a reload or a link. */
function remember() {
  clearTimeout(addressTimer);
  const write = () => {
    history.replaceState(null, "", `#steps=${viewers.map((viewer) => viewer.step)}`);
  };
  addressTimer = setTimeout(write, ADDRESS_MILLISECONDS);
}

/** Goes to the steps in the address. After a link within the page, it puts them back there. */
function recall() {
  const steps = location.hash.match(/^#steps=([\d,]+)$/)?.[1].split(",");
  if (!steps && viewers.some((viewer) => viewer.step > 0)) return remember();
  viewers.forEach((viewer, index) => {
    viewer.show(Number(steps?.[index] ?? 0));
  });
}

/** The viewer that the keys steer: the one whose ring, or else diagram, is best in sight. */
function steered() {
  /** @param {Viewer} viewer */
  const sight = ({ element }) => {
    /** @param {Element} shown */
    const share = (shown) => {
      const { top, bottom, height } = shown.getBoundingClientRect();
      return Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0)) / height;
    };
    const most = Math.max(share(part(element, ".ring")), share(part(element, ".diagram")) / 2);
    // The focus only decides between viewers that are about equally well in sight.
    return most * (element.contains(document.activeElement) ? 1.5 : 1);
  };
  const inSight = viewers.filter((viewer) => viewer.last > 0 && sight(viewer) > 0);
  return inSight.sort((a, b) => sight(b) - sight(a)).at(0);
}

/** @type {NodeListOf<HTMLElement>} */
const elements = document.querySelectorAll(".viewer");
const viewers = [...elements].map((element) => new Viewer(element, remember));
recall();
addEventListener("hashchange", recall);

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  const viewer = steered();
  const focused = document.activeElement?.closest(".viewer");
  // Home and End scroll the page as usual, unless a viewer has the focus.
  if (!focused && !(viewer && event.key.startsWith("Arrow"))) return;
  // Else a slider that is out of sight would take the key.
  if (viewer || event.target instanceof HTMLInputElement) event.preventDefault();
  viewer?.control(action);
});

/** @type {HTMLDetailsElement[]} */
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details")].filter((details) => !details.open);
  for (const details of folded) details.open = true;
  for (const viewer of viewers) viewer.prepareSheets(true);
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
  for (const viewer of viewers) viewer.prepareSheets(false);
});
