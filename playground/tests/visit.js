// Opens the playground in Chromium. A visit fails at anything on the console, and at any request.
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {after} from "node:test";
import {pathToFileURL} from "node:url";
import {deflateSync} from "node:zlib";
import {chromium} from "playwright-core";

export const ADDRESS = pathToFileURL(process.env.PLAYGROUND).href;
export const SCREENS = {
  laptop: {width: 1440, height: 810},
  projector: {width: 1024, height: 768},
  phone: {width: 375, height: 700},
};

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** The fragment of a link, made as docs/playground.md says. */
export function linkTo(files, more = {}) {
  const list = Object.entries(typeof files === "string" ? {"model.orms": files} : files);
  const work = {version: 1, title: "A test", files: list.map(([name, text]) => ({name, text})), ...more};
  return `#v1=${deflateSync(JSON.stringify(work)).toString("base64url")}`;
}

/** What a user can do and see. `page` is the browser's tab, and `ui` the frame that has the playground. */
class User {
  constructor(page, ui = page) {
    this.page = page;
    this.ui = ui;
    this.report = ui.frameLocator(".view:not([hidden]) iframe");
  }

  /** Waits until the element has the text, which may be a pattern. */
  async sees(selector, text, where = this.ui) {
    await where
      .locator(selector, {hasText: text})
      .first()
      .waitFor()
      .catch(async () =>
        assert.fail(`${selector} lacks ${text}: ${await where.locator(selector).allTextContents()}`),
      );
  }

  async reads(text, selector = "main") {
    await this.sees(selector, text, this.report);
  }

  async clicks(name, role = "button") {
    await this.ui.getByRole(role, {name, exact: true}).first().click();
  }

  async chooses(menu, item) {
    await this.clicks(menu);
    await this.clicks(item, "menuitem");
  }

  async presses(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Replaces the text in the editor, as by pasting. */
  async writes(text) {
    await this.ui.locator(".cm-content").focus();
    await this.presses("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async runs(text) {
    await this.writes(text);
    await this.clicks("Run");
  }

  async source() {
    return (await this.ui.locator(".cm-line").allTextContents()).join("\n");
  }

  async downloads(menu, item) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.chooses(menu, item)]);
    const bytes = readFileSync(await file.path());
    return {name: file.suggestedFilename(), bytes, text: bytes.toString()};
  }

  /** Drops a file on the editor. */
  async drops(name, contents) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      },
      [name, [...Buffer.from(contents)]],
    );
    await this.page.dispatchEvent(".cm-content", "drop", {dataTransfer});
  }
}

/** `use` gets a user, and a function that opens another tab of the same browser. */
export async function visit(fragment, use, {address = ADDRESS, frame = false, prepare, ...options} = {}) {
  const context = await browser.newContext({viewport: SCREENS.laptop, reducedMotion: "reduce", ...options});
  context.setDefaultTimeout(120_000); // only a failure waits so long
  const problems = [];
  context.on("console", (message) => problems.push(message.text()));
  context.on("weberror", (error) => problems.push(error.error().stack));
  context.on("request", (request) => {
    const isOwn =
      request.url().startsWith("blob:") ||
      (request.isNavigationRequest() && /\.html(\?|$)/.test(request.url()));
    if (!isOwn) problems.push(`a request for ${request.url()}`);
  });
  await prepare?.(context);
  const open = async (fragment) => {
    const page = await context.newPage();
    await page.goto(address + fragment);
    return new User(page, frame ? page.frameLocator("iframe") : page);
  };
  try {
    await use(await open(fragment), open);
  } catch (error) {
    throw problems.length ? new Error(problems.join("\n"), {cause: error}) : error;
  } finally {
    await context.close();
  }
  assert.deepEqual(problems, []);
}
