// Makes moves on the picture, by the thousand. The clicks are dispatched inside the page, where they are quick.
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {after, describe, test} from "node:test";
import {closeBrowser, example, examples, makePage, modelFile, openedUp, visit} from "./visit.js";

const POSITIONS = 2000;
/** It is a value, which has no picture. */
const NOT_ALL_PICKED = ["games/positive_and_fuzzy"];

/**
 * In the page: goes through the positions breadth first, and in each taps out every move that has picks. Without
 * picks, it taps what the page guesses. A tap must make that move or none, and the last must make it.
 */
function tapEveryMove(most) {
  const controls = window.inside(),
    seating = document.getElementById("seating");
  seating.selectedIndex = [...seating.options].findIndex(({text}) => text.startsWith("both"));
  controls.restart();
  const {match, screen} = controls,
    report = {positions: 0, moves: 0, unpicked: 0, faults: []};
  let made;
  controls.make = (move) => (made = move);
  // For speed, only the picture and the status line are kept up. No move is carried out, so even one that leads out
  // of the page can be tapped.
  controls.saved.write = screen.list.show = screen.stage.mark = () => {};
  // Most of the time would go into making shapes that take no tap, so only the first positions have them.
  const nothing = Object.assign(new DocumentFragment(), {style: {}, dataset: {}});
  window.wrapSvg(
    (svg) =>
      (tag, attributes, ...children) =>
        report.positions < 50 || tag === "svg" || attributes?.class === "slot"
          ? svg(tag, attributes, ...children.filter((child) => child !== nothing))
          : nothing,
  );
  controls.standing = () => ({
    status: ["", ""],
    asksForMove: true,
    choices: match.moves.map((move) => ({move, isOpen: true})),
    events: [],
    score: [],
    history: [],
  });
  const leaves = (outcome) => outcome.branches?.flatMap(leaves) ?? [outcome];
  const queue = [[]],
    seen = new Set();
  for (; report.positions < Math.min(most, queue.length) && report.faults.length < 5; report.positions++) {
    const steps = (match.steps = queue[report.positions]);
    controls.arrive(false);
    const slots = new Map([...document.querySelectorAll("[data-slot]")].map((s) => [s.dataset.slot, s]));
    const click = (name) => slots.get(name).dispatchEvent(new MouseEvent("click", {bubbles: true}));
    for (const [index, move] of match.moves.entries()) {
      const fault = (words) =>
        report.faults.push(`${move.name} in ${match.position.parts[move.part].name}: ${words}`);
      const gesture = screen.picker.gestures.find((gesture) => gesture.move === move);
      if (move.picks && !gesture) fault("its picks are not on the picture");
      if (!gesture) report.unpicked++;
      else {
        // Where there is a choice of slot or of order, it changes from one move to the next.
        const turn = report.moves++;
        const taps = gesture.taps.toSorted((a, b) => a.rank - b.rank || (turn % 2 ? -1 : 1));
        const names = taps.map((tap) => tap.slots[turn % tap.slots.length]);
        made = undefined;
        for (const name of names) {
          if (made) fault(`${made.name} was made too soon`);
          click(name);
        }
        if (!made && /^Pick it again/.test(document.getElementById("status").textContent))
          click(names.at(-1));
        const isListed = () => screen.picker.fitting.some((fit) => fit.gesture === gesture);
        if (made ? made !== move : move.picks || !isListed()) fault(`${made?.name ?? "no move"} was made`);
        screen.picker.clear();
      }
      const outcomes = leaves(move);
      for (const [leaf, {target}] of outcomes.some(({target}) => target < 0) ? [] : outcomes.entries()) {
        const key = `${target} ${match.rules.kind === "partizan" && match.turn}`;
        if (seen.has(key) || queue.length >= most) continue;
        seen.add(key);
        match.steps = [...steps];
        match.retrace([index, leaf, "reader"]);
        queue.push(match.steps);
        match.steps = steps;
      }
    }
  }
  return report;
}

/**
 * In the page: plays whole games on a board. It knows the rules, and reads the board from the screen alone. Each
 * move must change just the cells that were tapped, and leave every picture in its place.
 */
function playByTheScreen([game, rounds]) {
  const seating = document.getElementById("seating"),
    status = document.getElementById("status");
  let seed = 1,
    moves = 0;
  const anyOf = (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];
  const board = () =>
    new Map(
      [...document.querySelectorAll("[data-slot]")].map((slot) => {
        const [x, y] = ["x", "y"].map((axis) => slot.getAttribute(axis) - 1.5);
        const covers = ({style, firstChild: shape}) => {
          const [left, top] = style.transform.match(/[\d.]+/g).map(Number);
          const [width, height] = ["width", "height"].map((size) => Number(shape.getAttribute(size) ?? 1));
          return left <= x && x < left + width && top <= y && y < top + height;
        };
        return [slot.dataset.slot, [...slot.parentNode.querySelectorAll(".piece")].some(covers)];
      }),
    );
  const click = (name) =>
    document.querySelector(`[data-slot="${name}"]`).dispatchEvent(new MouseEvent("click", {bubbles: true}));
  for (let round = 0; round < rounds; round++) {
    seating.selectedIndex = [...seating.options].findIndex(({text}) => text.startsWith("both"));
    seating.dispatchEvent(new Event("change"));
    for (let turn = 0; ; turn++, moves++) {
      const before = board(),
        isOpen = (name) => before.get(name) === (game === "kayles");
      const beside = (name) =>
        name.replace(game === "kayles" || turn % 2 ? /\d+(?=\)?$)/ : /\d+(?=,)/, (n) => +n + 1);
      const cells = [...before.keys()].filter(isOpen);
      const pairs = cells.filter((name) => isOpen(beside(name))).map((name) => [name, beside(name)]);
      const legal = [...pairs, ...pairs.map((pair) => pair.toReversed())];
      if (game === "kayles") legal.push(...cells.map((name) => [name]));
      if (!legal.length !== / wins\./.test(status.textContent))
        return `with ${legal.length} moves: ${status.textContent}`;
      if (!legal.length) break;
      const taps = anyOf(legal);
      taps.forEach(click);
      if (/^Pick it again/.test(status.textContent)) click(taps.at(-1));
      const after = board(),
        changed = [...new Set([...before.keys(), ...after.keys()])].filter(
          (n) => before.get(n) !== after.get(n),
        );
      if (String(changed.sort()) !== String(taps.toSorted())) return `${taps} changed ${changed}`;
    }
  }
  return moves;
}

