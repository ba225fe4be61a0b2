// wasm/engine.js, on a stack that run.sh makes smaller than that of a browser's worker.
import assert from "node:assert/strict";
import fs from "node:fs";
import {test} from "node:test";

import {loadEngine} from "../../wasm/engine.js";

const module = await WebAssembly.compile(fs.readFileSync(process.env.MODULE));

async function open(files = {}, limits = {}) {
  const engine = await loadEngine(module, limits);
  let outputs;
  const read = (path) => (path in files ? Buffer.from(files[path]) : null);
  const context = engine.open({read, listen: (output) => outputs.push(output), words: {define: "the input"}});
  function call(name, request) {
    outputs = [];
    const status = context.call(name, request);
    const texts = outputs.filter(({role}) => role !== "progress").map(({text}) => text);
    return {status, outputs, text: texts.join("")};
  }
  return {engine, context, call, run: (text, options) => call("run", {path: "a.orms", text, options})};
}

test("results and errors come with their places", async () => {
  const {status, outputs} = (await open()).run('print "é", 1/2 + 1/3\nprint 1 / 0');
  assert.equal(status, 2);
  assert.equal(outputs[0].text, "é 5/6\n");
  assert.equal(outputs[1].role, "error");
  assert.deepEqual(outputs[1].place, {file: "a.orms", line: 2, column: 7, start: 28, end: 33});
});

test("options hold for one call, and words reach messages", async () => {
  const {run} = await open();
  const text = "param n = 1\nprint n / 3";
  assert.equal(run(text, {defines: ["n=2"], rounds: true, digits: 3}).text, "0.667\n");
  assert.equal(run(text).text, "1/3\n");
  assert.equal(JSON.parse(run(text, {json: true}).outputs[0].json).format, 1);
  assert.match(run(text, {defines: ["m=2"]}).text, /the input m/);
  assert.throws(() => run(text, {colour: true}), /no option "colour"/);
  assert.throws(() => run(text, {format: "pdf"}), /is no format/);
  assert.equal(run("print 1\0 + 2").status, 2);
});

test("files come from the client, and one that is imported by two paths is read once", async () => {
  const {run} = await open({"b/b.orms": 'import "../c.orms"\nlet b = c + 1', "c.orms": "let c = 6"});
  assert.equal(run('import "./b/b.orms"\nimport "c.orms"\nprint b * c').text, "42\n");
  assert.match(run('import "d.orms"').text, /there is no such file/);
});

test("an answer is marked", async () => {
  const exercise = 'test "double" { assert student.f(2) == 4 }\ntest "odd" { assert student.f(3) == 6 }';
  const {call} = await open({
    "e.orms": exercise,
    "right.orms": "def f(n) = 2 * n",
    "wrong.orms": "def f(n) = n^2",
  });
  assert.equal(call("grade", {path: "e.orms", text: "right.orms"}).status, 0);
  assert.equal(call("grade", {path: "e.orms", text: "wrong.orms"}).status, 1);
  assert.equal(call("grade", {path: "none.orms", text: "right.orms"}).status, 2);
});

const nested = (inner) => `${"(0 + ".repeat(150)}${inner}${")".repeat(150)}`;
const RECURSIONS = {
  plain: "def f(n) = if n == 0 then 0 else n + f(n - 1)",
  mutual: "def f(n) = if n == 0 then 0 else n + g(n - 1)\ndef g(n) = if n == 0 then 0 else n + f(n - 1)",
  "through a loop": "def f(n) = if n == 0 then 0 else max(n + f(n - k) for k in 1..min(n, 3))",
  "through a plain def":
    "def g(n, m) = n + m\ndef h(n) = f(n)\ndef f(n) = if n == 0 then 0 else g(n, h(n - 1))",
  "with a helper":
    "def g(n, k) = if k == 0 then n else g(n, k - 1)\ndef f(n) = if n == 0 then 0 else g(n, 3) + f(n - 1)",
  "in a deep formula": `def f(n) = if n == 0 then 0 else n + if n mod 50 > 0 then f(n - 1) else ${nested("f(n - 1)")}`,
  "in a model": `model M {
      param n
      state s = 0
      def g(k) = if k == 0 then s else k + g(k - 1)
      decision on { cost g(n); next s = 1 }
      terminal s == 1
      minimize cost
    }
    def f(n) = value(M(n))`,
};

for (const [name, source] of Object.entries(RECURSIONS))
  test(`100,000 calls: ${name}`, async () => {
    assert.equal((await open()).run(`${source}\nprint f(100000)`).text, `${(100000 * 100001) / 2}\n`);
  });

test("a deep recursion can start at any depth of another", async () => {
  const g = "def g(k, n) = if k == 0 then n else g(k - 1, n)";
  const f = "def f(n) = if n == 0 then 0 else g(500, n) + f(n - 1)";
  assert.equal((await open()).run(`${g}\n${f}\nprint f(1000)`).text, `${(1000 * 1001) / 2}\n`);
});

test("an endless recursion, and an error far down, are ordinary errors", async () => {
  const {run, engine} = await open();
  assert.match(run("def f(n) = 1 + f(n + 1)\nprint f(0)").text, /2000000 calls are waiting at f\(2000000\)/);
  assert.match(run("def f(n) = 1 / n + 0 * f(n - 1)\nprint f(20000)").text, /division by zero[^]*f\(0\)/);
  assert.equal(engine.isSpent, false);
});

test("whatever else is deep is answered, or refused in plain words", async () => {
  const sources = [
    `print ${"(".repeat(1900)}1${")".repeat(1900)}`,
    `print len(${"[".repeat(1900)}1${"]".repeat(1900)})`,
    `print ${"if false then 0 else ".repeat(1900)}1`,
    `let x0 = 1\n${Array.from({length: 5000}, (_, i) => `let x${i + 1} = x${i}\n`).join("")}print x5000`,
    "def w(n, x) = if n == 0 then x else [w(n - 1, x)]\nprint if w(50000, 1) < w(50000, 2) then 1 else 0",
    `model M { param n; state s = 0; decision on { cost if n == 0 then 1 else value(M(n - 1)); next s = 1 }
       terminal s == 1; minimize cost }\nprint value(M(5000))`,
  ];
  for (const source of sources) {
    const {status, text} = (await open()).run(source);
    if (status) assert.match(text, /nested too deeply|waiting for each other/);
    else assert.equal(text, "1\n");
  }
});

test("a limit is an error, and only memory that is refused at once spends the engine", async () => {
  const {run, engine, context} = await open({}, {heapBytes: 100 << 20});
  assert.equal(run("print count(x mod 7 == 0 for x in 1..10^15)", {time_limit: 0.05}).status, 3);
  assert.equal(engine.isSpent, false);
  const {status, text} = run("print last(fill(0, 40000000))");
  assert.equal(status, 3);
  assert.match(text, /memory limit of 80 MB/);
  assert.equal(engine.isSpent, true);
  assert.throws(() => run("print 1"), /spent/);
  context.close();
});

test("calls leave no memory behind", async () => {
  const {run, engine} = await open();
  const source = `${RECURSIONS.plain}\nprint f(3000)`;
  run(source);
  const size = engine.instance.exports.memory.buffer.byteLength;
  for (let i = 0; i < 200; i++) run(source, {method: "dijkstra", defines: []});
  assert.equal(engine.instance.exports.memory.buffer.byteLength, size);
});
