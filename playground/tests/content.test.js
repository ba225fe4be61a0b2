// What the build put into the page, checked without a browser.
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {test} from "node:test";
import {gunzipSync} from "node:zlib";
import {loadEngine} from "../../wasm/engine.js";
import {layOutGraph} from "../src/layout_graph.js";
import {optionsOf, wordsFor} from "../src/settings.js";
import {tokenizer} from "../src/tokens.js";
import {readWork} from "../src/work.js";

const page = readFileSync(process.env.PLAYGROUND, "utf8");
const embedded = (id) => new RegExp(`<script id="${id}"[^>]*>(.*?)</script>`, "s").exec(page)[1];
const content = JSON.parse(embedded("content"));
const examples = JSON.parse(embedded("examples"));
const samples = Object.values({...content.samples, ...examples.samples});
const module = await WebAssembly.compile(gunzipSync(Buffer.from(embedded("engine"), "base64")));

async function outputsOf(name, request, files = []) {
  const outputs = [];
  const read = (path) => {
    const file = [...files, ...content.library, ...examples.files].find((file) => file.name === path);
    return file && Buffer.from(file.text);
  };
  (await loadEngine(module))
    .open({read, words: wordsFor(name), listen: (output) => outputs.push(output)})
    .call(name, request);
  return outputs;
}

test("each button of the manual opens valid work, which has the files that it reads", async () => {
  assert.ok(samples.length > 80);
  for (const sample of samples) {
    const {files, main, view, settings} = readWork({version: 1, ...sample});
    optionsOf(view, settings);
    const {text} = files.find(({name}) => name === main);
    if (!/(import |read\(|matrix\()"/.test(text) || /# error:/.test(text)) continue;
    const outputs = await outputsOf("run", {path: main, options: {time_limit: 1}}, files);
    assert.deepEqual(
      outputs.filter(({value}) => value?.includes("cannot read")),
      [],
      text,
    );
  }
});

test("each link of the manual leads somewhere", () => {
  const pages = [...content.manual, {name: "tutorial", sections: content.tutorial}];
  const htmlOf = ({sections}) => sections.map(({html}) => html).join("");
  const links = pages.flatMap((page) => [...htmlOf(page).matchAll(/href="#manual=([^/]*)\/([^"]*)"/g)]);
  assert.ok(links.length > 50);
  const lost = links.filter(([, name, anchor]) => {
    const page = pages.find((page) => page.name === name);
    return !page || (anchor && !htmlOf(page).includes(`data-anchor="${anchor}"`));
  });
  assert.deepEqual(
    lost.map(([link]) => link),
    [],
  );
});

test("every kind of graph keeps its nodes and arrows, and no two nodes overlap", async () => {
  const names = [
    "sequential/princes_pub",
    "uncertainty/coin_worst_case",
    "uncertainty/machine_replacement",
    "games/kuhn",
  ];
  for (const name of names) {
    const {text} = (await outputsOf("graph", {path: `examples/${name}.orms`})).at(-1);
    const {nodes, edges} = layOutGraph(text);
    assert.equal(edges.length, text.split(" -> ").length - 1);
    assert.equal(nodes.length, new Set(text.match(/\b[sd]\d[\d_]*\b/g)).size);
    for (const [i, a] of nodes.entries())
      for (const b of nodes.slice(0, i))
        assert.ok(
          2 * Math.abs(a.x - b.x) >= a.width + b.width || 2 * Math.abs(a.y - b.y) >= a.height + b.height,
        );
  }
});

test("a keyword is coloured only where it is one", () => {
  const line = 'cost cost[i] + inés + "a # b" # 12';
  const tokens = tokenizer(content.grammar)(line).map(
    ({from, to, name}) => `${name} ${line.slice(from, to)}`,
  );
  assert.deepEqual(tokens, ["keyword cost", 'string "a # b"', "comment # 12"]);
});
