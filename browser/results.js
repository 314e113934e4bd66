// What each kind of result shows.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DEADLOCK, LIVELOCK, MEASURES, RANGE } from "./commands.js";
import { clashes, inSight, open, overflowing, page, text, texts, write } from "./support.js";

const numbers = (words) => words.map((word) => Number(word.replaceAll(",", "")));
const sum = (counts) => counts.reduce((a, b) => a + b);

async function explains(...words) {
  const explained = await texts("#words dt");
  for (const word of words) assert.ok(explained.includes(word), word);
  assert.equal(await overflowing(), 0);
}

test("a page explains the words that it uses, and no others", async () => {
  await open(LIVELOCK);
  await explains("privileged", "legitimate", "closure", "daemon", "central daemon", "fairness");
  assert.doesNotMatch(await text("#words"), /synchronous|end component/);
});

test("each measure has its counts written out, its worst case, and an execution", async () => {
  const { histograms } = JSON.parse(await open(MEASURES));
  for (const [measure, worst] of Object.entries({ steps: 24, moves: 29, rounds: 7 })) {
    const chart = `[aria-label="Starts by ${measure}"]`;
    assert.deepEqual(numbers(await texts(`${chart} .count`)), histograms[measure]);
    assert.match(
      (await texts(`${chart} .worst`)).join(),
      new RegExp(`worst case: ${worst} ${measure}`),
    );
  }
  const remarks = await texts(".remark");
  assert.ok(remarks.includes("legitimate, after 29 moves"));
  assert.equal(remarks.filter((remark) => /round \d begins/.test(remark)).length, 7);
  await explains("round", "distributed daemon");
});

test("merged bars say so and lose nothing, and a range fits its card", async () => {
  const { histograms } = JSON.parse((await open(RANGE)).trim().split("\n").at(-1));
  const section = page.locator("section:has([aria-label='Starts by steps'])").last();
  const counts = numbers(await section.locator(".count").allTextContents());
  assert.ok(counts.length < histograms.steps.length);
  assert.deepEqual([sum(counts), counts.at(-1)], [3 ** 9, histograms.steps.at(-1)]);
  assert.match(await section.innerText(), /Bars are merged: each adds up 3 distances/);
  assert.equal(await section.locator(".counts li").count(), histograms.steps.length);
  assert.deepEqual(await clashes(".chart"), []);
  assert.equal(await overflowing(), 0);
});

test("each row of a sweep leads to its own case", async () => {
  await open("verify dijkstra-k-state --n 4,5 --set K=2..4 --daemon central,distributed");
  await page.locator(".overview tr:has(.fail) a").last().click();
  assert.equal(await text(":target"), "dijkstra-k-state, n = 5, K = 4, unfair distributed daemon");
  assert.ok(await inSight(":target"));
  await explains("central daemon", "distributed daemon");
});

test("a proof for all sizes says what it covers, and a failure shows its size", async () => {
  await open("verify dijkstra-3-state --n 3..");
  assert.match(await text(".verdicts"), /no-livelock pass for every size/);
  await explains("for every size");
  await open("verify dijkstra-k-state --n 3.. --set K=3");
  assert.ok((await texts("h2")).includes("Counterexample to no-livelock at n = 5"));
  assert.equal(await page.locator(".ring [data-process]").count(), 5);
});

test("coins have a curve, an end component, and the chance of each toss", async () => {
  await open("verify herman --n 3 --steps");
  // Three tokens become one with probability 3/4 in each step.
  assert.match(await text("section:has(polyline)"), /0\.75 after 1 step; 0\.9375 after 2 steps/);
  assert.deepEqual(await clashes(".chart"), []);
  await explains("expected steps", "token");
  write(
    "toss.ring",
    `model toss  var x: 0..2  rule Toss: x < 2 -> { 1: x := 0 | 3: x := 1 }
     token x == 0  privileges 1  daemon synchronous  legitimate any(x == 2)`,
  );
  await open("verify toss.ring --n 2");
  const section = "section:has(h2:text-is('Counterexample to no-livelock'))";
  assert.match(await text(`${section} .view`), /probability (0\.25 x=0|0\.75 x=1)$/);
  assert.equal(await page.locator(`${section} details td:first-child`).count(), 4);
  await explains("end component");
});

test("a step that breaks an assumption is shown with the assumption", async () => {
  write(
    "leak.ring",
    `model leak  var x: 0..1  rule Raise: x == 0 -> x := 1
     assume any(x == 0)  eventually any(x == 1)`,
  );
  await open("verify leak.ring --n 3");
  assert.ok((await texts(".remark")).some((remark) => remark.includes("breaks `assume`")));
  assert.equal(await text(".claims"), "assume any(x == 0) eventually any(x == 1)");
  await explains("assumption", "eventually");
});

test("a synthesized table and a repair show their rows, with their source folded away", async () => {
  await open("synthesize --n 3 --k 1 --fairness unfair");
  assert.ok(await page.locator("table mark").count());
  assert.ok(await page.locator("details pre").isHidden());
  await explains("privileged", "uniform");
  write(
    "broken.ring",
    `model broken  var x: 0..1  rule Drop: x == 1 && left.x == 1 -> x := 0
     legitimate all(x == 0)  silent`,
  );
  await open("synthesize broken.ring --n 3 --repair");
  assert.match(await text("main"), /left.x == 0 && x == 1.*no move.*x := 0/);
  assert.ok(await page.locator("details pre").isHidden());
  await explains("repair");
});

test("the symmetry argument shows a round, and defines its states", async () => {
  await open("impossibility --n 6 --states 2");
  assert.equal(await page.locator("table mark").count(), 6);
  assert.match(await text("main"), /in the state xc before its turn and yc after it/);
  assert.doesNotMatch(await text("main"), /\d privileged|R0/);
  await explains("daemon", "legitimate");
});

test("a sequence chart keeps its names in sight, and draws the cycle of waits", async () => {
  await open(DEADLOCK);
  assert.equal(await page.locator(".flight.wait").count(), 3);
  await page
    .locator(".outcome")
    .first()
    .evaluate((it) => it.scrollIntoView({ block: "end" }));
  assert.ok(await inSight(".sequence .names"));
  assert.deepEqual(await clashes(".sequence svg"), []);
  await explains("arbiter", "deadlock");
});
