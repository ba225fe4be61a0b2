"""One spelling is an exercise and another its answer. `ormsc grade` must find them equivalent."""
from random import Random

from checks.process import Failure, Runner, results_of
from meaning.expressions import fragment
from meaning.program import Program, Subject
from spelling.program import spell
from spelling.source import Style

# With `--partial`, a mistake that the test does not need costs nothing.
SLIPS = ["", "\ndef slip(x) = x + nowhere\n", "\nmodel Slip { state x = 0; decision go { next x == 1 } }\n"]


def check_grading(program: Program, subject: Subject, runner: Runner, random: Random) -> None:
    answer = spell(program, [], random, Style(prefix="my_"), [fragment("let start = {}", subject.expr)])
    answer.files["my_main.orms"] += random.choice(SLIPS)
    test = fragment(
        'test "same" {{ let theirs = student.start; points 2; '
        "assert equivalent(theirs, {}, names = by_names) "
        f"for by_names in sample([true, false], 2, seed = {random.randrange(100)}) }}}}",
        subject.expr,
    )
    exercise = spell(program, [], random, extras=[test])
    exercise.files |= answer.files
    runner.load(exercise)
    allowed = [word for name in answer.files for word in ("--allow", name)]
    marks = runner.run("grade", "my_main.orms", "--partial", "--json", "--time-limit", "100", *allowed)
    if results_of(marks)[0]["answers"][0]["tests"][0]["passed"] is not True:
        raise Failure(f"the answer does not pass: {marks}")
