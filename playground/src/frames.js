// What the engine writes as HTML is shown in sandboxed frames, which cannot reach this page or its storage.
// The engine escapes a model's text already: the frames are a second defence.
import {html} from "./dom.js";
import {darkCondition} from "./layout.js";

/** The file's opening comment is left out, as the editor has it.  */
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

/** @param {string} page @param {string} style @param {number} scale of this page's type */
function restyled(page, style, scale) {
  const size = `${parseFloat(getComputedStyle(document.documentElement).fontSize) * scale}px`;
  const [head] = page.split("</head>", 1);
  const themed = head.replaceAll("(prefers-color-scheme: dark)", darkCondition());
  const scheme = `html { color-scheme: light !important; } @media ${darkCondition()} { html { color-scheme: dark !important; } }`;
  return `${themed}<style>${style.replaceAll("SIZE", size)}${scheme}</style>${page.slice(head.length)}`;
}

/** @param {string} page */
export function reportFrame(page) {
  return html("iframe", {
    class: "report",
    title: "The report",
    sandbox: "",
    srcdoc: restyled(page, REPORT_STYLE, 1),
  });
}

/** @param {string} page */
export function playerFrame(page) {
  const srcdoc = restyled(page, PLAYER_STYLE, 0.9);
  return html("iframe", {class: "player", title: "The player", sandbox: "allow-scripts", srcdoc});
}
