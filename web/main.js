// Fills in the page.

/**
 * The source, with its comments set apart.
 * @param {string} source
 */
function sourceNodes(source) {
  return source
    .split(/("(?:[^"\\\n]|\\.)*"|#.*)/)
    .map((text) => (text[0] === "#" ? html("span", {class: "remark"}, text) : text));
}

function start() {
  /** @type {PageData} */
  const data = JSON.parse(byId("data").textContent);
  rounding.places = data.digits;
  document.title = byId("title").textContent = data.title;
  byId("comment").append(
    ...data.comment
      .split(/\n\s*\n/)
      .filter((text) => text.trim())
      .map((text) => html("p", {}, text.trim())),
  );
  byId("answer").textContent = data.answer ?? "";
  byId("answer-box").hidden = data.answer === undefined;
  byId("answer-box").open = !data.play && !data.tree && !data.matrix && !data.bimatrix;
  byId("file").textContent = data.file;
  byId("source-box").hidden = data.source === null;
  for (const node of sourceNodes(data.source ?? "")) byId("source").append(node);
  if (data.play) new Controls(data.play);
  if (data.tree) new DealerControls(data.tree);
  if (data.matrix) showMatrix(data.matrix);
  if (data.bimatrix) showBimatrix(data.bimatrix);
  if (data.thermograph) showThermograph(data.thermograph);
}
