// Which panes are in sight, how wide they are, and the theme. A phone shows one pane at a time.
import {byId} from "./dom.js";
import {prefer, preference} from "./store.js";

/** @typedef {"guide" | "model" | "results"} Pane */

export const SYSTEM_IS_DARK = "(prefers-color-scheme: dark)";

const root = document.documentElement;

export function isNarrow() {
  return matchMedia("(max-width: 47.99em)").matches;
}

/** @param {Pane} pane */
export function showPane(pane) {
  root.dataset.pane = pane;
  for (const button of byId("panes").querySelectorAll("button"))
    button.setAttribute("aria-pressed", String(button.value === pane));
}

/** "dark", "light", or nothing to follow the system. */
let chosen = preference("theme");

/** The media query under which the page is dark. Not every browser hands a frame the page's own choice. */
export function darkCondition() {
  return !chosen ? SYSTEM_IS_DARK : chosen === "dark" ? "(min-width: 0)" : "(max-width: 0)";
}

/** @param {() => void} themeChosen */
function startTheme(themeChosen) {
  const system = matchMedia(SYSTEM_IS_DARK);
  const apply = () => {
    const isDark = chosen ? chosen === "dark" : system.matches;
    root.dataset.theme = isDark ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", String(isDark));
  };
  byId("theme").onclick = () => {
    const wantsDark = root.dataset.theme !== "dark";
    chosen = wantsDark === system.matches ? "" : wantsDark ? "dark" : "light";
    prefer("theme", chosen);
    apply();
    themeChosen();
  };
  system.onchange = apply;
  apply();
}

/** The bar between the editor and the results moves by dragging or by the arrow keys. */
function startDivider() {
  const divider = byId("divider");
  let percent = 50;
  /** @param {number} wanted */
  const move = (wanted) => {
    percent = Math.round(Math.min(Math.max(wanted, 20), 80));
    byId("bench").style.setProperty("--share", `${percent}%`);
    divider.setAttribute("aria-valuenow", String(percent));
  };
  divider.onpointerdown = (event) => (event.preventDefault(), divider.setPointerCapture(event.pointerId));
  divider.onpointermove = ({pointerId, clientX}) => {
    const {left, width} = byId("bench").getBoundingClientRect();
    if (divider.hasPointerCapture(pointerId)) move((100 * (clientX - left)) / width);
  };
  divider.onkeydown = ({key}) => move(percent + (key === "ArrowLeft" ? -5 : key === "ArrowRight" ? 5 : 0));
}

/** @param {() => void} openGuide @param {() => void} themeChosen */
export function startLayout(openGuide, themeChosen) {
  startTheme(themeChosen);
  startDivider();
  for (const button of byId("panes").querySelectorAll("button"))
    button.onclick = () =>
      button.value === "guide" ? openGuide() : showPane(/** @type {Pane} */ (button.value));
  showPane("model");
}
