// Every pane fits three screens and passes axe-core, in light and in dark; and a keyboard is enough.
// With SCREENSHOTS set to a folder, this leaves pictures there.
import assert from "node:assert/strict";
import {join} from "node:path";
import {test} from "node:test";
import axe from "axe-core";
import {SCREENS, visit} from "./visit.js";

const shots = process.env.SCREENSHOTS;

/** @param where a page or a frame */
async function checkAccess(where, what) {
  if (!(await where.evaluate(() => "axe" in window))) await where.evaluate(axe.source);
  const {violations} = await where.evaluate(() => axe.run({iframes: false, resultTypes: ["violations"]}));
  const found = violations.flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html}`));
  assert.deepEqual(found, [], `${what}: ${found.join("\n")}`);
}

/** No script can run in a report's frame, so axe gets a copy in a tab of its own. */
async function checkFrame({page}, name) {
  const frame = page.locator(".view:not([hidden]) iframe");
  if (name === "play") return checkAccess(await (await frame.elementHandle()).contentFrame(), name);
  const copy = await page.context().newPage();
  await copy.setContent(await frame.getAttribute("srcdoc"));
  await checkAccess(copy, name);
  await copy.close();
}

/** `pane` is the one that a phone is to show. */
async function look({page}, name, pane) {
  for (const [screen, size] of Object.entries(SCREENS).reverse()) {
    await page.setViewportSize(size);
    if (screen === "phone") await page.locator("#panes").getByText(pane).dispatchEvent("click");
    const spill = await page.evaluate(() => {
      const {scrollWidth, scrollHeight} = document.documentElement;
      return [scrollWidth - innerWidth, scrollHeight - innerHeight];
    });
    assert.deepEqual(spill, [0, 0], `${name} does not fit a ${screen}`);
    for (const theme of ["dark", "light"]) {
      const isChecked = `${screen} ${theme}` === "laptop light" || `${screen} ${theme}` === "phone dark";
      if (!isChecked && !shots) continue;
      await page.emulateMedia({colorScheme: theme});
      await page.locator(`html[data-theme=${theme}]`).waitFor();
      if (shots) await page.screenshot({path: join(shots, `${name}-${screen}-${theme}.png`)});
      if (isChecked) await checkAccess(page, `${name} on a ${screen}, ${theme}`);
    }
  }
}

test("every pane fits and is accessible", () =>
  visit("", async (user) => {
    const goes = (fragment) => user.page.evaluate((fragment) => (location.hash = fragment), fragment);
    await user.reads("2 steps");
    await look(user, "tutorial", "Learn");

    await user.clicks("Examples");
    await goes("#example=princes_pub");
    await user.reads("6 steps");
    await user.sees("#params", "target");
    await look(user, "examples", "Learn");
    await user.clicks("Examples");
    await look(user, "editor", "Model");
    await user.clicks("Options");
    await user.ui.getByLabel("Show the working").check();
    await user.reads(/min/, "math");
    await look(user, "working", "Results");
    await checkFrame(user, "working");
    await user.clicks("Play", "tab");
    await user.reads("pour", "#moves");
    await look(user, "play", "Results");
    await checkFrame(user, "play");
    await user.clicks("Graph", "tab");
    await user.sees(".sheet", "mug");
    await look(user, "graph", "Results");

    await goes("#example=exercises/knapsack/starter");
    await user.sees("#title", "Exercise");
    await user.clicks("Marks", "tab");
    await user.sees(".marks h2", "of 10");
    await goes("#manual=playground");
    await user.sees(".manual h2", "playground");
    await look(user, "manual", "Learn");
    await user.clicks("Manual");
    await look(user, "marks", "Results");

    await user.clicks("Answer", "tab");
    await user.runs("model Stairs {\n  state step = 0\n  decision climb { next stpe = step + 1 }\n}\n");
    await user.sees("#problems", "mistake");
    await user.sees(".message", "stpe");
    await user.clicks("My work");
    await look(user, "mistake", "Results");
    await user.clicks("Share");
    await user.sees("dialog", "Share this work");
    await look(user, "share", "Learn");
  }));

test("a keyboard is enough, and the editor does not trap it", () =>
  visit("", async (user) => {
    const focused = () =>
      user.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    const tabsTo = async (name, key = "Tab") => {
      for (let presses = 0; (await focused()) !== name; presses++) {
        assert.ok(presses < 40, `${key} does not reach ${name}`);
        await user.presses(key);
      }
    };
    await user.reads("2 steps");
    await tabsTo("The text of stamps.orms");
    await user.presses("Control+End");
    await user.page.keyboard.type("print 6 * 7");
    await user.presses("Control+Enter");
    await user.reads("42");
    await tabsTo("Answer");
    await user.presses("ArrowRight", "ArrowRight", "Enter");
    await user.sees(".sheet", "owed");
    await tabsTo("File", "Shift+Tab");
    await user.presses("Enter", "ArrowDown", "ArrowUp", "Enter");
    await user.page.keyboard.type("second\n");
    await user.sees("#file-tabs", "second.orms");
    await tabsTo("Dark colours", "Shift+Tab");
    await user.presses("Space");
    await user.clicks("stamps.orms", "tab");
    await user.clicks("Answer", "tab");
    await user.sees("#status", /^Done · [\d.]+ s$/);
    const ink = await user.report.locator("main").evaluate((main) => getComputedStyle(main).color);
    assert.ok(parseInt(ink.slice("rgb(".length)) > 200, `the report's ink is ${ink}, on dark paper`);
  }));
