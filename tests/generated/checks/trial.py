"""All the runs of one seed."""
from random import Random

from checks.answers import Answers
from checks.flaws import check_flaw
from checks.grading import check_grading
from checks.layout import check_formatting
from checks.process import Runner
from checks.reports import check_estimate, check_reports, check_working
from families import program_of
from spelling.program import Query, spell
from spelling.source import Style

SPELLINGS = 3
METHOD_REFUSAL = "method"


def try_seed(seed: int, runner: Runner, native_share: float) -> None:
    """Raises `Failure` at the first fault."""
    program, answers = program_of(seed), Answers()
    random = Random(f"spellings of {seed}")
    queries: list[Query] = [*program.questions, *program.subjects]
    for index in range(SPELLINGS):
        spelling = spell(program, queries, random, Style(plain=index == 0))
        runner.load(spelling)
        answers.check_run(runner, spelling)
        if runner.binary.can_skip_passes:
            answers.check_run(runner, spelling, "--no-optimize")
            answers.check_run(runner, spelling, "--eager")
        if random.random() < 0.3:
            answers.check_run(runner, spelling, "--verify")
        if program.flags and random.random() < 0.7:
            answers.check_run(runner, spelling, *random.choice(program.flags), refusal=METHOD_REFUSAL)
        if random.random() < native_share:
            eagerly = ["--eager"] if index and runner.binary.can_skip_passes else []
            answers.check_run(runner, spelling, "--native", random.choice(["check", "always"]), *eagerly)

    layouts = Random(f"layouts of {seed}")
    check_formatting(spell(program, queries, layouts), runner, answers, layouts)

    if program.flags:
        spelling = spell(
            program, [*program.questions, program.subjects[0]], random
        )  # the policy is for that one
        runner.load(spelling)
        check_working(runner, spelling, random.choice(program.flags), random)
    subject = random.choice(program.subjects)
    spelling = spell(program, [subject], random)
    runner.load(spelling)
    if program.rules:
        check_estimate(runner, spelling, Random(f"estimates of {seed}"))
    check_reports(runner, subject, answers.first[subject.value] if subject.value else None, random)
    if program.rules and not program.rules[0].sees and random.random() < 0.3:
        check_grading(program, program.subjects[0], runner, random)
    if random.random() < 0.5:
        check_flaw(program, runner, answers, random)
