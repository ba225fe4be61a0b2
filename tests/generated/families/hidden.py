"""Programs of minimax games with `sees`."""
from brute.strategic_form import Sight, StrategicForm
from draw.rules import Traits, draw_group
from draw.vocabulary import Vocabulary, binary, builtin
from families.common import explore, position_of
from meaning.expressions import RULES, Declared, Expr, indexed, name, phrase
from meaning.play import Graph, Unsuitable
from meaning.program import Program, Subject
from meaning.rules import call


def sight_of(graph: Graph, signal: Expr) -> Sight:
    return lambda at: (tuple(graph.nodes[at].moves), signal.meaning(at.environment()))


def hidden(words: Vocabulary) -> Program:
    """A player sees the available decisions, and one bit more."""
    traits = Traits("minimax", draws=("chance",) if words.sometimes(0.6) else (), most_time=3)
    [designer] = draw_group(words, traits, 1)
    rules, start = designer.rules, designer.start()
    graph = explore([start])
    rules.symmetry = {}
    listed = phrase("decisions({})", call(rules, [name(argument.name) for argument in rules.arguments]))
    signals = [binary(designer.words.integer(1), "mod", words.random.choice([1, 2])) for _ in range(2)]
    sights: list[Sight | None] = [None, None]
    for player in words.random.choice([[0], [1], [0, 1], [0, 1]]):
        rules.sees[("Left", "Right")[player]] = phrase("({}, {})", listed, signals[player])
        sights[player] = sight_of(graph, signals[player])
    form = StrategicForm(graph, position_of(start), sights)
    if all(len(positions) == 1 for each in form.situations for positions in each.values()):
        raise Unsuitable

    program = Program([rules])
    program.subjects.append(Subject(start, program.ask(phrase("value({})", start), form.value())))
    rules.policies["Rule"] = indexed(
        listed, binary(binary(signals[0], "mod", builtin("len", listed)), "+", 1)
    )
    followed = {}
    for memory, positions in form.situations[0].items():
        moves = form.moves(0, memory)
        followed[memory] = moves[signals[0].meaning(next(iter(positions)).environment()) % len(moves)]
    policy = Declared("Rule", reads=frozenset([RULES]))
    program.ask(phrase("value({}, {})", start, policy), min(form.payoffs([followed])[0]))
    return program
