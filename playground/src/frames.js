// What the engine writes as HTML is shown in sandboxed frames, from which no script can reach this page or its storage.
// The engine escapes a model's text already: the frames are a second defence.
import {content} from "./content.js";
import {html} from "./dom.js";
import {darkCondition, SYSTEM_IS_DARK} from "./layout.js";

/** The file's opening comment is left out, as the editor has it. */
const REPORT_STYLE = `
  html { background: var(--paper); font-size: SIZE; }
  .handout { margin: 0; padding: 1em 1.2em 2em; box-shadow: none; }
  h1 { position: absolute; clip-path: inset(50%); }
  .handout > p:not([class], .handout > :is([class], :not(h1, p)) ~ *) { display: none; }
  .handout > h2:not(.handout > :is([class], :not(h1, p)) ~ *) { margin-top: 0; padding-top: 0; border: 0; }
  .handout .tables, .handout figure .figures { justify-content: start; }`;

const PLAYER_STYLE = `
  :root { font-size: SIZE; }
  body { padding: 0 0.75rem 0.75rem; background: var(--card); }
  h1 { position: absolute; clip-path: inset(50%); }
  #comment, #comment-box, #source-box { display: none; }
  #goal { margin-top: 0.6rem; }
  main { gap: 0.6rem; margin-top: 0.75rem; }
  @media (min-width: calc(43 * SIZE)) {
    main:has(#history) { grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); }
    main:has(#history) .card { align-self: start; }
    main:has(#history) .stage { min-height: min(100vh - 4rem, 36rem); }
    .wide { grid-column: 1 / -1; }
  }`;

/** @param {string} style @param {number} scale of this page's type */
function styleElement(style, scale) {
  const size = `${parseFloat(getComputedStyle(document.documentElement).fontSize) * scale}px`;
  const scheme = `html { color-scheme: light !important; } @media ${SYSTEM_IS_DARK} { html { color-scheme: dark !important; } }`;
  return `<style>${style.replaceAll("SIZE", size)}${scheme}</style>`;
}

/** @param {string} page @param {(head: string) => string} change */
function withHead(page, change) {
  const [head] = page.split("</head>", 1);
  return change(head) + page.slice(head.length);
}

/**
 * No script can run in it. It shares this page's origin, since a browser may otherwise start a process for it.
 * @param {string} page
 */
export function reportFrame(page) {
  const srcdoc = withHead(page, (head) =>
    (head + styleElement(REPORT_STYLE, 1)).replaceAll(SYSTEM_IS_DARK, darkCondition()),
  );
  return html("iframe", {class: "report", title: "The report", sandbox: "allow-same-origin", srcdoc});
}

/** It has scripts, and so an origin of its own. @param {string} page */
export function playerFrame(page) {
  const listener = `<script data-condition="${darkCondition()}">${content.themeListener}</script>`;
  const srcdoc = withHead(page, (head) => head + styleElement(PLAYER_STYLE, 0.9) + listener);
  return html("iframe", {class: "player", title: "The player", sandbox: "allow-scripts", srcdoc});
}

/** @param {HTMLIFrameElement | null} frame */
export function repaintPlayer(frame) {
  frame?.contentWindow?.postMessage({ormsc: "theme", condition: darkCondition()}, "*");
}
