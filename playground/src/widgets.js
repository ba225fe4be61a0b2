// Menus, tabs, dialogs and notices, all of which work by keyboard.
import {button, byId, html} from "./dom.js";

/**
 * The arrow keys, Home and End move the focus among the buttons of `parent`.
 * @param {HTMLElement} parent
 * @param {string} back
 * @param {string} forth
 */
function followArrows(parent, back, forth) {
  parent.addEventListener("keydown", (event) => {
    const items = [...parent.querySelectorAll("button")];
    const at = items.findIndex((item) => item === document.activeElement);
    const next = {[back]: at - 1, [forth]: at + 1, Home: 0, End: -1}[event.key];
    if (next === undefined) return;
    event.preventDefault();
    items.at(next % items.length)?.focus();
  });
}

/** @typedef {{label: string, keys?: string, act: () => unknown}} MenuItem */

/** @param {string} label @param {(MenuItem | null)[]} items null is a rule */
export function menu(label, items) {
  const list = html("div", {role: "menu", "aria-label": label, hidden: true});
  const opener = button(label, () => show(Boolean(list.hidden)), {
    class: "quiet drop",
    "aria-haspopup": "menu",
    "aria-expanded": "false",
  });
  /** @param {boolean} isOpen */
  function show(isOpen) {
    list.hidden = !isOpen;
    opener.setAttribute("aria-expanded", String(isOpen));
    if (isOpen) list.querySelector("button")?.focus();
  }
  /** @param {MenuItem} item */
  function entry({label, keys, act}) {
    const choose = () => (show(false), opener.focus(), act());
    const element = button(label, choose, {role: "menuitem", tabindex: -1});
    if (keys) element.append(html("kbd", {"aria-hidden": "true"}, keys));
    return element;
  }
  list.append(...items.map((item) => (item ? entry(item) : html("hr"))));
  followArrows(list, "ArrowUp", "ArrowDown");
  const whole = html("div", {class: "menu"}, opener, list);
  // Safari gives a clicked button no focus, so the menu would close before the click.
  whole.addEventListener("mousedown", (event) => event.preventDefault());
  whole.addEventListener("focusout", ({relatedTarget}) => {
    if (!whole.contains(/** @type {Node | null} */ (relatedTarget))) show(false);
  });
  whole.addEventListener("keydown", ({key}) => {
    if (key !== "Escape") return;
    show(false);
    opener.focus();
  });
  return whole;
}

export class Tabs {
  /** @param {HTMLElement} list @param {(name: any) => void} choose */
  constructor(list, choose) {
    this.list = list;
    this.choose = choose;
    followArrows(list, "ArrowLeft", "ArrowRight");
  }

  /** @param {[name: string, label: string][]} tabs @param {string} chosen */
  show(tabs, chosen) {
    const hadFocus = this.list.contains(document.activeElement);
    const buttons = tabs.map(([name, label]) =>
      button(label, () => this.choose(name), {
        role: "tab",
        "aria-selected": String(name === chosen),
        tabindex: name === chosen ? 0 : -1,
      }),
    );
    this.list.replaceChildren(...buttons);
    const current = buttons.find((tab) => tab.tabIndex === 0);
    if (hadFocus) current?.focus();
    if (current && tabs.length > 1) this.list.scrollLeft = current.offsetLeft - this.list.clientWidth / 2;
  }
}

/**
 * Gives the label of the button that was pressed, or "" for none. Enter in a field presses the first.
 * It has no <form>, which a sandboxed frame would not let it submit.
 * @param {string} title
 * @param {(Node | string)[]} body
 * @param {string[]} choices
 * @param {(choice: string) => boolean} accepts false keeps the dialog open
 * @returns {Promise<string>}
 */
export function ask(title, body, choices, accepts = () => true) {
  /** @type {HTMLButtonElement[]} */
  const buttons = choices.map((choice, i) =>
    button(choice, () => accepts(choice) && dialog.close(choice), {class: i ? false : "primary"}),
  );
  const dialog = html(
    "dialog",
    {"aria-label": title},
    html("h2", {}, title),
    ...body,
    html("div", {class: "choices"}, ...buttons),
  );
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    buttons[0].click();
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => (dialog.remove(), resolve(dialog.returnValue))),
  );
}

/**
 * Gives null if the user thinks better of it.
 * @param {string} title
 * @param {string} value
 * @param {(name: string) => string} objection "" for a good name
 */
export async function askName(title, value, objection) {
  const input = html("input", {value, spellcheck: "false", autocapitalize: "off", maxlength: 100});
  const remark = html("p", {class: "objection", role: "alert"});
  const answer = ask(
    title,
    [html("label", {class: "field"}, "Name", input), remark],
    ["OK", "Cancel"],
    (choice) => choice !== "OK" || !(remark.textContent = objection(input.value.trim())),
  );
  input.setSelectionRange(0, value.replace(/\.\w+$/, "").length);
  return (await answer) === "OK" ? input.value.trim() : null;
}

/**
 * It stays until it is dismissed or replaced, so that a slow reader misses nothing.
 * @param {string} text
 * @param {MenuItem} [offer]
 */
export function notify(text, offer) {
  const buttons = offer ? [button(offer.label, () => (dismissNotice(), offer.act()))] : [];
  buttons.push(button("×", dismissNotice, {class: "quiet", "aria-label": "Dismiss"}));
  byId("notice").replaceChildren(html("p", {}, text), ...buttons);
}

export function dismissNotice() {
  byId("notice").replaceChildren();
}
