// A script for the player's frame. Its dark rules follow the page's theme, so that a game need not start again.
const SYSTEM = "(prefers-color-scheme: dark)";
const darkRules = [...document.styleSheets]
  .flatMap((sheet) => [...sheet.cssRules])
  .flatMap((rule) => (rule instanceof CSSMediaRule && rule.media.mediaText === SYSTEM ? rule.media : []));

/** @param {string} condition */
function darkenAt(condition) {
  for (const media of darkRules) media.mediaText = condition;
}

darkenAt(document.currentScript?.dataset.condition ?? SYSTEM);
addEventListener("message", ({source, data}) => {
  if (source === parent && data?.ormsc === "theme") darkenAt(data.condition);
});
