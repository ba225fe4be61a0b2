// Stored work and links: nothing is lost or overwritten, and what version 1 wrote still opens.
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {createServer} from "node:http";
import {test} from "node:test";
import {deflateSync} from "node:zlib";
import {linkTo, visit} from "./visit.js";

// These two are never to be changed: users have such links and such stored work. Both give 2 × 7 / 3.
const LINK_1 =
  "#v1=eJxVjMEKwkAMBX8lvJPKolQ9LfgdHqyHxUYJdWPZpFUo_XepB8XrzDAjBi4mD0WsAlz8zog4MrdUIeAqdzbE0whNeTZN8rS-2IAA55cjYhf2tWIK38T6vH6UbL-kSyVlaulAVa1dEXVqaUXW50Xh1Czq77bG8lSdl7Sh3Tw9B-Qk-j8dhJ-ISGpPLggQ7Xo3xBEtIraYAozdRW8f2MhNZj2b6Q1I8Ut6";
const STORED_1 = String.raw`{"version":1,"title":"Week 1","files":[{"name":"data.csv","text":"3,4\n"},{"name":"sum.orms","text":"param k = 1\nprint k * sum(read(\"data.csv\")[1]) / 3\n"}],"main":"sum.orms","view":"answer","inputs":{"k":"2"},"settings":{"digits":"2"},"saved":1790000000000}`;

function storage(user) {
  return user.page.evaluate(() =>
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith("ormsc.work."))
      .sort(),
  );
}

test("version 1 of a link and of stored work opens, and a later or damaged one is left alone", () =>
  visit(LINK_1, async (user, open) => {
    await user.reads("4.67");
    assert.deepEqual(await storage(user), []);
    const stored = [
      ["ormsc.work.1-1", STORED_1],
      ["ormsc.work.2-2", '{"version":2,"saved":1800000000000}'],
      ["ormsc.work.3-3", "{"],
    ];
    await user.page.evaluate((pairs) => pairs.forEach((pair) => localStorage.setItem(...pair)), stored);
    user = await open(LINK_1.slice(0, -9));
    await user.sees("#notice", "This link is damaged");
    await user.reads("4.67");
    await user.clicks("My work");
    assert.equal(await user.ui.locator(".entry:disabled", {hasText: "cannot read"}).count(), 2);

    const links = [
      ["#v2=abc", "newer playground"],
      [linkTo({"../up.orms": ""}), "damaged"],
      [linkTo("", {version: 2}), "newer playground"],
      [`#v1=${deflateSync(STORED_1 + " ".repeat(20e6)).toString("base64url")}`, "damaged"],
      ["#example=none", "names nothing"],
    ];
    for (const [fragment, objection] of links) {
      await user.clicks("Dismiss");
      await user.page.evaluate((fragment) => (location.hash = fragment), fragment);
      await user.sees("#notice", objection);
    }
    assert.deepEqual(await storage(user), stored);
  }));

test("a shared link opens beside the work, and two tabs keep both their versions", () =>
  visit(linkTo('print "première"'), async (first, open) => {
    await first.reads("première");
    await first.clicks("Share");
    const link = await first.ui.getByLabel("Link").inputValue();
    await first.clicks("Close");
    await first.writes('print "mine"');
    await first.sees("#saving", "Saved in this browser");
    const before = await storage(first);

    const second = await open(new URL(link).hash);
    await second.reads("première");
    assert.deepEqual(await storage(second), before);
    await second.clicks("Open mine");
    await second.reads("mine");
    await second.writes('print "second tab"');
    await first.page.waitForFunction(() => JSON.stringify(localStorage).includes("second tab"));
    await first.writes('print "first tab"');
    await first.sees("#notice", "Both versions are kept");
    for (const [user, text] of [
      [second, "second tab"],
      [first, "first tab"],
    ]) {
      await user.page.reload();
      await user.reads(text);
    }
    await first.clicks("My work");
    await first.clicks("Delete A test (copy)");
    await first.clicks("Delete");
    await first.sees("#title", "Untitled");
    assert.match((await storage(first)).join(), /^[^{]*\{[^]*second tab[^{]*\{\}[^{]*\{\}[^{]*$/);
  }));

test("when storage fills up, the user is told, and the work can still be reached", () =>
  visit(linkTo("print 1"), async (user) => {
    await user.writes("print 2");
    await user.page.evaluate(() => {
      for (let size = 1 << 22; size >= 1; size >>= 1)
        try {
          localStorage.setItem(size, "x".repeat(size));
        } catch {}
    });
    await user.writes(`print 3 # ${"long ".repeat(20)}`);
    await user.sees("#saving", "will not save");
    await user.clicks("My work");
    await user.clicks("Start something new");
    await user.sees("#answer", "Write a model in the editor");
    await user.ui.locator(".entry", {hasText: "not saved"}).click();
    await user.reads("3");
    assert.match((await storage(user)).join(), /print 2/);
  }));

test("it works in a course site's frame, even in a sandboxed one without storage", async (t) => {
  const server = createServer(({url}, response) => {
    const sandbox = url.includes("sandboxed") ? 'sandbox="allow-scripts allow-downloads"' : "";
    response.setHeader("Content-Type", "text/html");
    response.end(
      url === "/playground.html"
        ? readFileSync(process.env.PLAYGROUND)
        : `<link rel="icon" href="data:,"><iframe ${sandbox} width="1100" height="700" src="playground.html#example=hanoi"></iframe>`,
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  for (const [name, saving] of [
    ["plain", "Saved in this browser"],
    ["sandboxed", "will not save"],
  ])
    await visit(
      "",
      async (user) => {
        await user.reads("7 steps", "h2");
        await user.clicks("Play", "tab");
        await user.reads("disc 1 to peg 3", "#moves");
        await user.writes("print 6 * 7");
        await user.clicks("Answer", "tab");
        await user.reads("42");
        await user.sees("#saving", saving);
        assert.equal((await user.downloads("File", "Download this file")).text, "print 6 * 7");
      },
      {address: `http://127.0.0.1:${server.address().port}/${name}.html`, frame: true},
    );
});
