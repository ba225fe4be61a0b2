// What a page says, and how it answers a reader who does the unexpected.
import assert from "node:assert/strict";
import {after, describe, test} from "node:test";
import {closeBrowser, example, makePage, modelFile, visit} from "./visit.js";

const page = (name, source, ...flags) => makePage(modelFile(`${name}.orms`, source), ...flags);
const tone = (reader) => reader.page.getAttribute("#status", "class");

const HANOI = `model Hanoi {
  state peg: list[3] of 1..3 = [1, 1, 1]
  def top(p) = min(d for d in 1..3 if peg[d] == p)
  decision move(from in 1..3, to in 1..3) { when top(from) < top(to); next peg[top(from)] = to }
  terminal peg == [3, 3, 3]
  minimize steps
  view towers([[d for d in [3, 2, 1] if peg[d] == p] for p in 1..3])
}`;

describe("the story", {concurrency: 3}, () => {
  after(closeBrowser);

  test("the goal, each move's cost, and the last result are told", async () => {
    const source = `model Coin {
      param fee = 2
      state n = 3
      say "Find the false coin among", 3, "at", fee, "a go"
      decision weigh(k in 1..n div 2) {
        label "weigh", k, "against", k
        adversary (result, left) in [("tip", k)]
        say "The pans", result
        cost fee
        next n = left
      }
      decision guess { chance luck in 1..4; cost 9 * luck; next n = 1 }
      terminal n == 1 { say "This is the false coin" }
      minimize cost\n}`;
    await visit(await page("coin", source, "-D", "fee=5"), async (reader) => {
      assert.equal(await reader.text("#goal"), "Find the false coin among 3 at 5 a go.");
      assert.deepEqual(await reader.texts("#moves small"), [" cost 5", " cost 9 to 36"]);
      assert.equal(await reader.text("#caption"), "");
      await reader.chooses("weigh 1 against 1");
      await reader.sees(/^This is the false coin\. Finished with a cost of 5\./);
      assert.match(await reader.text("#events"), /weigh 1 against 1\. The pans tip\. \(cost 5\)/);
      await reader.hasLuck(0.3);
      await reader.types("u2");
      assert.match(await reader.text("#events"), /luck = 2\. \(cost 18; probability 1\/4\)/);
    });
  });

  test("a lost game of Pig is the computer's win, and only the reader's own is green", async () => {
    await visit(await makePage(example("games/pig"), "-D", "goal=6"), async (reader) => {
      await reader.hasLuck(0.99);
      await reader.touches(["die"]);
      await reader.sees(/Left has reached 6\. You win\./);
      assert.equal(await tone(reader), "good");
      await reader.page.selectOption("#seating", "Right");
      await reader.sees(/The computer wins\./);
      assert.equal(await tone(reader), "bad");
      assert.match(await reader.text("#events"), /The computer: roll\. The die shows 6\./);
      await reader.page.selectOption("#seating", "Left");
      await reader.hasLuck(0);
      await reader.page.evaluate(
        "document.querySelector('#moves button').click(), void (Math.random = () => 0.99)",
      );
      await reader.sees(/Right has reached 6\. The computer wins\./);
      assert.equal((await reader.texts("#events p")).length, 2);
    });
  });

  test("ruin is not green, even after optimal play", async () => {
    await visit(await makePage(example("uncertainty/gambler")), async (reader) => {
      await reader.hasLuck(0);
      await reader.followsHints(/Finished/);
      await reader.sees(/reward of 0\. Every move was optimal, but luck was worse/);
      assert.equal(await tone(reader), "notable");
    });
  });

  test("a domino is one piece in its owner's colour, and a value has rules", async () => {
    await visit(await makePage(example("games/domineering"), "-e", "Board(2, 3)"), async (reader) => {
      const blocks = () =>
        reader.page.$$eval(".block", (all) =>
          all.map((b) => [b.classList[1], b.getBBox().width > b.getBBox().height]),
        );
      await reader.page.selectOption("#seating", "both, Left first");
      await reader.touches([
        [2, 1],
        [1, 1],
        [1, 2],
        [1, 3],
      ]);
      assert.deepEqual(await blocks(), [
        ["left", false],
        ["right", true],
      ]);
      await reader.types("u");
      assert.deepEqual(await blocks(), [["left", false]]);
    });
    await visit(await makePage(example("games/positive_and_fuzzy")), async (reader) => {
      assert.match(
        await reader.text("#goal"),
        /Left may move to a and Right to b\. \{a \| b \|\| c \| d\} is short/,
      );
      await reader.types("1");
      assert.equal((await reader.history())[0], "from {4|2||0|-2} to {4|2}");
    });
  });

  test("a move in what is left of a row names its places, which the picture numbers", async () => {
    await visit(await makePage(example("games/kayles"), "-e", "Row(5)"), async (reader) => {
      await reader.page.selectOption("#seating", "both sides");
      await reader.touches([2, 2, 4, 5]);
      assert.deepEqual(await reader.texts(".ruler"), ["1", "2", "3", "4", "5"]);
      assert.equal((await reader.history())[1], "knock down pins 2 and 3 of 3, in places 3 to 5");
    });
  });

  test("the route through a network is marked from its start, and Undo shortens it", async () => {
    for (const [name, nodes] of [
      ["stagecoach", ["A", "C", "F"]],
      ["salesman", [1, 4, 2]],
    ])
      await visit(await makePage(example(`sequential/${name}`)), async (reader) => {
        const route = () =>
          reader.page.$$eval(".route", (slots) =>
            slots.map(({dataset}) => dataset.slot.split(":")[1].match(/\w+/g).sort().join()).sort(),
          );
        const roads = [nodes.slice(0, 2), nodes.slice(1)].map((ends) => ends.sort().join());
        await reader.touches(nodes.slice(1));
        assert.deepEqual(await route(), roads);
        await reader.types("u");
        assert.deepEqual(await route(), roads.slice(0, 1));
      });
  });

  test("a chain has no best play, and its history tells what chance did", async () => {
    await visit(await makePage(example("uncertainty/ruin")), async (reader) => {
      assert.deepEqual(await reader.texts("#score dt"), ["Steps so far", "Steps on average"]);
      await reader.hasLuck(0.1);
      await reader.types("11");
      await reader.sees(/You are ruined\. Finished with 2 steps\.$/);
      assert.deepEqual(await reader.texts("#history small"), ["You lose a coin.", "You lose a coin."]);
    });
  });

  test("the computer's domino has one outline", async () => {
    await visit(await makePage(example("games/domineering"), "-e", "Board(2, 3)"), async (reader) => {
      await reader.page.selectOption("#seating", "Left, second");
      await reader.page.locator(".latest > .block.right").waitFor();
      assert.equal(await reader.page.locator(".latest").count(), 1);
    });
  });

  test("a set of cells that starts empty has its whole board", async () => {
    const source = `model Trail {
      state n = 0
      state seen = {}
      decision step { next seen = seen + {(n + 1, 3 - n)}; next n = n + 1 }
      terminal n == 2
      minimize steps\n}`;
    await visit(await page("trail", source), async ({page}) => {
      assert.equal(await page.locator(".square").count(), 2 * 3);
    });
  });

  test("a bid is told once", async () => {
    await visit(await makePage(example("games/kuhn")), async (reader) => {
      await reader.chooses("deal the cards");
      assert.equal(await reader.text("#events"), "You: deal the cards. ");
      await reader.chooses("bet");
      assert.match(await reader.text("#events"), /^Left bets 1\. Right (calls|folds)\./);
    });
  });

  test("a large matrix game shows what dominance leaves", async () => {
    await visit(await makePage(example("matrix/kuhn_poker")), async (reader) => {
      // Kuhn (1950) is left with 8 strategies against 4.
      assert.match(await reader.text("main .note"), /removed 19 rows and 60 columns/);
      await reader.looks();
    });
  });

  test("Watch praises nobody, and wipes nothing", async () => {
    await visit(await makePage(example("games/kayles"), "-e", "Row(3)"), async (reader) => {
      await reader.types("w");
      await reader.sees(/^Player 1 wins\.$/);
      assert.notEqual(await tone(reader), "good");
    });
    await visit(await page("hanoi", HANOI), async (reader) => {
      await reader.types("1w");
      assert.doesNotMatch(await reader.text("#status"), /move\(/);
    });
    await visit(await makePage(example("sequential/queens")), async (reader) => {
      await reader.touches([
        [1, 1],
        [2, 3],
      ]);
      await reader.types("w");
      await reader.sees(/No plan from here/);
      assert.equal((await reader.history()).length, 2);
      await reader.types("ru");
      assert.equal((await reader.history()).length, 2);
    });
  });

  test("a move that leaves the least reward as it is could not have been better", async () => {
    const source = `model Bridges {
      state at = 0
      decision cross(load in (if at == 0 then [3] else [2, 5, 9])) { reward load; next at = at + 1 }
      terminal at == 2
      maximize min reward\n}`;
    await visit(await page("bridges", source), async (reader) => {
      await reader.types("12");
      await reader.sees(/reward of 3\. Every move was optimal/);
      await reader.types("u1");
      await reader.sees(/reward of 2\. The best is a reward of 3: 1 move could/);
    });
  });

  test("where the average counts, moves differ by their bias", async () => {
    const source = `model Ring {
      state at = 0
      decision go(fare in [1, 4]) { cost fare; next at = 1 - at }
      minimize average cost\n}`;
    await visit(await page("ring", source), async (reader) => {
      await reader.types("v");
      assert.deepEqual(await reader.texts("#moves small"), [" cost 1 → bias 0", " cost 4 → bias 3"]);
    });
  });

  test("an illegal tap is answered, and begins no other move", async () => {
    await visit(await page("hanoi", HANOI), async (reader) => {
      await reader.touches([2]);
      await reader.sees(/No move begins there/);
      await reader.touches([1, 3, 1, 3]);
      await reader.sees(/not a legal move/);
      await reader.touches([1]);
      assert.deepEqual(await reader.history(), ["move(from = 1, to = 3)"]);
      await reader.touches([2]);
      assert.equal((await reader.history())[1], "move(from = 1, to = 2)");
    });
  });

  test("a column takes a tap anywhere", async () => {
    await visit(await makePage(example("games/connect_four"), "-e", "Connect(3, 3, 3)"), async (reader) => {
      await reader.touches([[1, 2]]);
      assert.equal((await reader.history())[0], "drop X in column 2");
    });
  });

  test("a game with secrets is played on its picture, and tells only what may be known", async () => {
    const source = `minimax game Shells {
      state pea = 0
      state lifted = 0
      decision hide(cup in 1..3) { when turn == Left; pick cup; say "The pea goes under", cup; next pea = cup }
      decision lift(cup in 1..3) { when turn == Right; label "lift cup", cup; pick cup; next lifted = cup }
      terminal lifted > 0 { reward if lifted == pea then -2 else 1 }
      sees Left = lifted
      sees Right = lifted
      view [if cup == lifted then "." else "#" for cup in 1..3]\n}`;
    await visit(await page("shells", source), async (reader) => {
      await reader.hasLuck(0.5); // the second of three cups
      await reader.page.selectOption("#seating", "Right");
      assert.equal(await reader.text("#events"), "");
      await reader.touches([2]);
      assert.deepEqual(await reader.history(), ["lift cup 2"]);
      await reader.sees(/You win 2\./);
    });
  });

  test("without `pick`, a doubt is put to the reader", async () => {
    const nim = `impartial game Nim {
      state heap = [3, 2]
      decision take(i in 1..2, k in 1..heap[i]) { next heap[i] = heap[i] - k }
      view bars(heap, [3, 3])\n}`;
    await visit(await page("nim", nim), async (reader) => {
      await reader.touches([2]);
      await reader.sees(/Several moves fit that/);
      assert.deepEqual(await reader.texts("#moves span"), ["take(i = 2, k = 1)", "take(i = 2, k = 2)"]);
    });
    const lights = `model Lights {
      state lit = fill(true, 3, 3)
      decision press(r in 1..3, c in 1..3) {
        next lit = [[lit[i, j] != (abs(i - r) + abs(j - c) <= 1) for j in 1..3] for i in 1..3]
      }
      terminal lit == fill(false, 3, 3)
      minimize steps
      view lit\n}`;
    await visit(await page("lights", lights), async (reader) => {
      await reader.touches([[2, 2]]);
      await reader.sees(/Pick it again for “press\(r = 2, c = 2\)”/);
      await reader.touches([[2, 2]]);
      assert.deepEqual(await reader.history(), ["press(r = 2, c = 2)"]);
    });
  });

  test("a double click makes one move, and a reload keeps the game", async () => {
    await visit(await page("hanoi", HANOI), async (reader) => {
      await reader.page.dblclick("#moves button");
      await reader.page.reload();
      assert.deepEqual(await reader.history(), ["move(from = 1, to = 2)"]);
      await reader.types("u");
      assert.deepEqual(await reader.history(), []);
    });
    await visit(await makePage(example("games/kuhn")), async (reader) => {
      await reader.types("1");
      const before = await reader.page.innerHTML("#picture");
      await reader.page.reload();
      assert.equal(await reader.page.innerHTML("#picture"), before);
      assert.deepEqual(await reader.history(), ["deal the cards"]);
    });
  });

  test("a list shows all its moves, or says how many it does not", async () => {
    const source = `model Names {
      param n = 12
      state said = ""
      decision call(name in ["a long name, number " + text(i) for i in 1..n]) { next said = name }
      terminal said != ""
      minimize steps\n}`;
    await visit(await page("names", source), async ({page}) => {
      assert.equal(await page.locator("#moves button").count(), 12);
      assert.ok(
        await page.evaluate("[moves, moves.parentNode].every((e) => e.scrollHeight <= e.clientHeight)"),
      );
    });
    await visit(await page("more", source, "-D", "n=30"), async ({page}) => {
      await page.click("text=Show the other 6");
      assert.equal(await page.locator("#moves button").count(), 30);
    });
  });

  test("keys work after a side is chosen, and R keeps the side", async () => {
    await visit(await makePage(example("games/hexapawn")), async (reader) => {
      await reader.page.focus("#seating");
      await reader.page.selectOption("#seating", "both sides");
      await reader.types("1");
      assert.equal((await reader.history()).length, 1);
      await reader.types("rl");
      assert.deepEqual(await reader.history(), []);
      assert.equal(await reader.page.inputValue("#seating"), "both sides");
    });
  });

  test("a small value keeps its digits, and a long name is whole", async () => {
    const source = `solve matrix([[1, -1], [-1, 1249/1251]], ["attack at dawn", "wait for the rain"],
      ["defend the northern pass", "defend the river crossing"])`;
    await visit(await page("small", source), async (reader) => {
      assert.match(await reader.text("#score dd"), /^-1\/2501 ≈ -0\.0004$/);
      assert.match(await reader.text(".legend"), /1: defend the northern pass2: defend the river crossing/);
      await reader.looks();
      const isInside = `[...document.querySelectorAll(".chart text")].every((text) =>
        text.getBoundingClientRect().right <= text.ownerSVGElement.getBoundingClientRect().right)`;
      assert.ok(await reader.page.evaluate(isInside));
    });
  });

  test("a matrix game's controls are on the first screen", async () => {
    await visit(await makePage(example("matrix/morra")), async ({page}) => {
      for (const control of ["#rounds", "table button"]) {
        const {y, height} = await page.locator(control).last().boundingBox();
        assert.ok(y + height < page.viewportSize().height);
      }
    });
  });
});
