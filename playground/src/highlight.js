// Colours and indentation, in the editor and in pieces of code beside it.
import {getIndentUnit, indentOnInput, indentService} from "@codemirror/language";
import {EditorState, RangeSetBuilder} from "@codemirror/state";
import {Decoration, EditorView, ViewPlugin} from "@codemirror/view";
import {content} from "./content.js";
import {html} from "./dom.js";
import {highlightedPieces, tokenizer} from "./tokens.js";

const tokensOf = tokenizer(content.grammar);

/** @param {string} text */
export function highlightedCode(text) {
  const code = html("code");
  for (const piece of highlightedPieces(tokensOf, text))
    code.append(piece.name ? html("span", {class: piece.name}, piece.text) : piece.text);
  return code;
}

/** @param {EditorView} view */
function decorationsOf({state: {doc}, viewport}) {
  /** @type {RangeSetBuilder<Decoration>} */
  const builder = new RangeSetBuilder();
  for (let n = doc.lineAt(viewport.from).number; n <= doc.lineAt(viewport.to).number; n++) {
    const line = doc.line(n);
    // What wraps hangs under the start of its line, so that blocks keep their shape in a narrow pane.
    const style = `--hang: ${Math.min(line.text.search(/[^ ]|$/), 12) + 2}ch`;
    builder.add(line.from, line.from, Decoration.line({attributes: {style}}));
    for (const {from, to, name} of tokensOf(line.text))
      builder.add(line.from + from, line.from + to, Decoration.mark({class: name}));
  }
  return builder.finish();
}

const colours = ViewPlugin.define(
  (view) => ({
    decorations: decorationsOf(view),
    /** @param {import("@codemirror/view").ViewUpdate} update */
    update(update) {
      if (update.docChanged || update.viewportChanged) this.decorations = decorationsOf(update.view);
    },
  }),
  {decorations: (plugin) => plugin.decorations},
);

/** As the line before, one step more after an opening bracket, and one less for a closing one. */
const indentation = indentService.of((context, position) => {
  let before = context.lineAt(position, -1);
  if (before.from === position && context.simulatedBreak !== position) before = {...before, text: ""};
  while (!before.text.trim() && before.from > 0) before = context.lineAt(before.from - 1, -1);
  const opens = /[{[(]\s*(#.*)?$/.test(before.text);
  const closes = /^\s*[}\])]/.test(context.textAfterPos(position));
  const steps = Number(opens) - Number(closes);
  return Math.max(0, context.lineIndent(before.from, -1) + steps * getIndentUnit(context.state));
});

export const ormsSyntax = [
  colours,
  indentation,
  indentOnInput(),
  EditorState.languageData.of(() => [
    {
      commentTokens: {line: "#"},
      closeBrackets: {brackets: ["(", "[", "{", '"']},
      indentOnInput: /^\s*[}\])]$/,
    },
  ]),
];
