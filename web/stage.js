// Shows a position, and animates the change from the one before.

const MOVE_TIME = 450;
const FLIGHT_TIME = 1600;

/**
 * What the plots along optimal play contain.
 * @param {SolvedGraph} graph
 * @returns {Point[]}
 */
function plottedPoints(graph) {
  const match = new Match(graph, seatingsFor("model")[0]),
    points = [];
  for (let steps = 0; steps < 100; steps++) {
    for (const {scene} of match.position.parts.flatMap(scenesOf))
      if (scene.kind === "plot") points.push(...scene.points, ...scene.lines.flat());
    if (!match.chosen || !leavesOf(match.chosen).every((leaf) => graph.has(leaf))) break;
    match.make(match.chosen, "watch");
  }
  return points;
}

/** @param {Scene} scene @param {Point[]} inSight @param {Block[]} blocks */
function drawScene(scene, inSight, blocks) {
  switch (scene.kind) {
    case "board":
      return drawBoard(scene.rows, blocks);
    case "counters":
      return drawCounters(scene.count);
    case "bars":
      return drawBars(scene.heights, scene.tops);
    case "towers":
      return drawTowers(scene.stacks);
    case "plot":
      return drawPlot(scene.points, scene.lines, inSight);
    case "drawing":
      return drawShapes(scene.width, scene.height, scene.shapes);
    case "text":
      return drawText(scene.text);
  }
}

/**
 * A disc goes up, across and down; anything else goes straight.
 * @param {SVGElement} shape
 * @param {string} from
 */
function animatePiece(shape, from) {
  const to = shape.style.transform,
    {lift} = shape.dataset;
  if (from === to) return;
  const lifted = (/** @type {string} */ place) => place.replace(/, .*px\)/, `, ${lift}px)`);
  const places = lift ? [from, lifted(from), lifted(to), to] : [from, to];
  shape.animate(
    places.map((transform) => ({transform})),
    {duration: motion(MOVE_TIME * (lift ? 1.5 : 1)), easing: "ease-in-out"},
  );
}

/**
 * A dot flies along a new line and draws it, taking the same time from each point to the next.
 * @param {SVGPolylineElement} line
 */
function animateFlight(line) {
  const points = Array.from(line.points),
    duration = motion(FLIGHT_TIME),
    lengths = [0];
  if (points.length < 2 || !duration) return;
  for (const [i, {x, y}] of points.slice(1).entries())
    lengths.push(lengths[i] + Math.hypot(x - points[i].x, y - points[i].y));
  line.animate(
    lengths.map((length) => ({strokeDasharray: `${length}px ${line.getTotalLength()}px`})),
    duration,
  );
  const flyer = svg("circle", {r: 8, class: "dot flyer"});
  line.parentNode?.append(flyer);
  flyer.animate(
    points.map(({x, y}) => ({transform: `translate(${x}px, ${y}px)`})),
    duration,
  ).onfinish = () => flyer.remove();
}

class Stage {
  /** Whether boards show the numbers by which moves are told: those of several rows, and those of one. */
  numbersCells = false;
  numbersRows = false;

  /**
   * @param {HTMLElement} element
   * @param {Point[]} inSight What plots must have room for.
   * @param {(slot?: string) => void} onTap
   */
  constructor(element, inSight, onTap) {
    this.element = element;
    this.inSight = inSight;
    /** @type {Map<string, string>} The transform of each piece, by its picture's number and its key. */
    this.places = new Map();
    /** @type {{name: string, shape: SVGElement}[]} */
    this.slots = [];
    /** @type {{names: string[], shape: SVGElement}[]} With the slots that each covers. */
    this.blocks = [];
    element.addEventListener("click", ({target}) => {
      if (target instanceof SVGElement) onTap(target.dataset.slot);
    });
  }

