// Pages pass axe-core's checks of accessibility, in light and dark, and work in Firefox.
import assert from "node:assert/strict";
import {after, describe, test} from "node:test";
import {pathToFileURL} from "node:url";
import puppeteer from "puppeteer-core";
import {closeBrowser, example, hasEngine, makePage, visit} from "./visit.js";

/** One of each kind of page and picture. */
const KINDS = [
  "sequential/princes_pub",
  "sequential/gee_park",
  "sequential/knapsack",
  "games/domineering",
  "games/pig",
  "games/kuhn",
  "matrix/exam",
  "matrix/chicken",
];

describe("access", {concurrency: 2}, () => {
  after(closeBrowser);

  for (const name of KINDS)
    test(`${name} passes axe-core`, async () => {
      await visit(await makePage(example(name), "--positions", "500"), async (reader) => {
        await reader.types("1vh");
        await reader.passesAxe();
      });
    });

  // Playwright needs a Firefox of its own, so Puppeteer drives the system's.
  test("pages are played in Firefox", async (t) => {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX,
      timeout: 120_000,
    });
    t.after(() => browser.close());
    const page = await browser.newPage(),
      problems = [];
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    const open = async (...words) => page.goto(pathToFileURL((await makePage(...words)).path).href);
    for (const name of KINDS) {
      await open(example(name), "--positions", "500");
      await page.waitForSelector("main svg");
    }
    for (const flags of hasEngine ? [[], ["--live"]] : [[]]) {
      await open(example("games/kayles"), ...flags);
      for (const pin of [7, 8]) await (await page.waitForSelector(`[data-slot="2.1:${pin}"]`)).click();
      assert.match(
        await page.$eval("#history", (list) => list.textContent),
        /^knock down pins 7 and 8 of 11, in part 2/,
      );
    }
    assert.deepEqual(problems, []);
  });
});
