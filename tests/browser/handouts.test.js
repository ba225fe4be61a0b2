// Opens the results of `run --format html` in light, in dark, on a phone and for printing.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {fileURLToPath} from "node:url";
import {after, test} from "node:test";
import {chromium} from "playwright-core";

const browser = await chromium.launch({executablePath: process.env.CHROMIUM, args: ["--disable-gpu"]});
after(() => browser.close());

async function open(file) {
  const path = fileURLToPath(new URL(`../${file}.orms`, import.meta.url));
  const page = await browser.newPage({viewport: {width: 360, height: 740}});
  await page.setContent(
    execFileSync(process.env.ORMSC, ["run", path, "--explain", "--format", "html"], {encoding: "utf8"}),
  );
  return page;
}

/** From 0 for black to 255 for white. */
async function lightness(page, selector, property) {
  const color = await page.evaluate(`getComputedStyle(document.querySelector("${selector}")).${property}`);
  const [red, green, blue] = color.match(/\d+/g).map(Number);
  return (red + green + blue) / 3;
}

test("text and drawings follow the color scheme, and print black on white", async () => {
  const page = await open("handouts/labels");
  for (const [media, colorScheme, isDark] of [
    ["screen", "light", false],
    ["screen", "dark", true],
    ["print", "dark", false],
  ]) {
    await page.emulateMedia({media, colorScheme});
    const paper = await lightness(page, ".handout", "backgroundColor");
    assert.ok(isDark ? paper < 60 : paper === 255);
    for (const ink of [await lightness(page, "td", "color"), await lightness(page, "svg text", "fill")])
      assert.ok(media === "print" ? ink < 70 : Math.abs(ink - paper) > 120, `${media}, ${colorScheme}`);
  }
});

test("what is too wide for a phone scrolls by itself", async () => {
  const page = await open("handouts/sizes");
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
});
