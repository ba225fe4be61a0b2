"""Programs of matrix games."""
from fractions import Fraction
from functools import partial

from brute.matrix import Payoffs, guarantee, matrix_value
from draw.vocabulary import Vocabulary, binary
from meaning.expressions import Clause, comprehension, indexed, literal, name, phrase, span
from meaning.program import Program, Subject
from meaning.values import COLOURS, ListValue, split_list


def judge_strategy(payoffs: Payoffs, value: Fraction, answer: str) -> str | None:
    strategy = [Fraction(each) for each in split_list(answer)]
    if len(strategy) != len(payoffs) or sum(strategy) != 1 or min(strategy) < 0:
        return "expected a probability for each strategy"
    return None if guarantee(payoffs, strategy) == value else "the strategy does not guarantee the value"


def matrix(words: Vocabulary) -> Program:
    height, width = words.random.randint(1, 5), words.random.randint(1, 5)
    noise = literal(ListValue(words.small_numbers(width) for _ in range(height)))
    entry = words.knowing(name("i"), name("j")).amount(signed=True)
    entry = binary(entry, "-", indexed(noise, name("i"), name("j")))
    row = comprehension("[{}]", ListValue, entry, Clause("for", span(1, width), "j"))
    table = comprehension("[{}]", ListValue, row, Clause("for", span(1, height), "i"))
    labels = [range(1, 6), "abcde", [*COLOURS, (1, 2), Fraction(1, 2)]]
    rows, columns = (list(words.random.choice(labels))[:size] for size in (height, width))
    game = phrase("matrix({}, rows = {}, columns = {})", table, literal(rows), literal(columns))

    payoffs = table.meaning({})
    value, floors, ceilings = matrix_value(payoffs), list(map(min, payoffs)), list(map(max, zip(*payoffs)))
    program = Program()
    question = program.ask(phrase("value({})", game), value)
    program.ask(phrase("[lower({0}), upper({0})]", game), [max(floors), min(ceilings)])
    saddles = [
        (r, c) for r, floor in zip(rows, floors) for c, ceiling in zip(columns, ceilings) if floor == ceiling
    ]
    program.ask(phrase("saddles({})", game), saddles)
    for_right = [[-each for each in column] for column in zip(*payoffs)]
    program.ask(phrase("strategy({}, Left)", game), partial(judge_strategy, payoffs, value))
    program.ask(phrase("strategy({}, Right)", game), partial(judge_strategy, for_right, -value))
    bounds = {"lower": str(max(floors)), "upper": str(min(ceilings))}
    program.subjects.append(Subject(game, question, bounds, commands=("page", "simulate", "play")))
    return program
