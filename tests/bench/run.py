"""Times ormsc beside other programs, checks every answer, and prints the tables of docs/performance.md.

    run.py ORMSC [SECTION ...]

The sections are c, yardstick, plain, students, jobs, python, prolog, matrix, nash, wasm, startup and growth.
Without any, all of them run.
"""
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import lrsnash
from timing import HERE, Bench, Command, Run, print_header, print_row, ratio


class Workload(NamedTuple):
    """A model. The programs of the same name take the values of its parameters as arguments, in this order."""

    title: str
    name: str
    parameters: dict[str, int | list[int]]

    @property
    def arguments(self) -> list[str]:
        values = self.parameters.values()
        return [str(number) for value in values for number in (value if isinstance(value, list) else [value])]

    def solve(self, bench: Bench, answer: str, *flags: str) -> Run:
        defines = [word for name, value in self.parameters.items() for word in ("-D", f"{name}={value}")]
        return bench.solve(HERE / "models" / f"{self.name}.orms", answer, [*defines, *flags])


def hanoi(discs: int, pegs: int) -> Workload:
    return Workload(f"Hanoi, {discs} discs, {pegs} pegs", "hanoi", {"n": discs, "pegs": pegs})


def knapsack(capacity: int) -> Workload:
    return Workload(f"Knapsack, capacity {capacity:,}", "knapsack", {"capacity": capacity})


def salesman(cities: int) -> Workload:
    return Workload(f"Salesman, {cities} cities", "salesman", {"cities": cities})


def in_c(bench: Bench, workload: Workload) -> Command:
    return [bench.compiled(workload.name), *workload.arguments]


def against_c(bench: Bench) -> None:
    korf = [5, 12, 10, 7, 15, 11, 14, 0, 8, 2, 1, 13, 3, 4, 9, 6]
    workloads = [
        hanoi(14, 3), hanoi(11, 4), knapsack(20_000), salesman(20),
        Workload("15-puzzle, Korf's no. 4", "fifteen", {"korf": korf}),
        Workload("Inventory, 52 weeks", "inventory", {"weeks": 52}),
        Workload("Grundy's game, heap of 30,000", "grundy", {"heap": 30_000}),
    ]
    print_header("workload", "ormsc", "C", "ratio", "ormsc's memory", "C's memory")
    for workload in workloads:
        theirs = bench.timed(in_c(bench, workload))
        ours = workload.solve(bench, theirs.output)
        print_row(workload.title, ours.time, theirs.time, ratio(ours.seconds, theirs.seconds), ours.memory, theirs.memory)


def against_yardstick(bench: Bench) -> None:
    """These have no baseline of their own, so the salesman in C stands for the machine's speed."""
    workloads = [
        (Workload("Discounted queue, 2,001 states", "queue", {}), "137590122453025367941739434213106"),
        (Workload("Gambler, goal 1,000", "gambler", {}), "210343155548620707215870736128"),
        (Workload("Connect Four, 5 × 4", "connect_four", {}), "0 3945711"),
        (Workload("Domineering, 5 × 5", "domineering", {}), "0"),
        (Workload("Leduc hold'em", "leduc", {}), "-0.085606"),
    ]
    yardstick = bench.timed(in_c(bench, salesman(20)))
    print_header("workload", "ormsc", "yardstick", "ratio", "ormsc's memory")
    for workload, answer in workloads:
        ours = workload.solve(bench, answer)
        print_row(workload.title, ours.time, yardstick.time, ratio(ours.seconds, yardstick.seconds), ours.memory)


# By name, whose first word names the model: the title, the answer and the flags.
PLAIN: dict[str, tuple[str, str, list[str]]] = {
    "tour": ("Salesman, 18 cities, no domains", "224", []),
    "crow": ("The same, with `sqrt` distances", "363.802503", []),
    "cube": ("Pocket cube, all 3,674,160 states", "3674160", []),
    "maze": ("Maze of 300 × 300, as a list", "598", []),
    "slices": ("Longest common subsequence, by slices", "461", []),
    "roads": ("100,000 roads, as a table", "221", []),
    "yahtzee": ("Yahtzee, two boxes", "7.1224", []),
    "slippery": ("Gridworld, 60 × 60, to 6 places", "-0.798828", []),
    "slippery 20": ("The same, solved exactly, to 20 places", "-0.79882793286505602770", ["-D", "places=20"]),
    "slippery_large": ("Gridworld, 300 × 300, `within`", "-20.438", ["-D", "n=300", "-D", "rate=0.999"]),
    "cars": ("Car rental, `within`", "421.395", []),
    "who_wins": ("Who wins Domineering, 6 × 6", "N", []),
    "pegs": ("English solitaire, all solutions counted", "40861647040079968", []),
}


def solve_plain(bench: Bench, name: str, *more_flags: str, runs: int = 2) -> Run:
    _, answer, flags = PLAIN[name]
    return bench.solve(HERE / "plain" / f"{name.split()[0]}.orms", answer, [*flags, *more_flags], runs)


