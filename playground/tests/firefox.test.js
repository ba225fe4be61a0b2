// Playwright needs a Firefox of its own, so Puppeteer drives the system's, over WebDriver BiDi.
import assert from "node:assert/strict";
import {test} from "node:test";
import {pathToFileURL} from "node:url";
import puppeteer from "puppeteer-core";

test("it solves, recurses deeply, checks and plays in Firefox", async (t) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  const sees = (selector, text) =>
    page.waitForFunction(
      (selector, text) => {
        const element = document.querySelector(selector);
        return (element?.srcdoc ?? element?.textContent)?.includes(text);
      },
      {},
      selector,
      text,
    );

  await page.setViewport({width: 1440, height: 810});
  await page.goto(`${pathToFileURL(process.env.PLAYGROUND)}#example=hanoi`);
  await sees("iframe.report", "7 steps");
  await sees("#params", "pegs");
  if (process.env.SCREENSHOTS) await page.screenshot({path: `${process.env.SCREENSHOTS}/firefox.png`});
  await page.type(".cm-content", "def f(n) = if n == 0 then 0 else 1 + f(n - 1)\nprint 1 + f(100000)\n");
  await page.click("#run");
  await sees("iframe.report", "100001");
  await page.click("#view-tabs :nth-child(2)");
  const player = await (await page.waitForSelector("iframe.player")).contentFrame();
  await player.waitForFunction(() =>
    document.getElementById("moves")?.textContent.includes("disc 1 to peg 3"),
  );
  assert.deepEqual(problems, []);
});
