// Errors, warnings and marks.
import {button, html, prose} from "./dom.js";
import {isField} from "./settings.js";

/** @import {Output} from "./types.js" */
/** @typedef {(file: string, line: number, column: number) => void} GoTo Both count from 1. */

/**
 * A message's lines as the command writes them: quoted source, places, and advice.
 * @param {string} text
 * @param {GoTo} goTo
 */
function linesOf(text, goTo) {
  return text.split(/((?:^ *\d* \|.*\n?)+)/m).flatMap(
    /** @returns {Node[]} */ (part, i) => {
      if (i % 2) return [html("pre", {tabindex: 0}, part.trimEnd().replace(/^ {2}/gm, ""))];
      return part.split("\n").flatMap((line) => (line.trim() ? paragraphOf(line.trim(), goTo) : []));
    },
  );
}

/** @param {string} line @param {GoTo} goTo */
function paragraphOf(line, goTo) {
  const [, file, row, column, kind, words] =
    /^(?:(.+?):(\d+):(\d+): )?(error|warning|note|help|hint): (.*)$/s.exec(line) ?? [];
  if (!kind) return html("p", {}, ...prose(line));
  const label = html("strong", {}, `${kind[0].toUpperCase()}${kind.slice(1)}: `);
  const paragraph = html("p", {class: `said-${kind}`}, label, ...prose(words));
  if (file && isField(file)) paragraph.prepend(html("span", {class: "place"}, file));
  else if (file)
    paragraph.prepend(button(`${file}, line ${row}`, () => goTo(file, +row, +column), {class: "link place"}));
  return paragraph;
}

/** @param {Output} output @param {GoTo} goTo */
export function messageCard({role, text, value}, goTo) {
  let whole = text ?? `${role}: ${value}`;
  // The engine's advice is about folders, which this page does not have.
  if (value?.endsWith("there is no such file"))
    whole = whole.replace(
      /^ *help: .*folder.*/m,
      "help: drop the file on this page, and give its name as its tab shows it",
    );
  return html("div", {class: `message ${role}`}, ...linesOf(whole, goTo));
}

/**
 * @typedef {{name: string, passed: boolean, score: string, max_score: string, feedback: string, hint: string}} Test
 * @param {{max_score: string, answers: {answer: string, score: string, remarks: string, tests: Test[]}[]}} marks
 * @param {GoTo} goTo
 */
export function marksSheet({max_score, answers: [{answer, score, remarks, tests}]}, goTo) {
  /** @param {Test} test */
  const itemOf = (test) =>
    html(
      "li",
      {class: test.passed ? "passed" : "failed"},
      html(
        "h3",
        {},
        html(
          "span",
          {class: "verdict", role: "img", "aria-label": test.passed ? "Passed:" : "Failed:"},
          test.passed ? "✓" : "✕",
        ),
        html("span", {class: "name"}, test.name),
        html("span", {class: "points"}, `${test.score} of ${test.max_score}`),
      ),
      ...linesOf(`${test.feedback}\n${test.hint ? `hint: ${test.hint}` : ""}`, goTo),
    );
  const passed = tests.filter((test) => test.passed).length;
  return html(
    "div",
    {class: "marks", tabindex: 0, role: "group", "aria-label": "The marks"},
    html("h2", {}, `${score} of ${max_score}`),
    html("p", {class: "caption"}, `${answer} passes ${passed} of ${tests.length} tests.`),
    remarks ? html("div", {class: "message"}, ...linesOf(remarks, goTo)) : "",
    html("ol", {}, ...tests.map(itemOf)),
  );
}
