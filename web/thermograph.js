// The thermograph of a partizan game's value. By custom, larger numbers lie to the left.

/** @param {Thermograph} thermograph */
function showThermograph({value, mean, temperature, walls}) {
  /** @type {Point[][]} */
  const sides = walls.map((wall) => wall.map(({stop, tax}) => [roughly(stop), roughly(tax)]));
  const heat = Math.max(0, roughly(temperature)),
    middle = roughly(mean),
    margin = (heat || 1) / 3;
  /** @type {Point[]} */
  const [foot, top] = [
    [middle, heat],
    [middle, heat ? heat + margin : 1],
  ];
  const chart = new Chart([[sides[0][0][0] + margin, 0], [sides[1][0][0] - margin, 0], top], {
    x: "stops (Left's gains lie to the left)",
    y: "tax on each move",
    mirrored: true,
    base: 2,
  });
  const shapes = sides.flatMap((corners, side) => [
    chart.line(corners, "", COLOURS[side]),
    chart.label(corners[0], [side ? 14 : -14, -14], briefly(walls[side][0].stop), COLOURS[side]),
  ]);
  shapes.push(chart.line([foot, [middle, chart.up.low + chart.up.span]]));
  const words =
    `The start has the value ${value}, with mean ${briefly(mean)} and temperature ${briefly(temperature)}. ` +
    (heat
      ? "Left's wall (blue) and Right's (red) meet at that temperature, and go on as one mast."
      : "Nothing is to be gained by moving first, beyond an infinitesimal, so the thermograph is a bare mast.");
  byId("main").append(
    html(
      "section",
      {id: "thermograph", class: "card wide"},
      html("h2", {}, "Thermograph"),
      html("p", {}, words),
      chart.whole(words, [...shapes, chart.dot(foot)]),
    ),
  );
}
