// SPEC.md and docs/ as HTML, in sections. Their models and commands become samples that a button opens.
import {posix} from "node:path";
import {Marked} from "marked";
import {highlightedPieces, tokenizer} from "../src/tokens.js";
import {inPlaygroundWords, readFlags, sampleOfCommand, withNeeds} from "./commands.js";

/** @import {ManualPage, Sample, Section, TextFile} from "../src/types.js" */
/** @import {Tokens} from "marked" */

/** A cell with more characters is kept from being squeezed into a narrow column. */
const LONG_CELL = 70;

/** @param {string} text */
export function escaped(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** As GitHub makes it, so that the pages' links to each other hold. @param {string} heading */
function anchorOf(heading) {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** @param {string} path */
function pageName(path) {
  return posix.basename(path, ".md").toLowerCase();
}

export class Typesetter {
  /** @type {Sample[]} */
  samples = [];

  /** @param {import("../src/tokens.js").Rule[]} grammar @param {TextFile[]} library */
  constructor(grammar, library) {
    this.tokensOf = tokenizer(grammar);
    this.library = library;
  }

  /** @param {"sample" | "run"} action @param {Sample | null} sample @param {string} caption */
  #bar(action, sample, caption) {
    const label = action === "run" ? "Do it here" : "Open in the editor";
    const button = sample
      ? `<button data-${action}="${this.samples.push(sample) - 1}">${label}</button>`
      : "";
    return `<div class="bar"><span>${escaped(caption)}</span>${button}</div>`;
  }

  /** @param {string} text @param {string} language */
  #pre(text, language) {
    /** @type {{text: string, name?: string}[]} */
    const pieces = language === "orms" ? highlightedPieces(this.tokensOf, text) : [{text}];
    const spans = pieces.map(({text, name}) =>
      name ? `<span class="${name}">${escaped(text)}</span>` : escaped(text),
    );
    return `<pre tabindex="0">${spans.join("")}</pre>`;
  }

  /** @param {Tokens.Code} block @param {Map<string, string>} saved @param {string} heading @param {boolean} isTutorial */
  #code({text, lang = ""}, saved, heading, isTutorial) {
    const [language, name] = lang.split(" ");
    if (name) saved.set(name, `${text}\n`);
    if (language === "console")
      return text
        .split(/^\$ /m)
        .slice(1)
        .map((exchange) => {
          const [command, ...reply] = exchange.trimEnd().split("\n");
          const sample = sampleOfCommand(command, saved, this.library);
          const bar = this.#bar(
            "run",
            sample,
            sample && isTutorial ? inPlaygroundWords(sample) : `$ ${command}`,
          );
          return bar + (reply.length ? this.#pre(reply.join("\n"), "") : "");
        })
        .join("");
    if (language !== "orms") return (name ? this.#bar("sample", null, name) : "") + this.#pre(text, language);
    const files = withNeeds([{name: name ?? "model.orms", text: `${text}\n`}], saved);
    const {inputs, settings} = readFlags("answer", /# flags: (.*)/.exec(text)?.[1].split(" ") ?? []) ?? {};
    const sample = {title: name ?? heading, files, inputs, settings};
    return this.#bar("sample", sample, name ?? "") + this.#pre(text, language);
  }

  /** Null for what is not in the page. @param {string} href @param {string} path of the page that has it */
  #target(href, path) {
    if (/^https?:/.test(href)) return href;
    const [file, anchor = ""] = href.split("#");
    const target = file ? posix.join(posix.dirname(path), file) : path;
    if (/^(SPEC|docs\/.*)\.md$/.test(target)) return `#manual=${pageName(target)}/${anchor}`;
    const example = /^examples\/(\w+\/\w+)\.orms$/.exec(target)?.[1];
    return example ? `#example=${example}` : target.startsWith("examples") ? "#example=" : null;
  }

  /** A section starts at each heading. @param {string} path @param {string} markdown @param {number} deepest */
  sections(path, markdown, deepest = 3) {
    /** @type {Map<string, string>} */
    const saved = new Map();
    /** @type {Section[]} */
    const sections = [];
    const isTutorial = path === "docs/tutorial.md";
    const shift = isTutorial ? 0 : 1;
    const marked = new Marked();
    marked.use({
      renderer: {
        code: (block) =>
          `<div class="block">${this.#code(block, saved, sections[sections.length - 1].title, isTutorial)}</div>`,
        heading: ({text, depth}) =>
          `<h${depth + shift} data-anchor="${anchorOf(text)}">${marked.parseInline(text)}</h${depth + shift}>`,
        link: ({href, text}) => {
          const target = this.#target(href, path);
          const away = target?.[0] === "#" ? "" : ' target="_blank" rel="noreferrer"';
          const words = String(marked.parseInline(text));
          return target ? `<a href="${escaped(target)}"${away}>${words}</a>` : words;
        },
        image: () => "",
        tablecell: ({text, header}) => {
          const tag = header && text ? "th" : "td";
          return `<${tag}${text.length > LONG_CELL ? ' class="long"' : ""}>${marked.parseInline(text)}</${tag}>`;
        },
        codespan: ({text}) => {
          // The tutorial sends its reader back to the files of earlier steps.
          const command = isTutorial && saved.has(text) ? `ormsc run ${text}` : text;
          const sample = sampleOfCommand(command, saved, this.library);
          const code = `<code>${escaped(text)}</code>`;
          return sample
            ? `<button class="link" data-run="${this.samples.push(sample) - 1}">${code}</button>`
            : code;
        },
      },
    });
    for (const token of marked.lexer(markdown)) {
      if (token.type === "heading" && token.depth <= deepest)
        sections.push({anchor: anchorOf(token.text), title: token.text.replaceAll("`", ""), html: ""});
      const html = marked.parser([token]);
      sections[sections.length - 1].html +=
        token.type === "table" ? `<div class="table" tabindex="0">${html}</div>` : html;
    }
    return sections;
  }

  /**
   * The pages are grouped, ordered and summed up as in the README's table. Any that it lacks come last.
   * @param {TextFile[]} pages
   * @param {string} readme
   * @returns {ManualPage[]}
   */
  manual(pages, readme) {
    let group = "";
    const rows = [...readme.matchAll(/^\|([^|]*)\| \[[^\]]*\]\(([^)#]*)\) \| (.*) \|$/gm)].map(
      ([, heading, path, summary]) => ({path, summary, group: (group = heading.trim() || group)}),
    );
    const unlisted = pages.filter(({name}) => !rows.some(({path}) => path === name));
    return [...rows, ...unlisted.map(({name}) => ({path: name, summary: "", group: "more"}))].flatMap(
      ({path, summary, group}) => {
        const page = pages.find(({name}) => name === path);
        if (!page) return [];
        const sections = this.sections(path, page.text);
        return {
          name: pageName(path),
          title: sections[0].title,
          group,
          summary: summary.replaceAll("`", ""),
          sections,
        };
      },
    );
  }
}
