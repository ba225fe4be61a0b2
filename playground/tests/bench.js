// Times a first visit, from the start of navigation until the first answer is painted.
// Each visit has a fresh profile, so nothing is cached. On a busy machine, processor time says more than the clock.
import {readFileSync} from "node:fs";
import {pathToFileURL} from "node:url";
import {gzipSync} from "node:zlib";
import {chromium} from "playwright-core";

const VISITS = 9;
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});

const session = await browser.newBrowserCDPSession();

/** The milliseconds that each of the browser's processes has used. */
async function processorTimes() {
  const {processInfo} = await session.send("SystemInfo.getProcessInfo");
  return new Map(processInfo.map(({id, cpuTime}) => [id, 1000 * cpuTime]));
}

async function usedSince(before) {
  return [...(await processorTimes())].reduce((sum, [id, used]) => sum + used - (before.get(id) ?? 0), 0);
}

async function firstAnswer() {
  const page = await browser.newPage();
  // A frame's `load` comes once its document is complete, and the next animation frame shows it.
  await page.addInitScript(() => {
    if (window !== top) return;
    window.shown = new Promise((resolve) =>
      document.addEventListener(
        "load",
        ({target}) =>
          target.srcdoc?.includes("2 steps") && requestAnimationFrame(() => resolve(performance.now())),
        true,
      ),
    );
  });
  // A new window has work of its own to finish, which is no part of a visit.
  let before;
  let waits = 0;
  do {
    before = await processorTimes();
    await page.waitForTimeout(500);
  } while ((await usedSince(before)) > 20 && ++waits < 20);
  await page.goto(pathToFileURL(process.env.PLAYGROUND).href, {waitUntil: "commit"});
  const clock = await page.evaluate(() => window.shown);
  const processor = await usedSince(before);
  await page.close();
  return {clock, processor};
}

const times = [];
for (let visit = 0; visit < VISITS; visit++) times.push(await firstAnswer());
await browser.close();

const page = readFileSync(process.env.PLAYGROUND);
console.log(`the page: ${page.length} bytes, and ${gzipSync(page).length} when gzipped`);
for (const [key, name] of [
  ["clock", "on the clock"],
  ["processor", "of processor time, in all threads"],
]) {
  const sorted = times.map((time) => Math.round(time[key])).sort((a, b) => a - b);
  console.log(
    `first answer: ${sorted[VISITS >> 1]} ms ${name} (median of ${VISITS}, ${sorted[0]} to ${sorted.at(-1)})`,
  );
}
