// What the drawings share. Text from a model is only ever set as `textContent`.

/**
 * @typedef {[process: number, rule: string, reading: number]} Move
 *
 * @typedef {object} Frame
 * @property {string[]} states
 * @property {number[]} privileged
 * @property {number[]} tokens
 * @property {Move[]} moves
 * @property {string} by_rule
 * @property {string} remark
 *
 * @typedef {object} Reading
 * @property {number} statement
 * @property {string[]} values
 * @property {string | null} chance
 *
 * @typedef {object} Execution
 * @property {string[]} variables
 * @property {Frame[]} frames
 * @property {Reading[]} readings
 * @property {number | null} loop_start
 * @property {number | null} period
 * @property {string[]} turns
 */

/**
 * @param {Element} parent
 * @param {string} selector
 */
export function part(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * Adds a child in its parent's namespace, HTML or SVG.
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {string | number} text
 */
export function add(parent, name, attributes = {}, text = "") {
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
export function roles(frame) {
  const classes = frame.states.map(() => "");
  for (const process of frame.privileged) classes[process] = "privileged";
  for (const [process] of frame.moves) classes[process] += " mover";
  for (const process of frame.tokens) classes[process] += " token";
  return classes;
}
