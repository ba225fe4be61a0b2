"""Puts a subject through `solve --explain`, `graph`, `page`, `simulate` and `play`."""
import json
import math
import re
from fractions import Fraction
from random import Random

from checks.process import Failure, Result, Runner, results_of
from families.common import POLICY
from meaning.program import Subject
from spelling.program import Spelling

FORMS = [
    "",
    "--tableaux",
    "--json",
    "--json --digits 2",
    "--digits 2",
    "--format csv",
    "--format latex",
    "--format latex --standalone",
    "--format html",
]
TYPED = ["1", "1", "1", "2", "3", "hint", "values", "undo", "moves"]


def has_decimal_of(fraction: str, text: str) -> bool:
    """Exactly, or after a "≈" to four significant digits."""
    if not re.fullmatch(r"-?\d+/\d+", fraction):
        return False
    number = Fraction(fraction)
    return any(
        abs(Fraction(decimal) - number) <= (abs(number) / 2000 if about else 0)
        for about, decimal in re.findall(r"(≈ )?(-?\d+\.\d+(?:e-?\d+)?)", text)
    )


def require(words: str | None, text: str, place: str) -> None:
    """Long numbers are shortened, and so are not looked for."""
    if not words or len(words) >= 20 or has_decimal_of(words, text):
        return
    if not re.search(rf"(?<![\w/^*-]){re.escape(words)}(?![\w/^*])", text):
        raise Failure(f"{place} does not state {words}: {text[:300]}")


def to_two_places(number: Fraction) -> str:
    """Halves go away from zero, and only an exact decimal loses its last 0."""
    cents = math.floor(abs(number) * 100 + Fraction(1, 2))
    text = f"{'-' if number < 0 and cents else ''}{cents // 100}.{cents % 100:02}"
    return text.rstrip("0") if cents == abs(number) * 100 else text


def check_solve(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    report = runner.run("run", "--explain", "--full") or ""
    require(
        value if subject.headline is None else subject.headline, report.partition("\n\n")[0], "the report"
    )
    form = random.choice(FORMS).split()
    report = runner.run("run", "--explain", *form) or ""
    if "--digits" in form and value and re.fullmatch(r"-?\d+/\d+", value):
        value = to_two_places(Fraction(value))
    if "--json" in form and value and results_of(report)[0]["value"] != value:
        raise Failure(f"the explained value is not {value}")
    if "latex" in form and report.count("\\begin{") != report.count("\\end{"):
        raise Failure("the LaTeX does not end each environment that it begins")


def check_estimate(runner: Runner, spelling: Spelling, random: Random) -> None:
    """Under `--within`, against the exact report, which the brute force has judged."""
    [exact] = results_of(runner.run("run", "--json"))
    [estimate] = results_of(runner.run("run", "--json", "--within", "1e-9"))
    if "within" not in estimate:
        if estimate.get("value") != exact.get("value"):
            raise Failure(f"the value is {estimate.get('value')} without a ±, and not {exact.get('value')}")
        return
    if not Fraction(estimate["lower"]) <= Fraction(exact["value"]) <= Fraction(estimate["upper"]):
        raise Failure(f"the value {exact['value']} lies outside the bounds of {estimate['value']}")
    # One step does not change an average, so there a first decision may be good without being in `best`.
    is_average = "average" in "".join(spelling.files.values())
    if estimate.get("decision") and not is_average and estimate["decision"] not in exact["best"]:
        raise Failure(f"{estimate['decision']} is not among the best decisions, {exact['best']}")
    form = random.choice([form for form in FORMS if "--json" not in form]).split()
    if not re.search(r"±|\\pm", runner.run("run", "--explain", "--within", "1e-9", *form) or ""):
        raise Failure("the report of an estimate has no ±")


def check_working(runner: Runner, spelling: Spelling, flags: list[str], random: Random) -> None:
    """The working of another method, or from a policy. ormsc itself checks that it comes to the answer."""
    if (
        re.search(rf"\bpolicy {POLICY.template}\b", "".join(spelling.files.values()))
        and random.random() < 0.5
    ):
        flags = ["--start", POLICY.template]
    shown = random.choice(["--explain", "--explain --full", "--worksheet"]).split()
    runner.run("run", *shown, *flags, refusal="policy iteration" if "--start" in flags else "method")


def check_graph(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    diagram = runner.run("graph", *random.choice(["", "", "--optimal", "--depth 2"]).split()) or ""
    nodes = dict(re.findall(r'^  (\w+) \[label="(.*)', diagram, re.MULTILINE))
    ends = {end for edge in re.findall(r"^  (\w+) -> (\w+)", diagram, re.MULTILINE) for end in edge}
    if missing := ends - set(nodes):
        raise Failure(f"the diagram has arrows at {min(missing)}, which is no node")
    if subject.headline != "infeasible":
        start = nodes["s0"].replace("\\n", " ")
        require(value, start, "the diagram's start")
        require(subject.fields.get("outcome"), start, "the diagram's start")


def check_page(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    page = runner.run("page", "--positions", random.choice(["3", "1000"]), refusal="needs its whole tree")
    if page is None:
        return
    data = re.search(r'<script id="data" type="application/json">(.*?)</script>', page, re.DOTALL)
    if not data:
        raise Failure("the page has no data")
    answer = json.loads(data[1])["answer"]
    require(value if subject.headline is None else subject.headline, answer.partition("\n\n")[0], "the page")


def check_simulation(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    def simulate(*players: str) -> Result:
        flags = ["--runs", "5", "--steps", "60", "--think", "100", "--seed", str(random.randrange(100))]
        return results_of(runner.run("simulate", "--json", *flags, *players))[0]

    result, expected = simulate(), subject.simulated or value
    if result["optimum"] != expected or result["exact"] not in (expected, None) or result["dead_ends"]:
        raise Failure(f"the simulation of best play should be worth {expected}: {result}")
    if "plan" in subject.fields and expected and "inf" not in expected:
        if not math.isclose(result["mean"], Fraction(expected), rel_tol=1e-4):
            raise Failure(f"without nature, each run should give {expected}: {result}")
    if (expected := subject.random_play()) and simulate("--policy", "random")["exact"] != expected:
        raise Failure(f"random play should be worth {expected}")
    player = random.choice(["mcts:3", "q-learning:3", "optimal:random"])
    flags = ["--runs", "2", "--steps", "20", "--json"]
    seat = random.choice(["--left", "--right"]) if "left" in result else "--policy"
    if report := runner.run("simulate", *flags, seat, player, refusal=f"`{player.partition(':')[0]}`"):
        if results_of(report)[0]["optimum"] not in (result["optimum"], None):
            raise Failure(f"{player} changes the optimum")


def check_play(runner: Runner, _: Subject, __: str | None, random: Random) -> None:
    runner.run("play", typed="".join(line + "\n" for line in random.choices(TYPED, k=10)))


CHECKS = {"graph": check_graph, "page": check_page, "simulate": check_simulation, "play": check_play}


def check_reports(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    """The file's one query solves the subject, whose value is printed as `value`."""
    check_solve(runner, subject, value, random)
    for command in subject.commands:
        CHECKS[command](runner, subject, value, random)
