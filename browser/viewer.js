// Following an execution on the screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LIVELOCK, LONG, loopOf, MEASURES, WIDE } from "./commands.js";
import { box, inSight, open, page, SCREEN, style, text, texts, write } from "./support.js";

test("the ring, the buttons and the whole rule are on the first screen at every step", async () => {
  const trace = loopOf(await open(LIVELOCK));
  for (const part of [".ring", ".controls", ".reading"]) {
    const { y, height } = await box(part);
    assert.ok(y + height <= SCREEN.height, part);
  }
  const steps = await page.evaluate(async (count) => {
    const all = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent);
    return Array.from({ length: count }, () => {
      const { scrollHeight, clientHeight } = document.querySelector(".reading");
      const shown = {
        fits: scrollHeight <= clientHeight,
        states: all(".ring g title"),
        rule: all(".rule:not([hidden]) pre").join(),
        lets: all(".rule:not([hidden]) th"),
      };
      document.querySelector("[data-go=next]").click();
      return shown;
    });
  }, trace.steps.length);
  steps.forEach(({ fits, states, rule, lets }, step) => {
    const [configuration, [move]] = [trace.configurations[step], trace.steps[step]];
    assert.ok(fits);
    assert.deepEqual(
      states,
      configuration.map((values, p) => `p${p}: ${values.join(".")}`),
    );
    assert.match(rule, new RegExp(`^# [^\\n]+\\nrule ${move.rule}:`));
    if (move.rule !== "A") return;
    const [left, own, right] = [4, 0, 1].map((by) => configuration[(move.process + by) % 5][0]);
    assert.deepEqual(lets, [
      "M = 2",
      `next = ${(left + 1) % 3}`,
      `gap = ${(own - left + 3) % 3}`,
      `level = ${left === own && own === right}`,
      "guard_c = false",
      "guard_d = false",
    ]);
  });
  assert.ok(steps.some(({ lets }) => lets.length === 6));
});

test("the arrow marked left points to the process before the mover", async () => {
  const trace = loopOf(await open(LIVELOCK));
  const [left, right] = [4, 1].map((by) => (trace.steps[0][0].process + by) % 5);
  const distance = async (side, process) => {
    const [a, b] = [await box(`.ring .${side}`), await box(`[data-process="${process}"] circle`)];
    return Math.hypot(
      a.x + a.width / 2 - b.x - b.width / 2,
      a.y + a.height / 2 - b.y - b.height / 2,
    );
  };
  assert.ok((await distance("left", left)) < (await distance("right", left)));
  assert.match(await text(".view"), new RegExp(`^left, p${left} label=.* right, p${right} `));
});

test("a long loop has a slider and rounds, goes round again, and survives a reload", async () => {
  const [, rounds, period] = (await open(LONG)).match(/The loop is (\d+) rounds of (\d+) steps/);
  const [last, step] = [rounds * period, 2 * period + 3];
  assert.match(await text(".viewer > p"), /^The loop is 7 rounds .* turned \d places? to the/);
  await page.locator("input[type=range]").fill(String(step));
  assert.equal(await text(".position"), `step ${step} of ${last}`);
  assert.match(await text(".place"), /^round 3 of 7: step 3, turned \d places? to the/);
  await page.waitForURL(`**#steps=${step}`);
  await page.reload();
  assert.equal(await text(".position"), `step ${step} of ${last}`);
  assert.equal(await text(".current .step"), String(step));
  await page.click("[data-go=last]");
  assert.match(await text(".caption"), /back at step 0, and goes round again/);
  await page.keyboard.press("ArrowRight");
  assert.equal(await text(".position"), `step 1 of ${last}`);
});

test("a click on a row pauses there", async () => {
  await page.clock.install();
  await open(LIVELOCK);
  await page.click("[data-go=play]");
  await page.clock.runFor(1300);
  assert.doesNotMatch(await text(".position"), /^step [01] /);
  await page.locator("tr[data-step='7']").dispatchEvent("click");
  await page.clock.runFor(5000);
  assert.match(await text(".position"), /^step 7 /);
  assert.equal(await text("[data-go=play]"), "Play");
});

test("the keys steer the viewer in sight, whichever has the focus", async () => {
  await open(MEASURES);
  assert.match(await text(".keys"), /keys ← →/);
  await page.locator("input[type=range]").first().focus();
  await page
    .locator(".viewer")
    .first()
    .evaluate((viewer) => viewer.scrollIntoView());
  await page.keyboard.press("ArrowRight");
  await page
    .locator(".viewer")
    .last()
    .evaluate((viewer) => viewer.scrollIntoView());
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  const steps = (await texts(".position")).map((words) => words.split(" ")[1]);
  assert.deepEqual(steps, ["1", "0", "2"]);
});

test("on a wide ring the step, the move and the mover stay in sight", async () => {
  const trace = loopOf(await open(WIDE));
  await page.locator(".viewer").evaluate((viewer) => viewer.scrollIntoView());
  const step = trace.steps.findLastIndex(([move]) => move.process === 46);
  for (const shown of [step, trace.steps.length - 1, 0]) {
    await page.locator("input[type=range]").fill(String(shown));
    for (const cell of [".step", ".move", ".mover"]) {
      assert.ok(await inSight(`.current ${cell}`), `${cell} at ${shown}`);
    }
    if (shown === step) assert.ok(await page.locator(".diagram").evaluate((it) => it.scrollLeft));
  }
});

test("many movers are grouped by rule, and each one's rule can be chosen", async () => {
  write(
    "many.ring",
    `model many  const K = 2  var x: 0..2
     let parity = i % 2
     let risky = 6 / x   # <img src=x onerror=alert(1)> </script>
     rule Even: parity == 0 -> x := (x + 1) % K # not Odd's comment
     rule Odd for c in 0..0: parity == 1 && (x == 0 || risky > 0) -> x := c
     daemon synchronous  legitimate false`,
  );
  await open("verify many.ring --n 8 --set K=3");
  assert.equal(
    await text(".caption"),
    "8 processes move together: Even at 0,2,4,6; Odd(0) at 1,3,5,7.",
  );
  assert.deepEqual(await texts(".rule:not([hidden]) th"), ["K = 3", "parity = 0"]);
  await page.click("[data-process='5'] circle", { force: true });
  assert.match(
    await text(".rule:not([hidden])"),
    /^rule Odd .* parity = 1 i % 2 risky = undefined 6 \/ x # <img src=x onerror=alert\(1\)> <\/script>$/,
  );
  await page.selectOption("select", "2");
  assert.match(await text(".view"), /own, p2/);
});

test("a deadlock shows the rules that are all disabled", async () => {
  await open("verify kakugawa-yamashita --n 6");
  assert.match(await text(".still .reading"), /^No guard holds.* rule A:.* rule D:/);
});

test("both colour schemes work without light-dark()", async () => {
  await open(LIVELOCK);
  assert.doesNotMatch(await page.content(), /light-dark\(/);
  const colours = async () => [
    await style("section", "backgroundColor"),
    await style("h1", "color"),
  ];
  assert.deepEqual(await colours(), ["rgb(255, 255, 255)", "rgb(27, 35, 48)"]);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.deepEqual(await colours(), ["rgb(29, 33, 40)", "rgb(228, 232, 238)"]);
  await page.emulateMedia({ media: "print" });
  assert.deepEqual(await colours(), ["rgb(255, 255, 255)", "rgb(27, 35, 48)"]);
});
