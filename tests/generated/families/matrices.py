"""Programs of matrix games."""
from fractions import Fraction
from functools import partial

from brute.matrix import Payoffs, extreme_equilibria, guarantee, matrix_value, negated
from draw.vocabulary import Vocabulary, binary
from meaning.expressions import Clause, Expr, comprehension, indexed, literal, name, phrase, span, tuple_of
from meaning.program import Program, Subject
from meaning.values import COLOURS, ListValue, split_list


def judge_strategy(payoffs: Payoffs, value: Fraction, answer: str) -> str | None:
    strategy = [Fraction(each) for each in split_list(answer)]
    if len(strategy) != len(payoffs) or sum(strategy) != 1 or min(strategy) < 0:
        return "expected a probability for each strategy"
    return None if guarantee(payoffs, strategy) == value else "the strategy does not guarantee the value"


def payoff(words: Vocabulary, height: int, width: int) -> Expr:
    noise = literal(ListValue(words.small_numbers(width) for _ in range(height)))
    entry = words.knowing(name("i"), name("j")).amount(signed=True)
    return binary(entry, "-", indexed(noise, name("i"), name("j")))


def table_of(entry: Expr, height: int, width: int) -> Expr:
    row = comprehension("[{}]", ListValue, entry, Clause("for", span(1, width), "j"))
    return comprehension("[{}]", ListValue, row, Clause("for", span(1, height), "i"))


def ask_equilibria(program: Program, game: Expr, left: Payoffs, right: Payoffs) -> int:
    """Gives their number."""
    found = [(ListValue(x), ListValue(y)) for x, y in extreme_equilibria(left, right)]
    program.ask(phrase("equilibria({})", game), found)
    return len(found)


def bimatrix(words: Vocabulary) -> Program:
    height, width = words.random.randint(1, 4), words.random.randint(1, 4)
    table = table_of(tuple_of(payoff(words, height, width), payoff(words, height, width)), height, width)
    game, program = phrase("matrix({})", table), Program()
    left, right = ([[cell[side] for cell in row] for row in table.meaning({})] for side in (0, 1))
    count = ask_equilibria(program, game, left, right)
    program.subjects.append(
        Subject(game, None, {"kind": "bimatrix"}, headline=str(count), commands=("page", "play"))
    )
    return program


def matrix(words: Vocabulary) -> Program:
    if words.random.random() < 0.3:
        return bimatrix(words)
    height, width = words.random.randint(1, 5), words.random.randint(1, 5)
    table = table_of(payoff(words, height, width), height, width)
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
    ask_equilibria(program, game, payoffs, negated(payoffs))
    bounds = {"lower": str(max(floors)), "upper": str(min(ceilings))}
    program.subjects.append(Subject(game, question, bounds, commands=("page", "simulate", "play")))
    return program
