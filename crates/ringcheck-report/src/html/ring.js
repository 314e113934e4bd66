// One configuration as a ring, with process 0 at the top and the others clockwise.

import { add, roles } from "./parts.js";

/** @import { Frame } from "./parts.js" */

const RADIUS = 140;

/**
 * @param {number} angle Clockwise from the top.
 * @param {number} radius
 */
function polar(angle, radius) {
  return { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) };
}

/**
 * Draws two arrows along the inside of the ring, which point to the left and right of `angle`.
 * @param {Element} svg
 * @param {number} angle
 * @param {number} radius
 */
function drawSides(svg, angle, radius) {
  for (const [side, sign] of Object.entries({ left: -1, right: 1 })) {
    /** @type {(turn: number, outwards?: number) => string} */
    const point = (turn, outwards = 0) =>
      Object.values(polar(angle + sign * turn, radius + outwards)).join(" ");
    const arc = `M${point(0.1)}A${radius} ${radius} 0 0 ${sign > 0 ? 1 : 0} ${point(0.5)}`;
    add(svg, "path", {
      class: "side",
      d: `${arc}M${point(0.42, 5)}L${point(0.5)}L${point(0.42, -5)}`,
    });
    const place = polar(angle + sign * 0.8, radius - 10);
    add(svg, "text", { class: `side ${side}`, "font-size": 14, ...place }, side);
  }
}

/**
 * @param {Element} svg
 * @param {Frame} frame
 * @param {number} chosen The process whose sides are marked.
 * @param {number} longest The length of the longest state.
 */
export function drawRing(svg, frame, chosen, longest) {
  const n = frame.states.length;
  const size = Math.max(1.5, Math.min(32, 0.88 * RADIUS * Math.sin(Math.PI / n)));
  const font = Math.min(20, (2.8 * size) / Math.max(longest, 2));
  const named = Math.ceil(n / 20);
  svg.replaceChildren();
  add(svg, "circle", { class: "track", r: RADIUS });
  roles(frame).forEach((role, process) => {
    const angle = (2 * Math.PI * process) / n;
    const { x, y } = polar(angle, RADIUS);
    const node = add(svg, "g", { class: role, "data-process": process });
    add(node, "title", {}, `p${process}: ${frame.states[process]}`);
    add(node, "circle", { cx: x, cy: y, r: size, "stroke-width": Math.min(1, size / 8) });
    if (role.includes("token")) {
      const dot = polar(angle, RADIUS - size);
      add(node, "circle", { class: "dot", cx: dot.x, cy: dot.y, r: Math.min(6, size / 2 + 1) });
    }
    if (font >= 7) add(node, "text", { x, y, "font-size": font }, frame.states[process]);
    if (process % named === 0) {
      const place = polar(angle, RADIUS + size + 16);
      add(node, "text", { class: "name", "font-size": 14, ...place }, `p${process}`);
    }
  });
  drawSides(svg, (2 * Math.PI * chosen) / n, RADIUS - size - 16);
  add(svg, "text", { class: "name", "font-size": 14 }, `${frame.privileged.length} privileged`);
}
