// Printing, and the drawings as files.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DEADLOCK, LIVELOCK, LONG, loopOf, MATRIX, RANGE, WIDE } from "./commands.js";
import {
  clashes,
  download,
  open,
  openDrawing,
  page,
  print,
  printedPixels,
  read,
  texts,
} from "./support.js";

/** The words of each printed row of a diagram: its step, and then its states. */
function rows(printed) {
  const found = printed
    .slice(printed.indexOf("next move"))
    .matchAll(/^\s*(\d+) +(?:\w+ at \d+ +)?((?:[\d.]+\*? +){2,}[\d.]+\*?)/gm);
  return [...found].map(([, step, states]) => [Number(step), states.split(/ +/)]);
}

test("a print has every step, and the marks of privilege as stars and in colour", async () => {
  const trace = loopOf(await open(LIVELOCK));
  const privileged = await page.locator(".diagram .privileged").count();
  const printed = await print();
  const states = rows(printed).flatMap(([, states]) => states);
  assert.deepEqual(
    states.map((state) => state.replace("*", "")),
    trace.configurations.flat().map((values) => values.join(".")),
  );
  assert.equal(states.filter((state) => state.endsWith("*")).length, privileged);
  // The circles of the ring alone have some 400.
  assert.ok(printedPixels("ffdf8e") > 2000);
  assert.match(printed, /model kakugawa-yamashita/);
});

test("a print of a wide ring has every process at every step", async () => {
  const trace = loopOf(await open(WIDE));
  const printed = trace.configurations.map(() => []);
  for (const [step, states] of rows(await print())) {
    printed[step].push(...states.map((state) => [Number.parseInt(state, 10)]));
  }
  assert.deepEqual(printed, trace.configurations);
});

test("a print has the last column of a range, and the members of the quorums", async () => {
  await open(RANGE);
  await page.evaluate(() =>
    document.querySelectorAll("section ~ *").forEach((it) => void it.remove()),
  );
  assert.match(await print(), /^ *9 +19,683 .* [\d.]+ s$/m);
  await open(MATRIX);
  await page.evaluate(() =>
    document
      .querySelector("main")
      .replaceChildren(...document.querySelectorAll("main style, .matrix")),
  );
  await print();
  assert.ok(printedPixels("1f5fd1") > 13 * 4 * 10);
});

test("the download is the file of --svg, and no label in it is cut or covered", async () => {
  for (const [command, name] of [
    [LIVELOCK, "livelock.svg"],
    [LONG, "long.svg"],
    [DEADLOCK, "chart.svg"],
  ]) {
    await open(command);
    assert.equal(await download(), read(name).trim());
    assert.doesNotMatch(read(name), /var\(|<style|<script/);
    await openDrawing(name);
    assert.deepEqual(await clashes("svg"), [], name);
  }
  await openDrawing("long.svg");
  assert.match((await texts("text")).join("\n"), /step 0, turned .*The loop is 7 rounds/s);
});
