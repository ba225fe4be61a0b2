// Fills in the page.

const LONGEST_BARE_GOAL = 70;

/**
 * The source, with its comments set apart.
 * @param {string} source
 */
function sourceNodes(source) {
  return source
    .split(/("(?:[^"\\\n]|\\.)*"|#.*)/)
    .map((text) => (text[0] === "#" ? html("span", {class: "remark"}, text) : text));
}

/**
 * All that surrounds the puzzle. Beside a goal that is long enough to tell the rules, the comment is folded away.
 * @param {PageData} data
 */
function showHeading(data) {
  const paragraphs = data.comment.split(/\n\s*\n/).filter((text) => text.trim());
  const isFolded = paragraphs.length > 0 && (data.goal?.length ?? 0) > LONGEST_BARE_GOAL;
  document.title = byId("title").textContent = data.title;
  byId("goal").textContent = data.goal ?? "";
  byId("comment").replaceChildren(...paragraphs.map((text) => html("p", {}, text.trim())));
  if (isFolded) byId("comment-box").append(byId("comment"));
  else byId("title").after(byId("comment"));
  byId("comment-box").hidden = !isFolded;
  byId("answer").textContent = data.answer ?? "";
  byId("answer-box").hidden = data.answer === undefined;
  byId("answer-box").open = !data.play && !data.tree && !data.matrix && !data.bimatrix;
  byId("file").textContent = data.file;
  byId("source-box").hidden = data.source === null;
  byId("source").replaceChildren();
  for (const node of sourceNodes(data.source ?? "")) byId("source").append(node);
}

/** @type {Controls | DealerControls | undefined} */
let controls;

/**
 * In place of the one before, if any.
 * @param {PageData} data
 * @param {Saved} saved
 * @param {Ask} ask For more of a live page's positions.
 */
function showPuzzle(data, saved, ask) {
  const {play} = data;
  controls?.stop();
  onkeydown = null;
  byId("main").replaceChildren();
  rounding.places = data.digits;
  if (play)
    controls = new Controls(data, play.numbers ? new LiveGraph(play, ask) : new SolvedGraph(play), saved);
  if (data.tree) controls = new DealerControls(data, data.tree, saved);
  if (data.matrix) showMatrix(data.matrix);
  if (data.bimatrix) showBimatrix(data.bimatrix);
  if (data.thermograph) showThermograph(data.thermograph);
}

function start() {
  const text = byId("data").textContent;
  /** @type {PageData} */
  const data = JSON.parse(text);
  if (byId("bundle")) return void new LivePage(data);
  showHeading(data);
  showPuzzle(data, new Saved(text), askingParent());
}
