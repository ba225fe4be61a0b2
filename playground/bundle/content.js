// Gathers what the page shows from the rest of the project, so that none of it is written twice.
import {readdirSync, readFileSync} from "node:fs";
import {escaped, Typesetter} from "./manual.js";

/** @import {Content, Example, Examples, ManualPage, TextFile} from "../src/types.js" */

/** The classes of style/editor.css, for the starts of TextMate's scopes. */
const CLASSES = Object.entries({
  comment: "comment",
  string: "string",
  "keyword.control": "keyword",
  storage: "keyword",
  "support.type": "keyword",
  entity: "declared",
  "support.function": "function",
  constant: "number",
});

const WELCOME = `<p>You need not have programmed. The first model is already in the editor: change it, and press
<strong>Run</strong>. <strong>Do it here</strong> presses the buttons for you.</p>`;

/** @param {string} path from the root of the project */
export function read(path) {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

/** @param {string} folder @param {RegExp} pattern @returns {TextFile[]} */
function filesUnder(folder, pattern) {
  return readdirSync(new URL(`../../${folder}`, import.meta.url), {withFileTypes: true})
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const name = `${folder}/${entry.name}`;
      return entry.isDirectory()
        ? filesUnder(name, pattern)
        : pattern.test(name)
          ? {name, text: read(name)}
          : [];
    });
}

/** @returns {import("../src/tokens.js").Rule[]} */
function grammar() {
  /** @param {string | undefined} scope */
  const classOf = (scope) => CLASSES.find(([start]) => scope?.startsWith(start))?.[1] ?? null;
  const [file] = filesUnder("editors/vscode/syntaxes", /\.json$/);
  return JSON.parse(file.text).patterns.map(
    (/** @type {any} */ {name, match, begin, end, captures = {}}) => ({
      pattern: match ?? `${begin}(?:\\\\.|.)*?(?:${end})`,
      classes: [name, ...Object.values(captures).map((capture) => capture.name)].map(classOf),
    }),
  );
}

/** The opening comment's first clause is the title. @param {TextFile} file @returns {Example} */
function exampleOf({name, text}) {
  const opening = (/^(# .*\n)+/.exec(text)?.[0] ?? "").replace(/^# /gm, "").replaceAll("\n", " ").trim();
  const topic = name.split("/")[1];
  const [, title = opening, rest = ""] =
    (topic === "exercises" ? /^(.*?)[:.] (.*)/ : /^(.*?(?:\?|(?=\.)))\.? (.*)/).exec(opening) ?? [];
  return {
    topic,
    path: name,
    title: title.replace(/\.$/, ""),
    summary: rest.replace(/^./, (first) => first.toUpperCase()).slice(0, 200),
  };
}

/** @param {TextFile[]} notices @returns {ManualPage} */
function licences(notices) {
  const sections = notices.map(({name, text}) => ({
    anchor: "",
    title: name,
    html: `<h3>${escaped(name)}</h3><pre class="licence">${escaped(text)}</pre>`,
  }));
  sections[0].html = `<h2>Licences</h2>${sections[0].html}`;
  return {
    name: "licences",
    title: "Licences",
    group: "more",
    summary: "of ormsc, and of the libraries in this page",
    sections,
  };
}

/**
 * @param {TextFile[]} notices
 * @param {Pick<Content, "worker" | "themeListener">} scripts
 * @returns {{content: Content, examples: Examples}}
 */
export function gatherContent(notices, scripts) {
  const examples = filesUnder("examples", /\.(orms|csv|tsv|json|nfg|efg|txt)$/);
  const library = filesUnder("stdlib", /\.orms$/);
  const rules = grammar();
  const typesetter = new Typesetter(rules, [...examples, ...library]);
  // Its opening is about terminals. It goes first, so that its first model is the first sample.
  const [, ...tutorial] = typesetter.sections("docs/tutorial.md", read("docs/tutorial.md"), 2);
  tutorial[0].html = `<div class="welcome">${WELCOME}</div>${tutorial[0].html}`;
  const pages = [{name: "SPEC.md", text: read("SPEC.md")}, ...filesUnder("docs", /(?<!\/tutorial)\.md$/)];
  const manual = [...typesetter.manual(pages, read("README.md")), licences(notices)];
  const methods = [...read("runtime/solve/method.c").matchAll(/\[METHOD_\w+\] = \{"[^"]*",\s*"([\w-]+)"/g)];
  const samples = [...typesetter.samples.entries()];
  /** @param {import("../src/types.js").Sample} sample */
  const hasExample = ({files}) => files.some((file) => examples.some(({text}) => text === file.text));
  return {
    content: {
      grammar: rules,
      library,
      examples: [],
      tutorial,
      manual,
      samples: Object.fromEntries(samples.filter(([, sample]) => !hasExample(sample))),
      methods: methods.map((match) => match[1]).filter((name) => name !== "auto"),
      ...scripts,
    },
    examples: {
      files: examples,
      listed: examples
        .filter(({name}) => /^examples\/(\w+\/\w+|exercises\/\w+\/starter)\.orms$/.test(name))
        .map(exampleOf),
      samples: Object.fromEntries(samples.filter(([, sample]) => hasExample(sample))),
    },
  };
}