/** In the page: taps every move of a game with secrets, in every situation of either side. */
function tapEveryBid() {
  const controls = window.inside(),
    report = {moves: 0, faults: []};
  let made;
  controls.make = (move) => (made = move);
  controls.saved.write = () => {};
  for (const side of [0, 1]) {
    document.getElementById("seating").selectedIndex = side;
    controls.restart();
    const seen = new Set();
    for (const [node, [, , children, mover, situation]] of controls.game.nodes.entries()) {
      if (!children || mover !== side || seen.has(situation)) continue;
      seen.add(situation);
      controls.dealer.bookmark = {node, earlier: []};
      controls.arrive();
      for (const move of controls.moves) {
        made = undefined;
        for (const pick of move.picks)
          document
            .querySelector(`[data-slot$=":${pick}"]`)
            .dispatchEvent(new MouseEvent("click", {bubbles: true}));
        report.moves++;
        if (made !== move) report.faults.push(`${move.name} in ${controls.sight.words}`);
      }
    }
  }
  return report;
}

/** In the page: presses each strategy of a matrix game, and gives its label, the cell that is marked, and the report. */
function pressEveryStrategy() {
  return [...document.querySelectorAll("table button:enabled")].map((button) => {
    button.click();
    const cell = document.querySelector("td.met"),
      {rows} = cell.closest("table");
    return {
      pressed: button.textContent,
      row: cell.parentNode.cells[0].textContent,
      column: rows[0].cells[cell.cellIndex].textContent,
      payoff: cell.textContent.split(",")[0],
      report: document.getElementById("rounds").textContent,
    };
  });
}

function withoutPicks(name) {
  const source = readFileSync(example(name), "utf8").replace(/^ *pick .*\n/gm, "");
  return modelFile(`${name.replace("/", "_")}_guessed.orms`, source);
}

describe("moves on the picture", {concurrency: 2}, () => {
  after(closeBrowser);

  const tapsEveryMove =
    (file, isAllPicked, ...flags) =>
    async (t) => {
      const made = openedUp(await makePage(file, "--positions", `${POSITIONS}`, ...flags));
      assert.doesNotMatch(made.warnings, /not in the picture/);
      await visit(made, async ({page}) => {
        const {positions, moves, unpicked, faults} = await page.evaluate(tapEveryMove, POSITIONS);
        assert.deepEqual(faults, []);
        if (isAllPicked) assert.ok(moves > 0 && !unpicked, `${unpicked} moves are not on the picture`);
        t.diagnostic(`${moves} moves in ${positions} positions`);
      });
    };
  const hasSecrets = (name) => /^ *sees /m.test(readFileSync(example(name), "utf8"));
  const isOpenGame = (name) => !name.startsWith("matrix") && !hasSecrets(name);
  for (const name of examples().filter(isOpenGame))
    test(name, tapsEveryMove(example(name), !NOT_ALL_PICKED.includes(name)));
  for (const name of ["games/hexapawn", "sequential/hanoi", "sequential/princes_pub"])
    test(`${name}, guessed`, tapsEveryMove(withoutPicks(name), true));
  test("games/chomp, guessed", tapsEveryMove(withoutPicks("games/chomp"), true, "-e", "Chomp(3, 4)"));

  for (const start of ["Kayles(7)", "Octal(0.137, 8)", "Octal(4.3, 5)", "Domineering(3, 3)"])
    test(
      `the standard ${start}`,
      tapsEveryMove(modelFile(`${start}.orms`, `import heaps\nimport rulesets\nsolve ${start}`), true),
    );

  for (const name of examples().filter((name) => name.startsWith("matrix")))
    test(name, async () => {
      await visit(await makePage(example(name)), async ({page}) => {
        const rounds = await page.evaluate(pressEveryStrategy);
        assert.ok(rounds.length > 1);
        for (const {pressed, row, column, payoff, report} of rounds) {
          assert.equal(row, pressed);
          assert.ok(report.startsWith(`You picked “${row}” and Right “${column}”`), report);
          assert.equal(/ou get (\S+)[.,]/.exec(report)[1], payoff);
        }
      });
    });

  for (const name of examples().filter(hasSecrets))
    test(name, async (t) => {
      await visit(openedUp(await makePage(example(name))), async ({page}) => {
        const {moves, faults} = await page.evaluate(tapEveryBid);
        assert.deepEqual(faults, []);
        assert.ok(moves > 0);
        t.diagnostic(`${moves} moves`);
      });
    });

  for (const game of ["domineering", "kayles"])
    for (const [how, file] of [
      ["picked", example(`games/${game}`)],
      ["guessed", withoutPicks(`games/${game}`)],
    ])
      test(`${game} stays one picture, ${how}`, async () => {
        const flags = game === "domineering" ? ["-e", "Board(4, 4) + Board(2, 2)"] : [];
        await visit(await makePage(file, ...flags), async ({page}) => {
          const moves = await page.evaluate(playByTheScreen, [game, 15]);
          assert.ok(moves > 75, moves);
        });
      });
});
