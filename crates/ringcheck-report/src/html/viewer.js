// Steps through one execution.

import { drawSheets, showRow } from "./diagram.js";
import { add, part } from "./parts.js";
import { drawRing } from "./ring.js";

/** @import { Execution, Move } from "./parts.js" */

const PLAY_MILLISECONDS = 600;

/**
 * What happens at `step`, in words.
 * @param {Execution} execution
 * @param {number} step
 */
function caption({ frames, loop_start }, step) {
  const { moves, by_rule, privileged } = frames[step];
  if (moves.length > 1) return `${moves.length} processes move together: ${by_rule}.`;
  if (moves.length === 1) return `p${moves[0][0]} moves by rule ${moves[0][1]}.`;
  if (loop_start !== null) return `The loop is back at step ${loop_start}, and goes round again.`;
  if (privileged.length === 0) return "No guard holds anywhere, so no process can move.";
  return step === 0 ? "This one configuration shows it." : "The execution is shown up to here.";
}

/**
 * The remark on `step`, and the round of the loop that it lies in.
 * @param {Execution} execution
 * @param {number} step
 */
function place({ frames, loop_start, period, turns }, step) {
  const words = [frames[step].remark];
  if (period !== null && loop_start !== null && step >= loop_start && step < frames.length - 1) {
    const round = Math.floor((step - loop_start) / period);
    const like = round > 0 ? `: step ${step - round * period}, ${turns[round]}` : "";
    words.push(`round ${round + 1} of ${turns.length}${like}`);
  }
  return words.filter(Boolean).join("; ");
}

/**
 * Shows the rule of a move that is made at `step`, with what it reads there.
 * @param {HTMLElement} viewer
 * @param {Execution} execution
 * @param {number} step
 * @param {Move | undefined} move
 */
function showRule(viewer, { frames, readings, variables }, step, move) {
  viewer.querySelector(".rule:not([hidden])")?.toggleAttribute("hidden", true);
  const view = part(viewer, ".view");
  view.replaceChildren();
  if (!move) return;
  const [process, , reading] = move;
  const { statement, values, chance } = readings[reading];
  const card = part(viewer, `.rule[data-statement="${statement}"]`);
  card.hidden = false;
  card.querySelectorAll(".value").forEach((cell, index) => {
    cell.textContent = values[index];
  });
  const { states } = frames[step];
  const [left, right] = [states.length - 1, 1].map((offset) => (process + offset) % states.length);
  const tossed = chance === null ? "" : `, with probability ${Number(chance)}`;
  for (const [title, state] of [
    [`left, p${left}`, states[left]],
    [`own, p${process}`, states[process]],
    [`right, p${right}`, states[right]],
    [`p${process} becomes${tossed}`, frames[step + 1].states[process]],
  ]) {
    const box = add(view, "span");
    add(box, "small", {}, title);
    const pairs = state.split(".").map((value, index) => `${variables[index]}=${value}`);
    add(box, "code", {}, pairs.join(" "));
  }
}

export class Viewer {
  step = 0;
  #timer = 0;

  /**
   * @param {HTMLElement} element
   * @param {() => void} stepped Is called whenever the reader or the timer has chosen a step.
   */
  constructor(element, stepped) {
    this.element = element;
    this.stepped = stepped;
    /** @type {Execution} */
    this.execution = JSON.parse(element.dataset.execution ?? "");
    this.last = this.execution.frames.length - 1;
    this.longest = this.execution.frames
      .flatMap((frame) => frame.states)
      .reduce((most, state) => Math.max(most, state.length), 1);
    this.slider = /** @type {HTMLInputElement} */ (part(element, "input"));
    this.movers = /** @type {HTMLSelectElement} */ (part(element, "select"));

    this.slider.addEventListener("input", () => this.#pauseAt(this.slider.valueAsNumber));
    this.movers.addEventListener("focus", () => this.#play(false));
    this.movers.addEventListener("change", () =>
      this.#pauseAt(this.step, Number(this.movers.value)),
    );
    element.addEventListener("click", ({ target }) => {
      const clicked = /** @type {Element} */ (target).closest(
        "[data-go], [data-step], [data-process]",
      );
      const { go, step, process } = /** @type {HTMLElement | null} */ (clicked)?.dataset ?? {};
      if (go) this.control(go);
      if (step) this.#pauseAt(Number(step));
      if (process) this.#pauseAt(this.step, Number(process));
    });
  }

  /**
   * @param {number} step
   * @param {number} [wanted] The mover whose rule is shown. The default is the first.
   */
  show(step, wanted) {
    const { element, execution, last } = this;
    this.step = Math.min(step, last);
    // The end of a loop is its start again, and has the same move to come.
    const origin = this.step === last ? (execution.loop_start ?? last) : this.step;
    const frame = execution.frames[origin];
    const move = frame.moves.find(([process]) => process === wanted) ?? frame.moves.at(0);
    const process = move?.[0] ?? 0;
    this.slider.valueAsNumber = this.step;
    part(element, ".position").textContent = `step ${this.step} of ${last}`;
    part(element, ".caption").textContent = caption(execution, this.step);
    part(element, ".place").textContent = place(execution, this.step);
    this.movers.replaceChildren();
    for (const [mover, rule] of frame.moves) {
      add(this.movers, "option", { value: mover }, `p${mover}: ${rule}`);
    }
    this.movers.value = String(process);
    part(element, "label").hidden = frame.moves.length < 2;
    showRule(element, execution, origin, move);
    drawRing(part(element, ".ring"), frame, process, this.longest);
    showRow(part(element, ".diagram"), execution, this.step, process);
    for (const [action, target] of Object.entries(this.#targets())) {
      part(element, `[data-go=${action}]`).ariaDisabled = String(target === this.step);
    }
  }

  /** @param {string} action That of a button. */
  control(action) {
    const targets = this.#targets();
    if (action !== "play") return this.#pauseAt(targets[action]);
    this.#play(this.#timer === 0);
    if (this.#timer !== 0 && targets.next === this.step) this.show(0);
  }

  /** @param {boolean} printing */
  prepareSheets(printing) {
    const sheets = part(this.element, ".sheets");
    if (printing) drawSheets(sheets, this.execution, this.longest);
    else sheets.replaceChildren();
  }

  /**
   * Where each button leads. After the end of a loop comes the loop's second step.
   * @returns {Record<string, number>}
   */
  #targets() {
    const { step, last, execution } = this;
    const again = execution.loop_start === null ? last : execution.loop_start + 1;
    return { first: 0, back: Math.max(step - 1, 0), next: step < last ? step + 1 : again, last };
  }

  /**
   * @param {number} step
   * @param {number} [mover]
   */
  #pauseAt(step, mover) {
    this.#play(false);
    this.show(step, mover);
    this.stepped();
  }

  /** @param {boolean} playing */
  #play(playing) {
    clearInterval(this.#timer);
    const tick = () => {
      this.show(this.#targets().next);
      this.stepped();
      if (this.#targets().next === this.step) this.#play(false);
    };
    this.#timer = playing ? setInterval(tick, PLAY_MILLISECONDS) : 0;
    part(this.element, "[data-go=play]").textContent = playing ? "Pause" : "Play";
  }
}
