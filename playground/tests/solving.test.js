// Running models as a student would. The expected figures are the puzzles' known answers.
import assert from "node:assert/strict";
import {test} from "node:test";
import {linkTo, visit} from "./visit.js";

// With this effort at each state, it would take many minutes to fill the memory.
const COUNTER = `model Count {
  param effort = 2000
  state n = 0
  decision up { next n = n + 1 }
  terminal any(n + k < 0 for k in 1..effort)
  minimize steps
}
`;

test("a first visit shows an answer, and the tutorial goes on from it", () =>
  visit("", async (user) => {
    await user.reads("Stamps: 2 steps", "h2");
    await user.ui.getByLabel("Show the working").check();
    await user.reads(/min/, "math");
    await user.clicks("Next step →");
    await user.clicks("Do it here");
    await user.sees(".message.error", "owed would become -1");
    await user.clicks("oops.orms, line 5");
    await user.page.keyboard.type("!");
    assert.match(await user.source(), /next !owed/);
    await user.clicks("Next step →");
    await user.clicks("Do it here");
    await user.reads(/= 3$/, ".printed"); // 13 = 4 + 4 + 5
    await user.writes((await user.source()).replace("[1, 4, 5]", "[1, 13]"));
    await user.ui.getByRole("button", {name: "Do it here"}).nth(1).click();
    await user.reads("[stick(13)]"); // the command ran on the changed file
    await user.sees(".bar", "Ask: plan(Stamps(owed = 13))");
    await user.ui.getByLabel("Ask").fill("value(Stamps");
    await user.presses("Enter");
    await user.sees(".message span.place", /^Ask$/);

    await user.ui.getByLabel("Step of the tutorial").selectOption("6. Your turn");
    await user.clicks("matches.orms");
    await user.reads("the first player wins", "h2");
    await user.clicks("Play", "tab");
    await user.report.locator("#moves").getByRole("button", {name: /k = 2/}).click();
    const undo = user.report.getByRole("button", {name: "Undo", disabled: false});
    await undo.waitFor();
    await user.clicks("Dark colours");
    const player = await (await user.ui.locator("iframe.player").elementHandle()).contentFrame();
    await player.waitForFunction(() => getComputedStyle(document.documentElement).colorScheme === "dark");
    await undo.waitFor(); // it is still the same game
  }));

test("an example has inputs for its params, pictures, downloads, a graph and a simulation", () =>
  visit("", async (user) => {
    await user.clicks("Examples");
    await user.ui.getByLabel("Find an example").fill("hanoi fewest");
    await user.ui.locator(".examples .entry").first().click();
    await user.reads("7 steps", "h2");
    await user.report.locator("td svg").first().waitFor();
    const discs = user.ui.locator("#params").getByLabel("n", {exact: true});
    assert.equal(await discs.getAttribute("placeholder"), "3");
    await discs.fill("2 + 2");
    await discs.press("Enter");
    await user.reads("15 steps", "h2");

    assert.match(
      (await user.downloads("Download", "LaTeX")).text,
      /^\\documentclass[^]*15 steps[^]*\\end\{document\}\n$/m,
    );
    assert.match((await user.downloads("Download", "CSV, for a spreadsheet")).text, /^6,63,17,17\r?$/m);
    const handout = await user.downloads("Download", "A web page");
    assert.equal(handout.name, "hanoi.html");
    assert.match(handout.text, /^<!doctype html>[^]*15 steps[^]*<\/html>\n$/);

    await discs.fill("2");
    await user.clicks("Graph", "tab");
    await user.sees(".sheet svg", "f = 3");
    assert.equal(await user.ui.locator(".sheet text", {hasText: /^f = /}).count(), 3 ** 2);
    assert.match(
      (await user.downloads("Download", "A picture, as SVG")).text,
      /^<svg xmlns[^]*Bold moves are optimal/,
    );

    await user.clicks("Simulate", "tab");
    await user.ui.getByLabel("Runs").fill("many");
    await user.clicks("Run");
    await user.sees("#simulate .message", "Runs needs a whole number");
    await user.ui.getByLabel("Runs").fill("20");
    await user.clicks("Run");
    await user.reads(/3 steps[^]*20 runs/);
  }));

