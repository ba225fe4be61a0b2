// Plays pages as a student would. The expected figures are the puzzles' known answers.
import assert from "node:assert/strict";
import {after, describe, test} from "node:test";
import {closeBrowser, example, makePage, modelFile, visit} from "./visit.js";

describe("pages", {concurrency: 3}, () => {
  after(closeBrowser);

  test("the 8-puzzle is whole, small, and played on its tiles", async () => {
    const made = await makePage(
      example("sequential/eight_easy_pieces"),
      "-e",
      "Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1])",
    );
    assert.equal(made.warnings, "");
    assert.ok(made.bytes < 10e6);
    await visit(made, async (reader) => {
      assert.match(await reader.text("#extent"), /whole solution: 181,440 positions/);
      await reader.touches([
        [1, 1],
        [2, 2],
      ]); // the first is not beside the gap
      assert.equal(await reader.state(), "board = [8, 6, 7, 2, 0, 4, 3, 5, 1]");
      await reader.types("h");
      await reader.looks();
      await reader.types("u");
      await reader.followsHints(/Finished/);
      await reader.sees(/31 steps\. Every move was optimal/); // one of the two hardest positions
    });
  });

  test("Hanoi is played from peg to peg, and watched", async () => {
    await visit(await makePage(example("sequential/hanoi")), async (reader) => {
      assert.equal(await reader.page.title(), "The Towers of Hanoi, in the fewest moves");
      assert.match(await reader.text("#comment"), /^A tower of discs stands/);
      assert.match(await reader.text("#source"), /model Hanoi \{/);
      await reader.touches([1, 3, 1, 2, 3, 2, 1]);
      await reader.looks();
      await reader.touches([3, 2, 1, 2, 3, 1, 3]);
      await reader.sees(/7 steps\. Every move was optimal/);
      await reader.page.click("#restart");
      await reader.touches([1, 2]);
      await reader.page.click("#watch");
      await reader.sees(/8 steps\. The best is 7 steps: 1 move could/);
    });
  });

  test("Prince's Pub is poured, with undo and values", async () => {
    await visit(await makePage(example("sequential/princes_pub")), async (reader) => {
      await reader.types(["ArrowRight", "ArrowRight", "Enter"]);
      assert.equal(await reader.state(), "mug = [5, 0, 3]");
      await reader.page.click("#undo");
      await reader.touches([1, 2, 2, 3]);
      await reader.types("vh");
      await reader.sees(/Try “pour\D*3\D*1.*”\. From here, optimal play gives 4 steps/);
      assert.deepEqual(await reader.texts("#score dd"), ["2", "6", "4"]);
      await reader.looks();
      await reader.touches([3, 1, 2, 3, 1, 2, 2, 3]);
      await reader.sees(/6 steps\. Every move was optimal/);
    });
  });

  test("N-Queens has dead ends, and a solution", async () => {
    await visit(await makePage(example("sequential/queens")), async (reader) => {
      const place = (columns) => reader.touches(columns.map((column, row) => [row + 1, column]));
      await place([1, 3, 5, 2, 4]);
      await reader.sees(/dead end/);
      await reader.types("r");
      await place([1, 5, 8, 6, 3, 7, 2, 4]);
      await reader.sees(/8 steps\. Every move was optimal/);
      await reader.looks();
    });
  });

  test("the fair coin is drawn by its probabilities", async () => {
    await visit(await makePage(example("uncertainty/coin_expected")), async (reader) => {
      assert.deepEqual(await reader.texts("#score dd"), ["0", "13/7"]);
      await reader.hasLuck(0.86); // just above 6/7
      await reader.chooses(/^weigh\D*3/);
      await reader.sees(/1 step\. Every move was optimal/);
      await reader.types("u");
      await reader.hasLuck(0.85);
      await reader.chooses(/^weigh\D*3/);
      assert.match(await reader.text("#events"), /probability 6\/7/);
      await reader.looks();
      await reader.types("1");
      await reader.sees(/2 steps/);
    });
  });

  test("the adversary does its worst", async () => {
    await visit(await makePage(example("uncertainty/coin_worst_case")), async (reader) => {
      await reader.chooses(/^weigh\D*1\b/);
      assert.match(await reader.state(), /n = 10/);
      await reader.followsHints(/Finished/);
      await reader.sees(/4 steps\. The best is 3 steps at worst/);
    });
  });

  test("Gee Park flies", async () => {
    await visit(
      await makePage(example("sequential/gee_park")),
      async (reader) => {
        await reader.types("5");
        assert.equal(await reader.page.locator("#moves button").count(), 1);
        for (const speed of ["vx", "vy"]) await reader.page.getByLabel(speed).press("End");
        await reader.looks();
        await reader.types("1");
        await reader.sees(/cost of 200\. The best is a cost of 80/);
        await reader.page.locator(".flyer").waitFor({state: "detached"});
        await reader.page.evaluate(`window.flights = [];
        new MutationObserver(() => document.querySelector(".flyer")?.getAnimations().forEach((flight) =>
          flights.push(flight.effect.getKeyframes()))).observe(picture, {childList: true})`);
        await reader.page.click("#watch");
        await reader.sees(/cost of 80\. Every move was optimal/);
        const [flight] = await reader.page.evaluate("flights");
        assert.equal(new Set(flight.map((frame) => frame.transform)).size, 20); // 4 m and 3/4 beyond, in quarters
        await reader.page.locator(".flyer").waitFor({state: "detached"});
        await reader.looks();
      },
      {animated: true},
    );
  });

  test("Kayles is won as Dudeney won it, and lost by the second player", async () => {
    await visit(await makePage(example("games/kayles")), async (reader) => {
      await reader.touches([4], 2);
      await reader.looks();
      await reader.touches([4], 2);
      assert.equal((await reader.history())[0], "knock down pin 4 of 11, in part 2");
      await reader.followsHints(/\bwins?\. /);
      await reader.sees(/You win\. No move could/);
      await reader.page.selectOption("#seating", "second");
      while (!/computer wins/.test(await reader.text("#status"))) {
        await reader.page.locator("#moves button:enabled").first().click();
        await reader.sees(/Your turn|wins?\. /);
        assert.doesNotMatch(await reader.text("#status"), /You win/);
      }
    });
  });

  test("noughts and crosses is drawn, and a slip is punished", async () => {
    await visit(await makePage(example("games/noughts_and_crosses")), async (reader) => {
      assert.match(await reader.text("#extent"), /5,478 positions/);
      await reader.touches([[1, 1]]);
      await reader.page.locator("#events", {hasText: "The computer: mark (2, 2)."}).waitFor();
      await reader.looks();
      await reader.followsHints(/draw\. No|wins?\. /);
      await reader.sees(/The board is full\. The game is a draw\./);
      await reader.page.selectOption("#seating", "both sides");
      await reader.touches([
        [2, 2],
        [1, 2],
      ]);
      await reader.page.click("#watch");
      await reader.sees(/Left wins\. 1 move could/);
    });
  });

  test("a 2 x 2 game with two payoffs has its best replies, and is played from either side", async () => {
    await visit(await makePage(example("matrix/battle_of_the_sexes")), async (reader) => {
      assert.deepEqual(await reader.texts("td.played"), ["2, 1", "1, 2"]);
      await reader.sees(
        /At p = 0\.50 and q = 0\.50, Left would average 0\.75 \(better: more opera\) and Right 0\.75 \(better: more football\)/,
      );
      await reader.page.fill("#p", "1");
      await reader.page.fill("#q", "1");
      await reader.sees(/Left would average 2\.00 and Right 1\.00\. This is an equilibrium/);
      await reader.page.click("text=Equilibrium 2");
      await reader.sees(/Left would average 0\.67 and Right 0\.67\. This is an equilibrium/);
      await reader.page.click("button.left >> text=football");
      assert.equal(
        await reader.text("#rounds"),
        "You picked “football” and Right “football”. You get 1, and Right gets 2.",
      );
      await reader.page.selectOption("#seating", "Right");
      await reader.page.selectOption("#opponent", "last");
      for (const choice of ["football", "opera", "opera"])
        await reader.page.click(`button.right >> text=${choice}`);
      assert.equal(
        await reader.text("#rounds"),
        "You picked “opera” and Left “opera”. You get 1, and Left gets 2.",
      );
      await reader.looks();
    });
  });

  test("each of the other classic 2 x 2 games can be played against an equilibrium", async () => {
    const rounds = {
      prisoners_dilemma: "You picked “quiet” and Right “confess”. You get -3, and Right gets 0.",
      stag_hunt: "You picked “stag” and Right “hare”. You get 0, and Right gets 3.",
      chicken: "You picked “swerve” and Right “swerve”. You get 0, and Right gets 0.",
      matching_pennies: "You picked “heads” and Right “heads”. You get 1, and Right gets -1.",
    };
    for (const [name, round] of Object.entries(rounds))
      await visit(await makePage(example(`matrix/${name}`)), async (reader) => {
        await reader.hasLuck(0.3);
        await reader.page.click("button.left");
        assert.equal(await reader.text("#rounds"), round);
        await reader.looks();
      });
  });

  test("a larger game with two payoffs has no plot, and a degenerate one may fill it", async () => {
    const tall = modelFile(
      "tall.orms",
      "solve matrix([[(3, 3), (3, 2)], [(2, 2), (5, 6)], [(0, 3), (6, 1)]])",
    );
    await visit(await makePage(tall), async (reader) => {
      assert.equal(await reader.page.locator(".chart").count(), 0);
      assert.match((await reader.texts("#equilibria li"))[0], /Left gets 4 by row 2: 1\/3, row 3: 2\/3/);
      await reader.looks();
    });
    const idle = modelFile("idle.orms", "solve matrix([[(1, 2), (1, 0)], [(1, 0), (1, 1)]])");
    await visit(await makePage(idle), async (reader) => {
      assert.equal(await reader.page.locator(".region").count(), 1);
      await reader.looks();
    });
  });

  test("--digits rounds what a page shows", async () => {
    await visit(await makePage(example("matrix/exam"), "--digits", "2"), async (reader) => {
      assert.deepEqual(await reader.texts("td.mix.left"), ["0.57", "0.43", "0"]);
    });
  });

  test("the 3 x 5 matrix game has its graphical method", async () => {
    await visit(await makePage(example("matrix/exam")), async (reader) => {
      assert.deepEqual(await reader.texts("td.mix.left"), ["4/7", "3/7", "0"]);
      await reader.page.fill("#p", "1");
      await reader.sees(/best reply is a, and Left would average -1\.00/);
      await reader.page.click("#watch");
      await reader.sees(/At p = 4\/7, Left makes sure of the value, 16\/7/);
      await reader.hasLuck(0.3);
      await reader.page.click("table button");
      assert.match(await reader.text("#rounds"), /You picked “A” and Right “b”, so you get 4/);
      await reader.looks();
    });
  });

  test("Kuhn poker hides the other card until the showdown", async () => {
    await visit(await makePage(example("games/kuhn")), async (reader) => {
      const shown = [];
      // The deals are drawn in the order JQ, JK, QJ, QK, KJ, KQ.
      for (const lot of [0.99, 0.7]) {
        await reader.types("r");
        await reader.hasLuck(lot);
        await reader.chooses("deal the cards");
        await reader.page.check("#values");
        await reader.types("h");
        shown.push(await reader.page.innerHTML("body > main"));
      }
      assert.equal(shown[0], shown[1]);
      assert.match(await reader.text("#caption"), /yours = K, theirs = "\?"/);
      await reader.looks();
      await reader.chooses("bet");
      await reader.sees(/You win 1\./); // a jack folds, and is not shown
      assert.match(await reader.text("#caption"), /theirs = "\?", bids = \["bet", "fold"\]/);
      await reader.types("r");
      await reader.hasLuck(0.2);
      await reader.types("12");
      await reader.sees(/The computer wins 2\./); // a bluff meets the king
      assert.match(await reader.text("#caption"), /yours = J, theirs = K/);
      assert.deepEqual(await reader.texts("#score dd"), ["2", "-0.50", "-1/18"]);
      await reader.types("u");
      await reader.sees(/Your turn/);
    });
  });

  test("Leduc hold'em is played as Right, and watched", async () => {
    await visit(await makePage(example("games/leduc")), async (reader) => {
      await reader.hasLuck(0.5);
      await reader.page.selectOption("#seating", "Right");
      assert.equal((await reader.texts("#score dd"))[2], "≈0.09");
      await reader.chooses("call");
      assert.match(await reader.state(), /board = [JQK], theirs = "\?"/);
      await reader.page.check("#values");
      await reader.looks();
      await reader.page.click("#watch");
      await reader.sees(/The game is over/);
    });
  });

  test("a bite of many squares is made at its corner", async () => {
    await visit(await makePage(example("games/chomp"), "-e", "Chomp(2, 3)"), async (reader) => {
      await reader.page.selectOption("#seating", "both sides");
      await reader.touches([[1, 2]]);
      assert.equal(await reader.state(), "length = [1, 1]");
    });
  });

  test("a partizan game has a thermograph", async () => {
    await visit(
      await makePage(example("games/domineering"), "-e", "Board(2, 2) + Board(2, 3)"),
      async (reader) => {
        assert.match(await reader.text("#thermograph p"), /mean 3\/4 and temperature 5\/4/); // +-1 + {2 | -1/2}
        await reader.types("v");
        await reader.looks();
        await reader.followsHints(/\bwins?\. /);
        await reader.sees(/You win/);
      },
    );
  });

  test("past its size a page says so, and still has the optimal play", async () => {
    const made = await makePage(example("sequential/hanoi"), "--positions", "8");
    assert.match(made.warnings, /8 positions nearest to optimal play/);
    await visit({...made, name: "cut"}, async (reader) => {
      assert.match(await reader.text("#extent"), /Not every position fits/);
      assert.equal(await reader.page.locator("#moves button:disabled").count(), 1);
      await reader.touches([1, 2]);
      await reader.sees(/not in this page/);
      await reader.followsHints(/Finished/);
      await reader.sees(/7 steps/);
    });
  });

  test("totals are exact, with a discount and after `finish`", async () => {
    const model = modelFile(
      "orchard.orms",
      `model Orchard {
      state year: 1..3 = 1
      state trees = [true, false]
      decision pick {
        when year < 3
        reward 1/3
        next year = year + 1
      }
      decision sell {
        when year == 3
        reward 1
        finish
      }
      discount 1/2
      maximize reward\n}`,
    );
    await visit(await makePage(model), async (reader) => {
      await reader.looks();
      await reader.types("111");
      await reader.sees(/a reward of 3\/4\./); // 1/3 + 1/6 + 1/4
    });
  });

  test("a model's text stays text", async () => {
    const text = `</script><!--<script><img src=x onerror="alert(1)"> &amp; \\n '{{data}}'`;
    const literal = JSON.stringify(text);
    const source =
      `# <b>Bold</b>. ${text}\nmodel Odd {\n  state said = ""\n  decision say(words in [${literal}]) {\n` +
      `    next said = words\n  }\n  terminal said != ""\n  minimize steps\n  view [[said, "<i>"]]\n}\n`;
    await visit(await makePage(modelFile("<u>&.orms", source)), async (reader) => {
      assert.equal(await reader.page.title(), "<b>Bold</b>");
      assert.equal((await reader.text("#comment")).trim(), text);
      assert.equal(await reader.text("#source"), source);
      assert.equal(await reader.text("#file"), "<u>&.orms");
      await reader.chooses(`say(words = ${literal})`);
      assert.equal((await reader.texts("#picture text")).join(" "), `${text} <i>`);
      assert.equal(await reader.page.locator("img, i, u, b:not(#events b)").count(), 0);
    });
  });
});
