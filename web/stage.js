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
    match.make(match.chosen);
  }
  return points;
}

/** @param {Scene} scene @param {Point[]} inSight */
function drawScene(scene, inSight) {
  switch (scene.kind) {
    case "board":
      return drawBoard(scene.rows);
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
  /**
   * @param {HTMLElement} element
   * @param {SolvedGraph | undefined} graph
   * @param {(slot: string) => void} onPick
   */
  constructor(element, graph, onPick) {
    this.element = element;
    this.onPick = onPick;
    this.inSight = graph ? plottedPoints(graph) : [];
    /** @type {Map<string, string>} The transform of each piece, by its picture's number and its key. */
    this.places = new Map();
    /** @type {Map<string, SVGElement>} */
    this.slots = new Map();
  }

  /** @param {Position} position @param {boolean} animated */
  show(position, animated) {
    this.slots.clear();
    const {parts} = position,
      finished = [{name: "Finished"}];
    this.element.replaceChildren(
      ...(parts.length ? parts : finished).map((part, i) =>
        this.drawPart(part, i, parts.length > 1 ? partInWords(position, i) : ""),
      ),
    );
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
    this.element.style.setProperty("--widest", `${Math.max(...widths)}`);
    this.element.style.setProperty("--together", `${widths.reduce((a, b) => a + b)}`);
  }

  /** @param {Part} part @param {number} index @param {string} caption */
  drawPart(part, index, caption) {
    let slotCount = 0;
    const figures = scenesOf(part).map(({label, scene}) => {
      const {width, height, shapes, slots} = drawScene(scene, this.inSight);
      const targets = slots.map((box) => this.drawSlot(box, slotName(index, slotCount++)));
      const isOwnName = scene.kind === "text" && scene.text === caption;
      return html(
        "figure",
        {},
        canvas(width, height, label || part.name, [...shapes, ...targets]),
        html("figcaption", {}, isOwnName ? "" : [caption, label].filter(Boolean).join(": ")),
      );
    });
    return html("div", {class: "part"}, ...figures);
  }

  /** @param {Slot} place @param {string} name */
  drawSlot(place, name) {
    const slot = slotShape(place, {class: "slot", "data-slot": name});
    slot.onclick = () => this.onPick(name);
    this.slots.set(name, slot);
    return slot;
  }

  /**
   * Gives a style to just these slots.
   * @param {"live" | "offered" | "marked"} style
   * @param {string[]} names
   */
  mark(style, names) {
    const chosen = new Set(names);
    for (const [name, slot] of this.slots) slot.classList.toggle(style, chosen.has(name));
  }

  /** Resolves when nothing moves any more. */
  settled() {
    return Promise.allSettled(
      this.element.getAnimations({subtree: true}).map((animation) => animation.finished),
    );
  }
}