test("answers are exact, and recursion is deep or refused", () =>
  visit(
    linkTo("def f(n) = if n == 0 then 0 else 1 + f(n - 1)\nprint 2^70, f(100000)\nprint f(-1)"),
    async (user) => {
      await user.reads(`= ${2n ** 70n}`);
      await user.reads("f(100000) = 100000");
      await user.sees(".message.error", /calls|deep/);
    },
  ));

test("an endless, a greedy and a wordy model leave the page and the text alive", () =>
  visit(linkTo(`${COUNTER}print 6 * 7\nsolve Count`), async (user) => {
    await user.sees("#status", /Running… .*visits/);
    await user.reads("42");
    await user.ui.locator(".cm-content").pressSequentially("# still here\n");
    await user.clicks("Stop");
    await user.sees("#status", /Stopped.*visits/);
    await user.ui.locator("#params").getByLabel("effort").fill("1");
    await user.clicks("Options");
    await user.ui.getByLabel("Memory limit").first().fill("40");
    await user.clicks("Run");
    await user.sees(".message.error", /memory/);
    await user.sees("#status", "A limit was reached");
    await user.page.reload();
    await user.sees(".cm-content", "# still here");
    await user.runs('print join(["long" for n in 1..300000], " ")');
    await user.sees(".message.warning", "too long to show");
    await user.runs("print 1/2 + 1/3");
    await user.reads("5/6");
  }));

test("play goes on past the positions that were solved beforehand", () => {
  // Each move leads to a new position, of which 2^40 are in reach.
  const tree = `model Tree {
    state path: 1..2^41 = 1
    decision go(bit in 0..1) { when path < 2^40; next path = 2 * path + bit }
    terminal path >= 2^40
    minimize steps
    symmetry path = max(2^k for k in 0..41 if 2^k <= path)
  }`;
  return visit(linkTo(tree, {view: "play"}), async (user) => {
    await user.report.locator("#values").check();
    for (let move = 1; move <= 20; move++) {
      await user.report
        .locator("#moves")
        .getByRole("button", {name: /go\(bit = 1\)/})
        .click();
      await user.reads(`path = ${2 ** (move + 1) - 1}`, "#caption");
    }
    await user.sees("#status", "Ready"); // the player has asked for more
  });
});

test("an exercise is marked, and so are a file's own tests", () =>
  visit("#example=exercises/hanoi/starter", async (user) => {
    await user.clicks("Marks", "tab");
    await user.sees(".marks h2", "0 of 10");
    await user.sees(".marks", "Hint: Play ends when every disc is on peg C.");
    await user.runs((await user.source()).replace("fewest_moves(n) = 0", "fewest_moves(n) = 2^n - 1"));
    await user.sees(".marks h2", "4 of 10");

    await user.drops("week1.orms", 'test "ten" { points 3; assert student.fewest_moves(10) == 1023 }');
    await user.clicks("Run");
    await user.ui.getByLabel("against").selectOption("week1.orms");
    await user.sees(".marks", /3 of 3\s*hanoi.orms passes/);

    await user.page.goto(
      user.page.url() + linkTo('test "a" { assert 1 < 2 }\ntest "b" { assert 2 < 1 }', {view: "marks"}),
    );
    await user.sees(".marks h2", "1 of 2");
  }));

test("the manual is searched, and its examples run with their data", () =>
  visit("#manual=data/pairs-of-payoffs", async (user) => {
    await user.clicks("Open in the editor");
    await user.reads("[([0, 1], [0, 1])]"); // both prisoners confess
    await user.clicks("← All of the manual");
    await user.ui.getByLabel("Search the manual").fill("tables and plots");
    await user.ui.locator(".manual .entry").first().click();
    await user.ui.locator(".block", {hasText: "gambler.orms"}).getByRole("button").first().click();
    await user.reads("4/25"); // it imports an example
    await user.clicks("← All of the manual");
    await user.ui.locator(".manual .entry", {hasText: "Licences"}).click();
    await user.sees(".manual", /LESSER GENERAL PUBLIC[^]*@codemirror\/view[^]*dagre/i);
  }));
