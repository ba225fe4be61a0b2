// Times a first visit, from the start of navigation until the first answer is painted.
// Each visit has a fresh profile, so nothing is cached.
import {readFileSync} from "node:fs";
import {pathToFileURL} from "node:url";
import {gzipSync} from "node:zlib";
import {chromium} from "playwright-core";

const VISITS = 9;
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});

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
  await page.goto(pathToFileURL(process.env.PLAYGROUND).href, {waitUntil: "commit"});
  const milliseconds = await page.evaluate(() => window.shown);
  await page.close();
  return milliseconds;
}

const times = [];
for (let visit = 0; visit < VISITS; visit++) times.push(Math.round(await firstAnswer()));
await browser.close();
times.sort((a, b) => a - b);
const page = readFileSync(process.env.PLAYGROUND);
console.log(`the page: ${page.length} bytes, and ${gzipSync(page).length} when gzipped`);
console.log(
  `first answer: median ${times[VISITS >> 1]} ms, from ${times[0]} to ${times.at(-1)}, in ${VISITS} visits`,
);
