// Sealed exercises, and the pages that `ormsc handout` makes.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {dirname, join} from "node:path";
import {after, test} from "node:test";
import {fileURLToPath, pathToFileURL} from "node:url";
import {gunzipSync} from "node:zlib";
import {linkTo, visit} from "./visit.js";

const folder = mkdtempSync(join(tmpdir(), "ormsc-"));
after(() => rmSync(folder, {recursive: true}));
const pub = (name) =>
  fileURLToPath(new URL(`../../examples/exercises/princes_pub/${name}.orms`, import.meta.url));
const ormsc = (...words) =>
  execFileSync(join(dirname(process.env.PLAYGROUND), "ormsc"), words, {cwd: folder}).toString();
const reference = readFileSync(pub("reference"), "utf8");
const address = pathToFileURL(join(folder, "week.html")).href;
const MARKS = ".view:not([hidden])";

test("a sealed file that is dropped marks the answer, and a damaged one says so", () =>
  visit(linkTo(reference, {view: "marks"}), async (user) => {
    const sealed = ormsc("seal", pub("exercise"));
    await user.sees(".cm-content", "model Pub");
    await user.drops("check.txt", sealed);
    await user.sees("#file-remark", "sealed tests");
    await user.clicks("Run");
    await user.sees(MARKS, /7\s*of 7/);
    await user.drops("cut.sealed", sealed.slice(0, -100));
    await user.sees("#file-tabs", "cut.sealed");
    await user.clicks("Run");
    await user.ui.locator("#marks-exercise").selectOption("cut.sealed");
    await user.sees(MARKS, "is damaged");
  }));

test("a handout has the statement and the tests, and comes back to the student's work", () => {
  ormsc("handout", pub("exercise"), "-o", "week.html");
  return visit(
    "",
    async (user, open) => {
      await user.sees("#guide h2", "Prince");
      await user.sees(".cm-content", "TO DO");
      await user.runs(reference.replace("amount > 0", "amount >= 0"));
      await user.sees(MARKS, "your model allows pour(");
      if (process.env.SCREENSHOTS)
        await user.page.screenshot({path: join(process.env.SCREENSHOTS, "handout.png")});
      await user.runs(`# My own\n${reference}`);
      await user.sees(MARKS, /7\s*of 7/);

      const again = await open("");
      await again.sees(".cm-content", "My own");
      await again.clicks("Open a fresh copy");
      await again.writes("# Another try");
      await again.sees("#saving", "Saved");
      const stored = await again.page.evaluate(() => Object.values(localStorage).join());
      assert.match(stored, /My own/);
      assert.match(stored, /Another try/);
    },
    {address},
  );
});

test("a handout has none of the examples, and offers none", () => {
  ormsc("handout", pub("exercise"), "-o", "week.html");
  const page = readFileSync(join(folder, "week.html"), "utf8");
  const engine = gunzipSync(Buffer.from(/id="engine"[^>]*>(.*?)<\/script>/.exec(page)[1], "base64"));
  assert.ok(!engine.includes(reference));
  const playground = readFileSync(process.env.PLAYGROUND, "utf8");
  for (const {name, text} of JSON.parse(/id="examples"[^>]*>(.*?)<\/script>/.exec(playground)[1]).files)
    if (name !== "examples/exercises/princes_pub/starter.orms")
      assert.ok(!page.includes(JSON.stringify(text)), name);
  return visit(
    "#manual=self-check",
    async (user) => {
      await user.sees("#guide h2", "Self-checks");
      assert.doesNotMatch(await user.ui.locator("#parts").innerText(), /Examples/);
    },
    {address},
  );
});

test("each student's handout has their own values, and a statement is never markup", () => {
  const files = {
    "own.orms": 'let personal = {"n": [12]}\nparam n = 1\ntest "square" { assert student.square == n * n }\n',
    "starter.orms": "# Squares: </script><img src=x> `n`\nparam n = 1\nlet square = n^2\n",
    secret: "correct horse battery staple",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  ormsc("handout", "own.orms", "--student", "4101", "--secret", "secret", "-o", "week.html");
  return visit(
    "",
    async (user) => {
      await user.sees("#guide", "</script><img src=x>");
      await user.sees("#guide code", "n = 12");
      await user.clicks("Run");
      await user.sees(MARKS, /1\s*of 1/);
    },
    {address},
  );
});