def plain_models(bench: Bench) -> None:
    yardstick = bench.timed(in_c(bench, salesman(20)))
    print_header("workload", "ormsc", "yardstick", "ratio", "ormsc's memory")
    for name, (title, _, _) in PLAIN.items():
        ours = solve_plain(bench, name)
        print_row(title, ours.time, yardstick.time, ratio(ours.seconds, yardstick.seconds), ours.memory)


def student_models(bench: Bench) -> None:
    """Each has no domains, and a twin in plain Python that gives the expected answer."""
    print_header("model", "ormsc", "Python", "ratio")
    for model in sorted((HERE / "students").glob("*.orms")):
        theirs = bench.timed([sys.executable, model.with_suffix(".py")])
        ours = bench.solve(model, theirs.output)
        print_row(f"`{model.stem}`", ours.time, theirs.time, ratio(ours.seconds, theirs.seconds))


def on_two_cores(bench: Bench) -> None:
    """In wall time, so the machine must be idle. The runs take turns, as a shared host's speed drifts."""

    def wall_seconds(name: str, jobs: int) -> float:
        start = time.perf_counter()
        solve_plain(bench, name, "--jobs", str(jobs), runs=1)
        return time.perf_counter() - start

    bench.compiled("measure")
    print_header("workload", "`--jobs 1`", "`--jobs 2`", "ratio")
    for name, runs in ("cube", 15), ("pegs", 1):
        pairs = [(wall_seconds(name, 1), wall_seconds(name, 2)) for _ in range(runs)]
        one, two = (median(times) for times in zip(*pairs))
        print_row(PLAIN[name][0], f"{one:.2f} s", f"{two:.2f} s", ratio(two, one))


def against_interpreter(bench: Bench, language: str, interpreter: Command, script: str, workloads: list[Workload]) -> None:
    print_header("workload", language, "evaluator", "ratio", "ormsc", "ratio")
    for workload in workloads:
        theirs = bench.timed([*interpreter, HERE / script.format(workload.name), *workload.arguments])
        runs = [workload.solve(bench, theirs.output, "--native", mode) for mode in ("never", "auto")]
        cells = [cell for run in runs for cell in (run.time, ratio(run.seconds, theirs.seconds))]
        print_row(workload.title, theirs.time, *cells)


def against_python(bench: Bench) -> None:
    workloads = [hanoi(11, 3), knapsack(20_000), salesman(17)]
    against_interpreter(bench, "Python", [sys.executable], "python/{}.py", workloads)


def against_prolog(bench: Bench) -> None:
    workloads = [hanoi(10, 3), knapsack(2_000), salesman(15)]
    against_interpreter(bench, "SWI-Prolog", ["swipl", "-O"], "prolog/{}.pl", workloads)


def random_payoffs(size: int) -> list[list[int]]:
    """From -100 to 100, by a generator that is the same everywhere."""
    seed, entries = size, []
    for _ in range(size * size):
        seed = (seed * 1103515245 + 12345) % 2**31
        entries.append((seed >> 16) % 201 - 100)
    return [entries[start:start + size] for start in range(0, len(entries), size)]


def linear_program(payoffs: list[list[int]]) -> list[str]:
    """The row player's problem, in the LP format."""
    lines = ["Maximize", " obj: v", "Subject To"]
    for j, column in enumerate(zip(*payoffs)):
        lines += [f" c{j}:", *(f" {payoff:+d} x{i}" for i, payoff in enumerate(column) if payoff), " - v >= 0"]
    return [*lines, " total:", *(f" + x{i}" for i in range(len(payoffs))), " = 1", "Bounds", " v free", "End"]


def against_qsopt(bench: Bench) -> None:
    print_header("matrix game", "ormsc", "QSopt_ex", "ratio")
    for size in (100, 300):
        payoffs, solution = random_payoffs(size), bench.scratch / "game.sol"
        theirs = bench.timed(["esolver", "-L", "-O", solution, bench.write("game.lp", linear_program(payoffs))])
        value = solution.read_text().split("Value = ")[1].split()[0]
        bench.write("game.csv", (",".join(map(str, row)) for row in payoffs))
        ours = bench.solve(bench.write("game.orms", ['print value(matrix("game.csv"))']), value)
        print_row(f"{size} × {size}", ours.time, theirs.time, ratio(ours.seconds, theirs.seconds))


def against_lrsnash(bench: Bench) -> None:
    print_header("12 × 12 game", "equilibria", "ormsc", "lrsnash", "ratio")
    for seed, (least, most) in enumerate([(-100, 100), (0, 10**6), (0, 9), (0, 1)]):
        game = lrsnash.random_game(Random(seed), 12, 12, lrsnash.integers(least, most))
        table = bench.write("game.txt", [lrsnash.as_input(game)])
        expected = lrsnash.read_equilibria(lrsnash.output_of("lrsnash", table), game)
        theirs = bench.timed(["lrsnash", table], 3)
        ours = bench.solve(bench.write("game.orms", [lrsnash.as_query(game)]), lrsnash.as_printed(expected), runs=3)
        print_row(f"payoffs from {least} to {most:,}", str(len(expected)), ours.time, theirs.time,
                  ratio(ours.seconds, theirs.seconds))


