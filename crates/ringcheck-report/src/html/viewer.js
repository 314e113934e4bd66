// Steps through the executions of a report. Text from a model is only ever set as `textContent`.

/**
 * @typedef {object} Frame
 * @property {string[]} states
 * @property {number[]} privileged
 * @property {[number, string][]} moves
 * @property {string} remark
 *
 * @typedef {object} Execution
 * @property {Frame[]} frames
 * @property {number | null} loop_start
 *
 * @typedef {(action: string) => void} Control
 */

const RADIUS = 138;
const PLAY_MILLISECONDS = 600;
/** A long diagram holds about this many cells at a time, around the current step. */
const MOST_CELLS = 20000;
/** @type {Record<string, string | undefined>} */
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };

/**
 * @param {Element} parent
 * @param {string} selector
 */
function part(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * Adds a child in its parent's namespace, HTML or SVG.
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {string | number} text
 */
function add(parent, name, attributes = {}, text = "") {
  const child = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) {
    child.setAttribute(key, String(value));
  }
  child.textContent = String(text);
  return parent.appendChild(child);
}

/**
 * The CSS classes of each process.
 * @param {Frame} frame
 */
function roles(frame) {
  const classes = frame.states.map(() => "");
  for (const process of frame.privileged) classes[process] = "privileged";
  for (const [process] of frame.moves) classes[process] += " mover";
  return classes;
}

/**
 * @param {Element} svg
 * @param {Execution} execution
 * @param {number} step
 * @param {number} longest The length of the longest state.
 */
function drawRing(svg, { frames }, step, longest) {
  const frame = frames[step];
  const n = frame.states.length;
  const size = Math.max(1.5, Math.min(34, 0.88 * RADIUS * Math.sin(Math.PI / n)));
  const font = Math.min(18, (2.9 * size) / Math.max(longest, 2));
  const named = Math.ceil(n / 24);
  svg.replaceChildren();
  add(svg, "circle", { class: "track", r: RADIUS });
  roles(frame).forEach((role, process) => {
    const angle = (2 * Math.PI * process) / n;
    /** @param {number} radius */
    const at = (radius) => ({ x: radius * Math.sin(angle), y: -radius * Math.cos(angle) });
    const { x, y } = at(RADIUS);
    const node = add(svg, "g");
    add(node, "title", {}, `p${process}: ${frame.states[process]}`);
    add(node, "circle", { class: role, cx: x, cy: y, r: size });
    if (font >= 6) add(node, "text", { x, y, "font-size": font }, frame.states[process]);
    if (process % named === 0) {
      add(
        node,
        "text",
        { class: "name", "font-size": 12, ...at(RADIUS + size + 15) },
        `p${process}`,
      );
    }
  });
  add(svg, "text", { y: -10, "font-size": 20 }, `step ${step}`);
  add(
    svg,
    "text",
    { class: "name", y: 15, "font-size": 12 },
    `${frame.privileged.length} privileged`,
  );
}

/**
 * What is to be said of a configuration, apart from its move.
 * @param {Execution} execution
 * @param {number} step
 */
function remarks({ frames, loop_start }, step) {
  const words = [frames[step].remark];
  if (step === loop_start) words.push("the loop starts");
  if (loop_start !== null && step === frames.length - 1)
    words.push(`the same as step ${loop_start}`);
  return words.filter(Boolean).join(", ");
}

/**
 * @param {Execution} execution
 * @param {number} step
 */
function caption(execution, step) {
  const [frame, next] = execution.frames.slice(step, step + 2);
  const moves = frame.moves.slice(0, 4).map(([process, rule]) => {
    const [before, after] = [frame.states[process], next.states[process]];
    const change = before === after ? "nothing changes" : `${before} → ${after}`;
    return `p${process} moves by rule ${rule}: ${change}`;
  });
  if (frame.moves.length > moves.length)
    moves.push(`${frame.moves.length - moves.length} more move`);
  const remark = remarks(execution, step);
  return [moves.join("; ") || "The end", remark && `(${remark})`].join(" ");
}

/**
 * Draws the steps from `first` up to `end`, and returns their rows.
 * @param {Element} diagram
 * @param {Execution} execution
 * @param {number} first
 * @param {number} end
 * @param {(step: number) => void} choose
 */
function drawDiagram(diagram, execution, first, end, choose) {
  const { frames, loop_start } = execution;
  diagram.replaceChildren();
  const table = add(diagram, "table");
  const header = add(add(table, "thead"), "tr");
  for (const title of ["step", ...frames[0].states.map((_, process) => `p${process}`)]) {
    add(header, "th", {}, title);
  }
  add(header, "th", { class: "words", colspan: 2 }, frames.length > 1 ? "move" : "");
  const body = add(table, "tbody");
  /**
   * @param {string} text
   * @param {number} step
   */
  const link = (text, step) => {
    const cell = add(
      add(body, "tr"),
      "td",
      { class: "words faint", colspan: frames[0].states.length + 3 },
      text,
    );
    cell.addEventListener("click", () => choose(step));
  };
  if (first > 0) link("earlier steps…", first - 1);
  const rows = frames.slice(first, end).map((frame, offset) => {
    const step = first + offset;
    const row = add(body, "tr", {
      class: loop_start !== null && step >= loop_start ? "looped" : "",
    });
    row.addEventListener("click", () => choose(step));
    add(row, "th", {}, step);
    for (const [process, role] of roles(frame).entries()) {
      add(row, "td", { class: role }, frame.states[process]);
    }
    add(row, "td", { class: "words" }, frame.moves.map((move) => move.join(":")).join("+"));
    add(row, "td", { class: "words faint" }, remarks(execution, step));
    return row;
  });
  if (end < frames.length) link("later steps…", end);
  return /** @type {HTMLElement[]} */ (rows);
}