  /** @param {Layout} layout @param {boolean} animated */
  show({panels}, animated) {
    this.slots = [];
    this.blocks = [];
    this.element.replaceChildren(...panels.map((panel, i) => this.drawPanel(panel, i, panels.length > 1)));
    this.shareScale();
    const before = this.places;
    this.places = new Map();
    for (const [number, picture] of [...this.element.querySelectorAll("svg")].entries())
      for (const shape of /** @type {NodeListOf<SVGElement>} */ (picture.querySelectorAll("[data-key]"))) {
        const key = `${number} ${shape.dataset.key}`,
          from = before.get(key);
        this.places.set(key, shape.style.transform);
        if (!animated) continue;
        if (from !== undefined) animatePiece(shape, from);
        else if (shape instanceof SVGPolylineElement) animateFlight(shape);
        else shape.animate({opacity: [0, 1]}, motion(MOVE_TIME));
      }
  }

  shareScale() {
    const widths = Array.from(
      this.element.querySelectorAll("svg"),
      (picture) => picture.viewBox.baseVal.width,
    );
    this.element.style.setProperty("--count", `${widths.length}`);
    this.element.style.setProperty("--widest", `${Math.max(...widths)}`);
    this.element.style.setProperty("--together", `${widths.reduce((a, b) => a + b, 0)}`);
  }

  /** @param {Panel} panel @param {number} index @param {boolean} isNumbered */
  drawPanel({figures, blocks = []}, index, isNumbered) {
    const drawn = figures.map(({label, scene, pieces, isGone}, number) => {
      /** @type {Drawing} */
      const {
        width,
        height,
        shapes,
        slots,
        blocks: filled = [],
      } = drawScene(scene, this.inSight, number ? [] : blocks);
      for (const {keys, shape} of filled)
        this.blocks.push({names: keys.map((key) => slotName(index, number, key)), shape});
      const targets = slots.map((slot) => this.drawSlot(slot, slotName(index, number, slot.key)));
      const isRuled =
        scene.kind === "board" && (scene.rows.length > 1 ? this.numbersCells : this.numbersRows);
      /** @type {Point} */
      const margin = isRuled ? [scene.rows.length > 1 ? RULER : 0, RULER] : [0, 0];
      const description = [label, pieces.map(({part}) => part.name).join(" + ")].filter(Boolean).join(" of ");
      return html(
        "figure",
        {class: isGone ? "gone" : false},
        canvas(
          width,
          height,
          description || "Nothing is left",
          [...shapes, ...(isRuled ? drawRulers(slots) : []), ...targets],
          margin,
        ),
        html("figcaption", {}, label),
      );
    });
    // Without a `view`, only a part's name tells its parameters.
    const [{pieces, scene}] = figures,
      isBare = figures.length === 1 && pieces.length === 1 && !pieces[0].part.views && scene.kind !== "text";
    const name = isNumbered ? `Part ${index + 1}${isBare ? `: ${pieces[0].part.name}` : ""}` : "";
    return html("div", {class: "part", "data-name": name || false}, ...drawn);
  }

  /** @param {Slot} place @param {string} name */
  drawSlot(place, name) {
    const shape = slotShape(place, {class: "slot", "data-slot": name});
    this.slots.push({name, shape});
    return shape;
  }

  /**
   * Gives a style to just these slots. The latest move is outlined as a whole if it made a block.
   * @param {"live" | "offered" | "marked" | "latest" | "refused" | "route"} style
   * @param {string[]} names
   */
  mark(style, names) {
    const chosen = new Set(names);
    for (const block of style === "latest" ? this.blocks : [])
      if (
        block.shape.classList.toggle(
          style,
          block.names.every((name) => chosen.has(name)),
        )
      )
        for (const name of block.names) chosen.delete(name);
    for (const {name, shape} of this.slots) shape.classList.toggle(style, chosen.has(name));
  }

  /** Resolves when nothing moves any more. */
  settled() {
    return Promise.allSettled(
      this.element.getAnimations({subtree: true}).map((animation) => animation.finished),
    );
  }
}
