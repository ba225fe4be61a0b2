// Pages made with --live solve anew. The expected figures come from the puzzles' formulas.
import assert from "node:assert/strict";
import {after, describe, test} from "node:test";
import {closeBrowser, example, hasEngine, makePage, modelFile, visit} from "./visit.js";

async function sets(reader, fields) {
  await reader.page.locator("#stop").waitFor({state: "hidden"});
  for (const [name, value] of Object.entries(fields)) await reader.page.fill(`[name=${name}]`, value);
  await reader.types(["Enter"]);
  await reader.page.locator("#stop").waitFor({state: "hidden"});
}

// Outside the suite, whose hooks do not run if it is skipped.
after(closeBrowser);

describe("live pages", {concurrency: 2, skip: !hasEngine && "`make wasm` has not been run"}, () => {
  test("Hanoi gets more discs, survives a mistake and a reload, and has its notices", async () => {
    await visit(await makePage(example("sequential/hanoi"), "--live"), async (reader) => {
      const best = async () => (await reader.texts("#score dd"))[1];
      await sets(reader, {n: "7"});
      assert.equal(await best(), `${2 ** 7 - 1}`);
      await reader.touches([1, 2]); // a slip, from which nothing is embedded
      await reader.page.locator("#history li").waitFor();
      await sets(reader, {n: "seven"});
      assert.match(await reader.text("#solving"), /could not be solved: .*`seven`/);
      assert.equal(await best(), "127");
      await reader.page.reload();
      await reader.page.locator("#history li").waitFor();
      assert.equal(await reader.page.inputValue("[name=n]"), "7");
      await reader.looks();
      await reader.passesAxe();
      await reader.page.click("#reset");
      await reader.page.locator("#stop").waitFor({state: "hidden"});
      await reader.followsHints(/Finished/);
      await reader.sees(/7 steps\. Every move was optimal/);
      assert.match(await reader.text("#licences"), /GNU LESSER GENERAL PUBLIC LICENSE/);
    });
  });

  test("the 8-puzzle takes another scramble", async () => {
    await visit(await makePage(example("sequential/eight_easy_pieces"), "--live"), async (reader) => {
      await sets(reader, {start: "[8, 6, 7, 2, 5, 4, 3, 0, 1]"});
      assert.equal((await reader.texts("#score dd"))[1], "31");
      await sets(reader, {"the-position": "Tiles(board = [1, 2, 3, 4, 5, 6, 0, 7, 8])"});
      assert.equal((await reader.texts("#score dd"))[1], "2");
      await reader.looks();
    });
  });

  test("imports, data and -D go with the page, and a long solve can be stopped", async () => {
    modelFile("fares.csv", "3,4\n5,6\n");
    modelFile("tolls.orms", "# Péage: 100% </script>\nparam toll = 1\n");
    const source = `import "tolls.orms"
      let fares = read("fares.csv")
      model Trip {
        param legs = 1
        state at = 0
        decision go { cost fares[2][2] + toll; next at = at + 1 }
        terminal at == legs
        minimize cost\n}`;
    await visit(await makePage(modelFile("trip.orms", source), "--live", "-D", "toll=4"), async (reader) => {
      await sets(reader, {legs: "3"});
      assert.equal((await reader.texts("#score dd"))[1], "30");
      await sets(reader, {toll: "1/3"});
      assert.equal((await reader.texts("#score dd"))[1], "19");
      await reader.page.fill("[name=legs]", "-1");
      await reader.page.click("#solve");
      await reader.page.click("#stop");
      await reader.page.locator("#solving", {hasText: "it was stopped"}).waitFor();
      await reader.followsHints(/Finished with a cost of 19/);
    });
  });
});
