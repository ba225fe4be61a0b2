// The editor's help, and the work's files.
import assert from "node:assert/strict";
import {test} from "node:test";
import {unzipSync} from "fflate";
import {linkTo, visit} from "./visit.js";

test("the editor colours, checks, completes, explains, finds and tidies", () =>
  visit(
    linkTo({"main.orms": "", "my lib.orms": "param rate = 2\n# Twice as much.\ndef doubled(x) = rate * x\n"}),
    async (user) => {
      const {keyboard} = user.page;
      await user.writes('import "my lib.orms"\nprint "😀", dubled(4)');
      await user.sees(".cm-content .keyword", "print");
      await user.sees(".cm-lintRange-error", /^dubled$/);
      await user.clicks("1 mistake");
      await user.sees(".cm-panel-lint", /did you mean doubled/);
      await user.presses("Escape");

      await user.writes('import "my lib.orms"\nprint   1+');
      await keyboard.type("dou");
      await user.sees(".cm-tooltip-autocomplete", "doubled");
      await user.ui.locator(".cm-completionLabel", {hasText: "doubled"}).click();
      await keyboard.type("(4)");
      await user.presses("Control+Shift+F");
      await user.sees(".cm-line", /^print 1 \+ doubled\(4\)$/);
      await user.presses("Control+Enter");
      await user.reads("= 9");
      await user.ui.locator("#params").getByLabel("rate").fill("10");
      await user.presses("Enter");
      await user.reads("= 41");

      const line = await user.ui.locator(".cm-line .number", {hasText: "4"}).boundingBox();
      await user.page.mouse.move(line.x - 30, line.y + line.height / 2);
      await user.sees(".cm-tooltip-hover", "Twice as much.");
      await user.page.mouse.click(line.x - 30, line.y + line.height / 2);
      await user.presses("F1");
      await user.sees("dialog", "doubled(x)");
      await user.presses("Escape");
      await user.ui.locator(".cm-focused").waitFor();
      await user.presses("F12");
      await user.sees("#file-tabs [aria-selected=true]", "my lib.orms");
      await keyboard.type("re");
      await user.sees(".cm-content", "def redoubled");
      await user.clicks("main.orms", "tab");
      await user.sees(".cm-lintRange-error", "doubled");

      await user.writes("");
      await keyboard.type("model A {\nstate n = 0");
      assert.equal(await user.source(), "model A {\n  state n = 0\n}");
      await user.writes("import heaps\nprint Nim");
      await user.presses("F12");
      await user.sees("dialog mark", "Nim");
    },
  ));

test("files are dropped, made, renamed, downloaded and deleted", () =>
  visit(linkTo('print read("prices.csv")'), async (user) => {
    await user.sees(".message.error", /prices.csv[^]*drop the file on this page/);
    await user.drops("prices.csv", Buffer.from("item;price\r\ncaf\xe9;2,5\r\ntea;1,5\r\n", "latin1"));
    await user.sees("#file-remark", "Run solves model.orms");
    await user.clicks("Run");
    await user.reads(/café.*5\/2/);

    await user.drops("prices.csv", Buffer.from("\ufeff1,-1\n-1,1\n", "utf16le"));
    await user.clicks("Keep both");
    await user.clicks("Solve it as a game");
    await user.reads("value 0", "h2"); // matching pennies
    await user.drops("book.xlsx", "PK\x03\x04\0\0");
    await user.sees("#notice", "Save a workbook as CSV");
    await user.clicks("Dismiss");

    await user.chooses("File", "New file");
    await user.ui.getByLabel("Name", {exact: true}).fill("model");
    await user.presses("Enter");
    await user.sees("dialog", "already a file called model.orms");
    await user.ui.getByLabel("Name", {exact: true}).fill("extra");
    await user.presses("Enter");
    await user.sees("#file-tabs [aria-selected=true]", "extra.orms");
    await user.writes("print 1");
    await user.chooses("File", "Rename this file");
    await user.page.keyboard.type("other\n");
    await user.sees("#file-tabs", "other.orms");
    const {name, text} = await user.downloads("File", "Download this file");
    assert.deepEqual([name, text], ["other.orms", "print 1"]);
    await user.chooses("File", "Delete this file");
    await user.clicks("Delete");
    await user.sees("#file-tabs [aria-selected=true]", "model.orms");
    const zip = unzipSync((await user.downloads("File", "Download all, as a zip")).bytes);
    assert.deepEqual(Object.keys(zip), ["model.orms", "prices.csv", "prices-2.csv"]);
    assert.equal(Buffer.from(zip["prices-2.csv"]).toString(), "1,-1\n-1,1\n");
  }));

test("a model's text stays text in every pane", () => {
  const markup = "<img src=x onerror=alert(1)></script><b id=bold>";
  const model = `# ${markup}
model M {
  param label = "${markup}"
  state at = "start"
  decision go(to in [label]) { next at = to }
  terminal at != "start"
  minimize steps
}
solve M
print error("${markup}")
test "${markup}" { assert false; hint "${markup}" }`;
  return visit(linkTo({"<img src=x>.orms": model}, {title: markup}), async (user) => {
    const isPlain = async () => {
      for (const frame of user.page.frames())
        assert.equal(await frame.locator("img[src=x], #bold").count(), 0);
    };
    await user.reads(markup);
    await user.sees(".message", markup);
    await user.sees("#title", markup);
    await user.ui.locator(".cm-content .declared", {hasText: /^M$/}).hover();
    await user.sees(".cm-tooltip-hover", "model M");
    await isPlain();
    await user.clicks("Play", "tab");
    await user.reads(markup, "#moves");
    await user.clicks("Graph", "tab");
    await user.sees(".sheet", "<img src=x");
    await user.clicks("Marks", "tab");
    await user.sees(".marks", `Hint: ${markup}`);
    await isPlain();
    const sandboxes = await user.ui
      .locator("iframe")
      .evaluateAll((all) => all.map((it) => it.getAttribute("sandbox")));
    assert.deepEqual(sandboxes, ["allow-same-origin", "allow-scripts"]);
  });
});
