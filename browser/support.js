// Makes pages with the binary under test, and opens them in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** What a browser leaves of a laptop's screen of 1366 by 768. */
export const SCREEN = { width: 1366, height: 650 };

const root = resolve(import.meta.dirname, "..");
const binary = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/ringcheck");
const folder = mkdtempSync(join(tmpdir(), "ringcheck-pages-"));
const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
export const page = await browser.newPage({ viewport: SCREEN });

const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("console", (message) => complaints.push(message.text()));
page.on("dialog", (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
page.on(
  "request",
  (request) => /^(file|data):/.test(request.url()) || complaints.push(request.url()),
);
afterEach(() => assert.deepEqual(complaints.splice(0), []));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const read = (name) => readFileSync(join(folder, name), "utf8");
export const write = (name, content) => writeFileSync(join(folder, name), content);

/** Runs a command that is to reach a verdict, and returns what it prints. */
export function ringcheck(command) {
  const run = spawnSync(binary, command.split(" "), { cwd: folder, encoding: "utf8" });
  assert.ok([0, 1].includes(run.status), `${command}: ${run.error ?? run.stdout + run.stderr}`);
  return run.stdout;
}

const made = new Map();

/** Opens the page of `command` afresh, and returns what the command printed. */
export async function open(command) {
  if (!made.has(command)) {
    const name = `${made.size}.html`;
    made.set(command, { name, output: ringcheck(`${command} --html ${name}`) });
  }
  const { name, output } = made.get(command);
  await page.goto("about:blank");
  await page.emulateMedia({ colorScheme: "light", media: null });
  await page.goto(pathToFileURL(join(folder, name)).href);
  return output;
}

/** The visible text of the first match, with single spaces. */
export async function text(selector) {
  return (await page.locator(selector).first().innerText()).replace(/\s+/g, " ").trim();
}

export const texts = (selector) => page.locator(selector).allTextContents();
export const box = (selector) => page.locator(selector).first().boundingBox();

export function style(selector, property) {
  const computed = (element, property) => getComputedStyle(element)[property];
  return page.locator(selector).first().evaluate(computed, property);
}

/** Whether the middle of the first match is on the screen, with nothing over it. */
export function inSight(selector) {
  const uncovered = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  return page.locator(selector).first().evaluate(uncovered);
}

/** The sections whose content is wider than they are. */
export function overflowing() {
  const tooWide = (all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1);
  return page
    .locator("html, section")
    .evaluateAll(tooWide)
    .then((found) => found.length);
}

/** Prints the page as a browser does by default, without backgrounds, and returns the text. */
export async function print() {
  await page.pdf({ path: join(folder, "page.pdf"), format: "A4" });
  return execFileSync("pdftotext", ["-layout", "page.pdf", "-"], { cwd: folder, encoding: "utf8" });
}

/** How many pixels on the first sheet of the last print, at 40 to the inch, are near a colour. */
export function printedPixels(colour) {
  const image = execFileSync("pdftoppm", ["-r", "40", "-l", "1", "page.pdf"], { cwd: folder });
  const wanted = Buffer.from(colour, "hex");
  let count = 0;
  for (let at = image.indexOf("\n255\n") + 5; at < image.length; at += 3) {
    count += wanted.every((value, channel) => Math.abs(image[at + channel] - value) < 8);
  }
  return count;
}

/** The content of the file that the first download link saves. */
export async function download() {
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click(".download")]);
  assert.match(saved.suggestedFilename(), /^[\w-]+\.svg$/);
  return readFileSync(await saved.path(), "utf8");
}

/** The texts of a drawing that do not lie within it, and those that run into an earlier one. */
export function clashes(selector) {
  return page.locator(selector).evaluateAll((drawings) =>
    drawings.flatMap((drawing) => {
      const frame = drawing.getBoundingClientRect();
      const labels = [...drawing.querySelectorAll("text:not(.halo)")];
      const boxes = labels.map((label) => label.getBoundingClientRect());
      const common = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
      const meet = (a, b) => common(a, b, "left", "right") > 2 && common(a, b, "top", "bottom") > 3;
      const clash = (at, index) =>
        common(at, frame, "left", "right") < at.width - 2 ||
        common(at, frame, "top", "bottom") < at.height - 3 ||
        boxes.slice(0, index).some((other) => meet(at, other));
      return labels.filter((_, index) => clash(boxes[index], index)).map((it) => it.textContent);
    }),
  );
}

/** Opens a drawing as the document that it is. */
export async function openDrawing(name) {
  await page.goto(pathToFileURL(join(folder, name)).href);
  assert.equal(await page.locator("parsererror").count(), 0);
}
