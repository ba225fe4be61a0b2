"""Spoils a program as a student might. ormsc may stop with an error, but must not crash or blame itself."""
from random import Random

from checks.answers import Answers
from checks.process import Failure, Runner
from checks.reports import FORMS
from draw.rules import CLOCK
from draw.vocabulary import binary, builtin
from meaning.expressions import literal, phrase, span
from meaning.program import Program
from spelling.program import Query, spell
from spelling.source import Style

ANY_ERROR = "error: "


def survive_commands(runner: Runner, random: Random) -> None:
    runner.run("run", "--explain", *random.choice(FORMS).split(), refusal=ANY_ERROR)
    command = random.choice(["graph", "page --positions 1000", "simulate --runs 5 --steps 60"])
    runner.run(*command.split(), refusal=ANY_ERROR)


def failing_expressions(program: Program, runner: Runner, answers: Answers, random: Random) -> None:
    """An error counts only where it is evaluated, and the optimizer must not move it."""
    queries: list[Query] = [*program.questions, *program.subjects]
    spelling = spell(program, queries, random, Style(errors=0.003))
    runner.load(spelling)
    ended = answers.check_run(runner, spelling, refusal="planted")
    if runner.binary.can_skip_passes:
        if answers.check_run(runner, spelling, "--no-optimize", refusal="planted") != ended:
            raise Failure("an error occurs only with, or only without, the optimizer")
    survive_commands(runner, random)


def narrow_domain(program: Program, runner: Runner, answers: Answers, random: Random) -> None:
    """A domain rules no decision out, so any answer that is given must still be right."""
    for rules in program.rules:
        for argument in rules.arguments:
            if argument.name == "clock":
                argument.domain = span(1, 99)
    spelling = spell(program, program.subjects[:1], random)
    runner.load(spelling)
    answers.check_run(runner, spelling, refusal="domain")
    survive_commands(runner, random)


def false_hint(program: Program, runner: Runner, answers: Answers, random: Random) -> None:
    """A false `symmetry`, `known` or `bound` is taken on trust, but under --verify it must not change an answer."""
    for rules in (each for each in program.rules if each.arguments):
        if rules.kind == "model" and random.random() < 0.5:
            rules.bound = binary(CLOCK, "*", random.choice([-3, 1, 3]))
        elif rules.kind in ("impartial", "partizan") and not rules.misere and random.random() < 0.5:
            rules.known = phrase(random.choice(["0", "(*)", "(*2)"])), binary(
                CLOCK, "==", random.randint(0, 2)
            )
        else:
            rules.symmetry = {"clock": random.choice([builtin("min", CLOCK, 1), literal(2)])}
    subject = random.choice(program.subjects)
    subject.rows.pop("policy", None)  # its rows are of the states that are stored
    spelling = spell(program, [subject], random)
    runner.load(spelling)
    answers.check_run(runner, spelling, "--verify", refusal=ANY_ERROR)
    survive_commands(runner, random)


def check_flaw(program: Program, runner: Runner, answers: Answers, random: Random) -> None:
    """This changes the program."""
    flaws = [failing_expressions, narrow_domain, false_hint] if program.rules else [failing_expressions]
    random.choice(flaws)(program, runner, answers, random)
