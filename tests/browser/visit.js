// Makes a page with ormsc, and opens it from its file. A visit fails at a console error or a request.
import assert from "node:assert/strict";
import {execFile} from "node:child_process";
import {existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {basename, dirname, join} from "node:path";
import {fileURLToPath, pathToFileURL} from "node:url";
import {promisify} from "node:util";
import axe from "axe-core";
import {chromium} from "playwright-core";

const SCREENS = {projector: {width: 1280, height: 720}, phone: {width: 375, height: 740}};
const folder = mkdtempSync(join(tmpdir(), "ormsc-pages-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
/** Tabs that have been used. A new one costs more than most tests do. */
const spareTabs = [];
let made = 0;

export const hasEngine = existsSync(join(dirname(process.env.ORMSC), "wasm/engine.html"));

export async function closeBrowser() {
  await browser.close();
  rmSync(folder, {recursive: true});
}

export function example(name) {
  return fileURLToPath(new URL(`../../examples/${name}.orms`, import.meta.url));
}

/** The names of all that have a page. */
export function examples() {
  return ["sequential", "uncertainty", "games", "matrix"].flatMap((topic) =>
    readdirSync(new URL(`../../examples/${topic}`, import.meta.url))
      .filter((file) => file.endsWith(".orms"))
      .map((file) => `${topic}/${basename(file, ".orms")}`),
  );
}

export function modelFile(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export async function makePage(model, ...flags) {
  const path = join(folder, `${made++}.html`);
  const {stderr} = await promisify(execFile)(process.env.ORMSC, ["page", model, ...flags, "-o", path]);
  return {path, name: basename(model, ".orms"), bytes: statSync(path).size, warnings: stderr};
}

/** Lets a test reach the page's controls, as `inside()`, and put another function in the place of `svg`. */
export function openedUp(made) {
  const page = readFileSync(made.path, "utf8");
  const hooks = "window.inside = () => controls; window.wrapSvg = (wrap) => (svg = wrap(svg));";
  writeFileSync(made.path, page.replace("\nstart();", `\n${hooks}$&`));
  return made;
}

/** What a reader can do and see. */
class Reader {
  constructor(page, name) {
    this.page = page;
    this.name = name;
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** Waits until the status line matches. */
  async sees(pattern) {
    await this.page
      .locator("#status", {hasText: pattern})
      .waitFor()
      .catch(async () => assert.match(await this.text("#status"), pattern));
  }

  /** Clicks slots by their keys; a cell is [row, column]. Parts count from 1. */
  async touches(keys, part = 1) {
    for (const key of keys) {
      const text = Array.isArray(key) ? `(${key.join(", ")})` : key;
      await this.page.locator(`[data-slot^="${part}."][data-slot$=":${text}"]`).first().click();
    }
  }

  /** The moves so far. */
  async history() {
    return this.page.$$eval("#history li", (items) =>
      items.map((item) =>
        [...item.childNodes]
          .filter(({localName}) => localName !== "small")
          .map((node) => node.textContent)
          .join("")
          .trim(),
      ),
    );
  }

  /** The state, as a screen reader is told it. */
  state() {
    return this.page.locator("#picture svg").first().getAttribute("aria-label");
  }

  /** Takes the hint at each turn, by keyboard, until play is over. */
  async followsHints(ending) {
    for (;;) {
      await this.page
        .locator("#hint:enabled")
        .or(this.page.locator("#status", {hasText: ending}))
        .waitFor();
      if (ending.test(await this.text("#status"))) return;
      await this.types(["h", "Enter"]);
    }
  }

  async chooses(move) {
    await this.page
      .locator("#moves")
      .getByText(move, {exact: typeof move === "string"})
      .first()
      .click();
  }

  /** Fixes what Math.random() gives. */
  async hasLuck(lot) {
    await this.page.evaluate(`void (Math.random = () => ${lot})`);
  }

  async types(keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async passesAxe() {
    await this.page.evaluate(axe.source);
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({colorScheme});
      const {violations} = await this.page.evaluate("axe.run({resultTypes: ['violations']})");
      assert.deepEqual(
        violations.map(({id, nodes}) => `${colorScheme}, ${id}: ${nodes[0].html}`),
        [],
      );
    }
  }

  /** Checks that the page fits each screen's width. */
  async looks() {
    for (const [screen, size] of Object.entries(SCREENS).reverse()) {
      await this.page.setViewportSize(size);
      assert.ok(
        await this.page.evaluate("document.documentElement.scrollWidth <= innerWidth"),
        `too wide for a ${screen}`,
      );
      const shots = process.env.SCREENSHOTS;
      if (shots)
        await this.page.screenshot({path: join(shots, `${this.name}-${screen}.png`), fullPage: true});
    }
  }
}

export async function visit({path, name}, read, {animated = false} = {}) {
  const page = spareTabs.pop() ?? (await browser.newPage({viewport: SCREENS.projector, offline: true}));
  await page.emulateMedia({colorScheme: "light", reducedMotion: animated ? "no-preference" : "reduce"});
  const url = pathToFileURL(path).href,
    problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => {
    if (request.url() !== url && !request.url().startsWith("blob:"))
      problems.push(`a request for ${request.url()}`);
  });
  try {
    await page.goto(url);
    assert.deepEqual(problems, []);
    await read(new Reader(page, name));
    assert.deepEqual(problems, []);
  } catch (error) {
    await page.close();
    throw error;
  }
  await page.evaluate("sessionStorage.clear(), void (Storage.prototype.setItem = () => {})");
  for (const event of ["console", "pageerror", "request"]) page.removeAllListeners(event);
  spareTabs.push(page);
}
