// Builds the playground as one file.
//
//   node main.js FOLDER OUT.html      FOLDER has ormsc.wasm and NOTICES.txt
import {createHash} from "node:crypto";
import {readdirSync, readFileSync, renameSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {fileURLToPath} from "node:url";
import {gzipSync} from "node:zlib";
import {build} from "esbuild";
import {loadEngine} from "../../wasm/engine.js";
import {gatherContent, read} from "./content.js";

const HERE = fileURLToPath(new URL("..", import.meta.url));
const MOST_GZIPPED_BYTES = 2_000_000;

/** @param {string} entry */
async function bundle(entry, target = ["chrome111", "firefox115", "safari16.4"]) {
  const {outputFiles, metafile} = await build({
    absWorkingDir: HERE,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    legalComments: "none",
    target,
  });
  const {text} = outputFiles[0];
  if ((entry.endsWith(".css") ? /<\/style/i : /<\/script|<!--/i).test(text))
    throw new Error(`${entry} cannot stand inside an HTML element`);
  return {text, inputs: Object.keys(metafile.inputs)};
}

/** The licence of each package that went in. @param {string[]} inputs */
function noticesOf(inputs) {
  const names = new Set(inputs.flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  return [...names].sort().map((name) => {
    const folder = join(HERE, "node_modules", name);
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    return {name, text: readFileSync(join(folder, file), "utf8")};
  });
}

/** The script of `ormsc page`, which is the same for every model. @param {Uint8Array<ArrayBuffer>} wasm */
async function playerScript(wasm) {
  let page = "";
  const engine = await loadEngine(wasm);
  const context = engine.open({read: () => null, listen: ({text}) => void (page += text)});
  context.call("page", {path: "any.orms", text: "solve matrix([[1]])"});
  const script = /<script type="module">([^]*?)<\/script>/.exec(page)?.[1];
  if (!script) throw new Error(`the engine made no page: ${page.slice(0, 500)}`);
  return script;
}

/** No request is allowed, and no script but these. Frames and workers inherit it. @param {string[]} scripts */
function policyFor(scripts) {
  const hashes = scripts.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return [
    "default-src 'none'",
    `script-src ${hashes.join(" ")} 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** @param {object} data */
function scriptData(data) {
  return JSON.stringify(data).replace(/<(?=\/?script|!--)/gi, "\\u003c");
}

const [folder, out] = process.argv.slice(2);
const wasm = readFileSync(join(folder, "ormsc.wasm"));
const [script, worker, themeListener, check, style] = await Promise.all([
  bundle("src/main.js"),
  bundle("src/worker.js"),
  bundle("src/theme_listener.js"),
  bundle("src/check_browser.js", ["es5"]),
  bundle("style/page.css"),
]);
const notices = [
  {name: "ormsc", text: read("LICENSE")},
  {name: "The solver’s libraries", text: readFileSync(join(folder, "NOTICES.txt"), "utf8")},
  ...noticesOf([...script.inputs, ...worker.inputs]),
];

const {content, examples} = gatherContent(notices, {worker: worker.text, themeListener: themeListener.text});

/** @type {Record<string, string>} */
const parts = {
  policy: policyFor([check.text, script.text, themeListener.text, await playerScript(wasm)]),
  version: /ORMSC_VERSION "(.*?)"/.exec(read("include/ormsc.h"))?.[1] ?? "",
  style: style.text,
  content: scriptData(content),
  examples: scriptData(examples),
  engine: gzipSync(wasm, {level: 9}).toString("base64"),
  check: check.text,
  script: script.text,
};
const page = read("playground/index.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
const size = gzipSync(page).length;
if (size > MOST_GZIPPED_BYTES) throw new Error(`the page has ${size} bytes when gzipped, which is too many`);
writeFileSync(`${out}.part`, page);
renameSync(`${out}.part`, out);
