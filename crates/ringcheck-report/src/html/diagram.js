// The space-time diagram as a table: a window of it for the screen, and all of it for paper.

import { add, part, roles } from "./parts.js";

/** @import { Execution } from "./parts.js" */

/** The window holds about this many cells, in at most this many rows. */
const MOST_CELLS = 6000;
const MOST_ROWS = 250;
/** The letters that the states may take across a sheet of paper. */
const SHEET_LETTERS = 80;

/**
 * The whole numbers from `first` up to `end`.
 * @param {number} first
 * @param {number} end
 */
function range(first, end) {
  return Array.from({ length: end - first }, (_, offset) => first + offset);
}

/**
 * Draws these steps of these processes, and returns the table's body.
 * @param {Element} parent
 * @param {Execution} execution
 * @param {number[]} steps
 * @param {number[]} processes
 */
function drawTable(parent, { frames, loop_start, period }, steps, processes) {
  const table = add(parent, "table");
  const header = add(add(table, "thead"), "tr");
  add(header, "th", { class: "step" }, "step");
  add(header, "th", { class: "move" }, frames.length > 1 ? "next move" : "");
  for (const process of processes) add(header, "th", {}, `p${process}`);
  add(header, "th");
  const body = add(table, "tbody");
  for (const step of steps) {
    const [frame, classes] = [frames[step], roles(frames[step])];
    const along = step - (loop_start ?? Infinity);
    const row = add(body, "tr", { "data-step": step });
    row.classList.toggle("looped", along >= 0);
    row.classList.toggle("round", along > 0 && period !== null && along % period === 0);
    add(row, "th", { class: "step" }, step);
    add(row, "td", { class: "move", title: frame.by_rule }, frame.by_rule);
    for (const process of processes) {
      add(row, "td", { class: classes[process] }, frame.states[process]);
    }
    add(row, "td", { class: "remark" }, frame.remark);
  }
  return body;
}

/**
 * Draws every step. A wide ring takes several tables, each of which fits across a sheet.
 * @param {Element} sheets
 * @param {Execution} execution
 * @param {number} longest The length of the longest state.
 */
export function drawSheets(sheets, execution, longest) {
  const { frames } = execution;
  const n = frames[0].states.length;
  const fitting = Math.max(1, Math.floor(SHEET_LETTERS / Math.max(longest + 3, `p${n} `.length)));
  const columns = Math.ceil(n / Math.ceil(n / fitting));
  sheets.replaceChildren();
  for (let first = 0; first < n; first += columns) {
    const processes = range(first, Math.min(first + columns, n));
    drawTable(sheets, execution, range(0, frames.length), processes);
  }
}

/**
 * Marks the row of `step`, and scrolls the diagram, never the page, to it and to `process`.
 * @param {HTMLElement} diagram
 * @param {Execution} execution
 * @param {number} step
 * @param {number} process
 */
export function showRow(diagram, execution, step, process) {
  const [n, steps] = [execution.frames[0].states.length, execution.frames.length];
  const selector = `tr[data-step="${step}"]`;
  if (!diagram.querySelector(selector)) {
    const size = Math.max(20, Math.min(Math.floor(MOST_CELLS / n), MOST_ROWS));
    const first = step - (step % size);
    const end = Math.min(first + size, steps);
    diagram.replaceChildren();
    if (first > 0) add(diagram, "button", { "data-step": first - 1 }, "Earlier steps");
    drawTable(diagram, execution, range(first, end), range(0, n));
    if (end < steps) add(diagram, "button", { "data-step": end }, "Later steps");
  }
  diagram.querySelector(".current")?.classList.remove("current");
  const row = part(diagram, selector);
  row.classList.add("current");
  const frame = diagram.getBoundingClientRect();
  const cell = row.children[2 + process].getBoundingClientRect();
  const covered = part(row, ".move").getBoundingClientRect().right;
  /** @type {(least: number, most: number) => number} */
  const nearestToZero = (least, most) => Math.min(Math.max(0, least), most);
  diagram.scrollBy(
    nearestToZero(cell.right + 2 * cell.width - frame.right, cell.left - covered),
    nearestToZero(
      cell.bottom + 2 * cell.height - frame.bottom,
      cell.top - 2 * cell.height - frame.top,
    ),
  );
}