/**
 * Brings a viewer to life.
 * @param {HTMLElement} viewer
 * @returns {Control}
 */
function start(viewer) {
  /** @type {Execution} */
  const execution = JSON.parse(viewer.dataset.execution ?? "");
  const { frames, loop_start } = execution;
  const [n, last] = [frames[0].states.length, frames.length - 1];
  const longest = frames
    .flatMap((frame) => frame.states)
    .reduce((most, state) => Math.max(most, state.length), 1);
  const diagram = part(viewer, ".diagram");
  const pageSize = Math.max(20, Math.floor(MOST_CELLS / n));
  /** @param {string} action */
  const button = (action) => part(viewer, `[data-go=${action}]`);
  /** @type {HTMLElement[]} */
  let rows = [];
  let [step, first, timer] = [0, -1, 0];

  /** The end of a loop is its start again, so the step after it is the loop's second. */
  const following = () => (step < last ? step + 1 : loop_start === null ? last : loop_start + 1);

  /** @param {number} chosen */
  function show(chosen) {
    rows[step - first]?.classList.remove("current");
    step = chosen;
    if (first !== step - (step % pageSize)) {
      first = step - (step % pageSize);
      rows = drawDiagram(diagram, execution, first, first + pageSize, show);
    }
    const row = rows[step - first];
    row.classList.add("current");
    // Scrolls the diagram alone, never the page, and keeps the next row and the mover in sight.
    const least = row.offsetTop + 3 * row.offsetHeight - diagram.clientHeight;
    diagram.scrollTop = Math.min(
      Math.max(diagram.scrollTop, least),
      row.offsetTop - 2 * row.offsetHeight,
    );
    const mover = part(row, ".mover") ?? row;
    const leftmost = mover.offsetLeft + 3 * mover.offsetWidth - diagram.clientWidth;
    diagram.scrollLeft = Math.min(
      Math.max(diagram.scrollLeft, leftmost),
      mover.offsetLeft - 3 * mover.offsetWidth,
    );
    drawRing(part(viewer, ".ring"), execution, step, longest);
    part(viewer, ".caption").textContent = caption(execution, step);
    const idle = {
      first: step === 0,
      back: step === 0,
      next: following() === step,
      last: step === last,
    };
    for (const [action, disabled] of Object.entries(idle)) {
      button(action).ariaDisabled = String(disabled);
    }
  }

  /** @param {boolean} playing */
  function play(playing) {
    clearInterval(timer);
    const tick = () => {
      show(following());
      if (following() === step) play(false);
    };
    timer = playing ? setInterval(tick, PLAY_MILLISECONDS) : 0;
    button("play").textContent = playing ? "Pause" : "Play";
  }

  /** @type {Control} */
  function control(action) {
    play(action === "play" && timer === 0);
    /** @type {Record<string, number>} */
    const targets = { first: 0, back: Math.max(step - 1, 0), next: following(), last };
    const replays = timer !== 0 && following() === step;
    show(targets[action] ?? (replays ? 0 : step));
  }

  for (const action of ["first", "back", "play", "next", "last"]) {
    button(action).addEventListener("click", () => control(action));
  }
  part(viewer, ".controls").style.display = last === 0 ? "none" : "";
  diagram.classList.toggle("dense", n > 8);
  show(0);
  return control;
}

/** @type {NodeListOf<HTMLElement>} */
const viewers = document.querySelectorAll(".viewer");
const controls = new Map([...viewers].map((viewer) => [viewer, start(viewer)]));

/** The viewer that the keys steer: the one with the focus if it is in sight, or the most visible. */
function steered() {
  /** @param {Element} viewer */
  const visible = (viewer) => {
    const { top, bottom } = viewer.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const inSight = [...viewers].filter((viewer) => visible(viewer) > 0);
  inSight.sort((a, b) => visible(b) - visible(a));
  return inSight.find((viewer) => viewer.contains(document.activeElement)) ?? inSight[0];
}

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key];
  const viewer = steered();
  if (!action || !viewer || event.altKey || event.ctrlKey || event.metaKey) return;
  // Home and End scroll the page as usual, unless a viewer has the focus.
  if (!event.key.startsWith("Arrow") && !viewer.contains(document.activeElement)) return;
  event.preventDefault();
  controls.get(viewer)?.(action);
});
