// The language server's help, as extensions and commands of the editor.
import {autocompletion} from "@codemirror/autocomplete";
import {linter, lintGutter} from "@codemirror/lint";
import {EditorView, hoverTooltip} from "@codemirror/view";
import {html, prose} from "./dom.js";
import {highlightedCode} from "./highlight.js";
import {pathOfUri} from "./language.js";

/** @import {Text} from "@codemirror/state" */
/** @import {LanguageClient} from "./language.js" */
/** @import {TextFile} from "./types.js" */
/** @typedef {{line: number, character: number}} Position Both count from 0. */

/** The protocol's CompletionItemKind, as the kinds for which CodeMirror has icons. @type {Record<number, string>} */
const ICONS = {
  2: "method",
  3: "function",
  7: "class",
  9: "namespace",
  13: "enum",
  14: "keyword",
  21: "constant",
};

/** @param {Text} doc @param {Position} position */
export function offsetOf(doc, {line, character}) {
  if (line >= doc.lines) return doc.length;
  const {from, to} = doc.line(line + 1);
  return Math.min(from + character, to);
}

/** @param {Text} doc @param {{start: Position, end: Position}} range */
function spanOf(doc, {start, end}) {
  return {from: offsetOf(doc, start), to: offsetOf(doc, end)};
}

/** @param {Text} doc @param {number} offset @returns {{position: Position}} */
function at(doc, offset) {
  const line = doc.lineAt(offset);
  return {position: {line: line.number - 1, character: offset - line.from}};
}

/** The server's Markdown, which quotes the model's comments and so never becomes HTML. @param {any} markup */
function helpOf(markup) {
  const parts = String(markup.value ?? markup).split(/^```\w*\n([^]*?)\n?^```$/m);
  const blocks = parts.flatMap(
    /** @returns {Node[]} */ (part, i) =>
      i % 2
        ? [html("pre", {}, highlightedCode(part))]
        : part
            .split(/\n\s*\n/)
            .filter((text) => text.trim())
            .map((text) => html("p", {}, ...prose(text.trim().replace(/\\([^\w\s])/g, "$1")))),
  );
  return html("div", {class: "help"}, ...blocks);
}

/** @param {Text} doc @param {any} found @returns {import("@codemirror/lint").Diagnostic} */
function diagnosticOf(doc, {range, severity, message}) {
  const lines = String(message).split("\n");
  return {
    ...spanOf(doc, range),
    severity: severity === 2 ? "warning" : "error",
    message,
    renderMessage: () => html("div", {class: "help"}, ...lines.map((line) => html("p", {}, ...prose(line)))),
  };
}

export class Assistant {
  /** @param {LanguageClient} client @param {TextFile} file */
  constructor(client, file) {
    this.client = client;
    this.file = file;
  }

  /** @param {(view: EditorView, offset: number) => void} goToDeclaration */
  extensions(goToDeclaration) {
    return [
      linter(
        async ({state}) =>
          (await this.client.diagnostics(this.file)).map((it) => diagnosticOf(state.doc, it)),
        {delay: 400},
      ),
      lintGutter(),
      autocompletion({override: [(context) => this.complete(context)]}),
      hoverTooltip(async (view, offset) => {
        const dom = await this.help(view, offset);
        const word = view.state.wordAt(offset);
        return dom && {pos: word?.from ?? offset, end: word?.to, above: true, create: () => ({dom})};
      }),
      EditorView.domEventHandlers({
        mousedown(event, view) {
          const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
          if (offset !== null) goToDeclaration(view, offset);
          return offset !== null;
        },
      }),
    ];
  }

  /** @param {import("@codemirror/autocomplete").CompletionContext} context */
  async complete(context) {
    const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
    if (!word && !context.explicit && !context.matchBefore(/[\p{L}_]\./u)) return null;
    const found = await this.client.request("completion", this.file, at(context.state.doc, context.pos));
    /** @type {any[]} */
    const items = found?.items ?? found ?? [];
    // A word that is already whole needs no list, which would take the Enter that was meant to end the line.
    if (!context.explicit && items.some(({label}) => label === word?.text)) return null;
    const options = items
      .filter(({label}) => label.toLowerCase().startsWith(word?.text.toLowerCase() ?? ""))
      .map(({label, kind, detail, documentation, sortText}) => ({
        label,
        sortText,
        detail,
        type: ICONS[kind] ?? "variable",
        info: documentation && (() => helpOf(documentation)),
      }));
    return {from: word?.from ?? context.pos, options};
  }

  /** @param {EditorView} view @param {number} offset */
  async help({state}, offset) {
    const found = await this.client.request("hover", this.file, at(state.doc, offset));
    return found ? helpOf(found.contents) : null;
  }

  /** @param {EditorView} view @param {number} offset @returns {Promise<{path: string, start: Position} | null>} */
  async declaration({state}, offset) {
    const [found] = [await this.client.request("definition", this.file, at(state.doc, offset))].flat();
    return found ? {path: pathOfUri(found.uri), start: found.range.start} : null;
  }

  /** Gives false if the file cannot be formatted. @param {EditorView} view */
  async format(view) {
    const {doc} = view.state;
    const options = {tabSize: 2, insertSpaces: true};
    /** @type {any[] | null} */
    const edits = await this.client.request("formatting", this.file, {options});
    if (edits?.length && view.state.doc === doc) {
      const changes = view.state.changes(
        edits.map((edit) => ({...spanOf(doc, edit.range), insert: edit.newText})),
      );
      const anchor = offsetOf(changes.apply(doc), at(doc, view.state.selection.main.head).position);
      view.dispatch({changes, selection: {anchor}, userEvent: "format"});
    }
    return edits !== null;
  }
}