def in_webassembly(bench: Bench) -> None:
    """The package of `make npm`, beside the native binary. Its times include starting Node.js and compiling the module."""
    script = bench.ormsc.parent / "wasm" / "package" / "npm" / "ormsc.js"
    if not script.exists():
        print("Skipped: run `make npm` first.")
        return
    print_header("workload", "native evaluator", "WebAssembly", "ratio")
    for workload in [hanoi(13, 3), knapsack(32_000), salesman(19)]:
        answer = bench.once(in_c(bench, workload)).output
        native = workload.solve(bench, answer, "--native", "never")
        ours = workload.solve(Bench(script, bench.scratch), answer)
        print_row(workload.title, native.time, ours.time, ratio(ours.seconds, native.seconds))


def startup(bench: Bench) -> None:
    runs = 20
    theirs = bench.timed([sys.executable, "-S", "-c", "pass"], runs)  # without the hooks of installed packages
    ours = bench.solve(HERE / "models" / "hanoi.orms", "7", runs=runs)
    print_header("workload", "ormsc", "`python3 -S -c pass`", "ratio")
    print_row("Hanoi, 3 discs", ours.time, theirs.time, ratio(ours.seconds, theirs.seconds))


def with_states(bench: Bench, side: int, layers: int) -> Run:
    """The cheapest way across a grid of side * side * layers states is along its edges."""
    model = [
        "model Walk {",
        f"  state at: list[2] of 1..{side} = [1, 1]",
        f"  state layer: 1..{layers} = 1",
        f"  decision step(axis in 1..2) {{ when at[axis] < {side}; next at[axis] = at[axis] + 1 }}",
        f"  decision climb {{ when layer < {layers}; next layer = layer + 1 }}",
        "  terminal stuck",
        "  minimize steps",
        "}",
        "print value(Walk)",
    ]
    return bench.solve(bench.write("states.orms", model), str(2 * (side - 1) + layers - 1))


def with_source(bench: Bench, lines: int) -> Run:
    source = ["let x0 = 0", *(f"let x{i} = max(x{i - 1} + 1, {i} div 2)" for i in range(1, lines)), f"print x{lines - 1}"]
    return bench.solve(bench.write("source.orms", source), str(lines - 1))


def with_data(bench: Bench, rows: int) -> Run:
    bench.write("data.csv", ["item,weight,worth", *(f"item {i},{i},{i % 100}.25" for i in range(rows))])
    model = bench.write("data.orms", ['print sum(row["weight"] for row in values(read("data.csv")))'])
    return bench.solve(model, str(rows * (rows - 1) // 2))


def growth(bench: Bench) -> None:
    jobs: list[tuple[str, int, Callable[[int], Run]]] = [
        ("State space, {:,} states", 1_000_000, lambda states: with_states(bench, 100, states // 100**2)),
        ("Source file, {:,} lines", 10_000, lambda lines: with_source(bench, lines)),
        ("CSV file, {:,} rows", 50_000, lambda rows: with_data(bench, rows)),
    ]
    print_header("job", "time", "at ten times", "growth", "memory", "at ten times", "growth")
    for title, size, job in jobs:
        small, large = job(size), job(10 * size)
        print_row(title.format(size), small.time, large.time, f"{large.seconds / small.seconds:.1f}",
                  small.memory, large.memory, f"{large.megabytes / small.megabytes:.1f}")


class Section(NamedTuple):
    title: str
    run: Callable[[Bench], None]
    tool: str = ""  # that it needs, and the Debian package that has it
    package: str = ""


SECTIONS = {
    "c": Section("Against C", against_c),
    "yardstick": Section("Against a yardstick", against_yardstick),
    "plain": Section("Plain models", plain_models),
    "students": Section("Students' models, against Python", student_models),
    "jobs": Section("On two cores", on_two_cores),
    "python": Section("Against Python", against_python),
    "prolog": Section("Against Prolog's tabling", against_prolog, "swipl", "swi-prolog-nox"),
    "matrix": Section("Against an exact LP solver", against_qsopt, "esolver", "qsopt-ex"),
    "nash": Section("Against lrsnash", against_lrsnash, "lrsnash", "lrslib"),
    "wasm": Section("WebAssembly", in_webassembly, "node", "nodejs"),
    "startup": Section("Start-up", startup),
    "growth": Section("At ten times the size", growth),
}


def main(arguments: list[str]) -> None:
    if not arguments or not set(arguments[1:]) <= set(SECTIONS):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(arguments[0]).resolve(), Path(scratch))
        for name in arguments[1:] or SECTIONS:
            section = SECTIONS[name]
            print(f"### {section.title}\n", flush=True)
            if section.tool and not shutil.which(section.tool):
                print(f"Skipped: `{section.tool}` is missing. Debian has it in `{section.package}`.")
            else:
                section.run(bench)
            print()


if __name__ == "__main__":
    main(sys.argv[1:])
