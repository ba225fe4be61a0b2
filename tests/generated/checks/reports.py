"""Puts a subject through `solve --explain`, `graph`, `page` and `simulate`, which must state its value."""
import json
import re
from random import Random

from checks.process import Failure, Runner
from meaning.program import Subject


def require(words: str | None, text: str, place: str) -> None:
    if words and not re.search(rf"(?<![\w/^*-]){re.escape(words)}(?![\w/^*])", text):
        raise Failure(f"{place} does not state {words}: {text[:300]}")


def check_solve(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    report = runner.run("run", "--explain", "--full") or ""
    require(
        value if subject.headline is None else subject.headline, report.partition("\n\n")[0], "the report"
    )
    form = random.choice(["", "--json", "--format csv", "--format latex"]).split()
    report = runner.run("run", "--explain", *form) or ""
    if "--json" in form and value and json.loads(report.splitlines()[-1])["value"] != value:
        raise Failure(f"the explained value is not {value}")
    if "latex" in form and report.count("\\begin{") != report.count("\\end{"):
        raise Failure("the LaTeX does not end each environment that it begins")


def check_graph(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    diagram = runner.run("graph", *random.choice(["", "", "--optimal", "--depth 2"]).split()) or ""
    nodes = dict(re.findall(r'^  (\w+) \[label="(.*)', diagram, re.MULTILINE))
    if missing := {
        end for edge in re.findall(r"^  (\w+) -> (\w+)", diagram, re.MULTILINE) for end in edge
    } - set(nodes):
        raise Failure(f"the diagram has arrows at {min(missing)}, which is no node")
    if subject.headline != "infeasible":
        start = nodes["s0"].replace("\\n", " ")
        require(value if value and len(value) < 12 else None, start, "the diagram's start")
        require(subject.fields.get("outcome"), start, "the diagram's start")


def check_page(runner: Runner, subject: Subject, value: str | None, _: Random) -> None:
    data = re.search(
        r'<script id="data" type="application/json">(.*?)</script>', runner.run("page") or "", re.DOTALL
    )
    if not data:
        raise Failure("the page has no data")
    answer = json.loads(data[1])["answer"]
    require(value if subject.headline is None else subject.headline, answer.partition("\n\n")[0], "the page")


def check_simulation(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    flags = ["--runs", "5", "--steps", "60", "--think", "100", "--seed", str(random.randrange(100))]
    result = json.loads((runner.run("simulate", "--json", *flags) or "").splitlines()[-1])
    expected = subject.simulated or value
    if result["optimum"] != expected or result["exact"] not in (expected, None) or result["dead_ends"]:
        raise Failure(f"the simulation of best play should be worth {expected}: {result}")


CHECKS = {"graph": check_graph, "page": check_page, "simulate": check_simulation}


def check_reports(runner: Runner, subject: Subject, value: str | None, random: Random) -> None:
    """The file's one query solves the subject, whose value is printed as `value`."""
    check_solve(runner, subject, value, random)
    for command in subject.commands:
        CHECKS[command](runner, subject, value, random)
