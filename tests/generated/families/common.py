"""The questions that models and minimax games have in common."""
from fractions import Fraction
from typing import Iterator

from brute.totals import Totals, draws_in, right_moves
from draw.rules import Designer
from draw.vocabulary import binary, builtin
from meaning.expressions import RULES, Declared, Expr, indexed, literal, name, phrase, tuple_of
from meaning.play import Graph, Leaf, Node, Outcome, Unsuitable
from meaning.program import Program, Question
from meaning.rules import Draw, Position, Rules, call
from meaning.values import MapValue, Move, Number, show, split_list


def position_of(start: Expr) -> Position:
    position: Position = start.meaning({})[0]
    return position


def move_literal(move: Move) -> Expr:
    return literal(move, mentions_rules=True)


def has_draws(group: list[Rules]) -> bool:
    return any(isinstance(step, Draw) for rules in group for each in rules.decisions for step in each.steps)


def explore(starts: list[Expr]) -> Graph:
    graph = Graph(map(position_of, starts))
    if len(graph.nodes) < len(starts) + 2:
        raise Unsuitable
    return graph


def arguments_key(rules: Rules) -> Expr:
    """The tuple of a position's arguments, for use inside its model."""
    return tuple_of(*(name(argument.name) for argument in rules.arguments))


def lookup(table: MapValue, key: Expr, mentions_rules: bool = False) -> Expr:
    """A map's keys must be ordered, which states of mixed kinds are not, so this looks through a list."""
    keys, values = literal(list(table)), literal(list(table.values()), mentions_rules)
    return indexed(values, phrase("index({}, {})", keys, key))


def ask_about_moves(program: Program, totals: Totals, start: Expr, designer: Designer) -> Question:
    """Gives the question of the value."""
    position = position_of(start)
    node = totals.graph.nodes[position]
    value = program.ask(phrase("value({})", start), totals.stated(totals.values[position]))
    program.ask(phrase("decisions({})", start), list(node.moves))
    if node.ending or node.moves:
        program.ask(phrase("terminal({})", start), bool(node.ending))
    if not any(rules.symmetry for rules in program.rules):
        program.ask(phrase("len(states({}))", start), len(Graph([position], totals.graph.nodes).nodes))
    if totals.objective.total == "average":  # the bias chooses among the decisions that keep the average
        keeping = {show(move) for move in totals.best(position)}
        program.ask(
            phrase("best({})", start),
            lambda answer: None
            if set(chosen := split_list(answer)) <= keeping and bool(chosen) == bool(keeping)
            else f"expected some of {sorted(keeping)}",
        )
    else:
        program.ask(phrase("best({})", start), totals.best(position))
    for move in designer.random.sample(list(node.moves), min(2, len(node.moves))):
        ask_about_move(program, totals, start, move)
    return value


def chances(outcome: Outcome) -> Iterator[tuple[Number, Leaf]]:
    if isinstance(outcome, Leaf):
        yield 1, outcome
    else:
        yield from ((p * q, leaf) for p, branch in outcome.branches for q, leaf in chances(branch))


def ask_about_move(program: Program, totals: Totals, start: Expr, move: Move) -> None:
    outcome = totals.graph.nodes[position_of(start)].moves[move]
    program.ask(phrase("value({}, {})", start, move_literal(move)), totals.stated(totals.worth(outcome)))
    if isinstance(outcome, Leaf) and len(outcome.parts) == 1:
        after, reached = phrase("after({}, {})", start, move_literal(move)), outcome.parts[0]
        program.ask(phrase("value({})", after), totals.stated(totals.values[reached]))
        for argument, value in reached.environment().items():
            program.ask(phrase("[{}." + argument + "]", after), [value])
    if totals.objective.total == "sum" and "adversary" not in draws_in(outcome):
        mean = sum(p * Fraction(leaf.amount or 0) for p, leaf in chances(outcome))
        program.ask(phrase("sum(p * a for (p, a, _) in outcomes({}, {}))", start, move_literal(move)), mean)


def ask_about_policy(program: Program, totals: Totals, start: Expr, designer: Designer) -> None:
    """The policy need not treat symmetric states alike."""
    rules, graph = designer.rules, Graph([position_of(start)], totals.graph.nodes)
    if graph.splits or any(at.rules is not rules for at in graph.nodes):
        return
    pick = designer.words.integer(1)
    chosen = {
        at: list(node.moves)[pick.meaning(at.environment()) % len(node.moves)]
        for at, node in graph.nodes.items()
        if node.moves and not right_moves(at)
    }
    if not chosen:
        return
    if len(chosen) < 20 and designer.words.sometimes(0.5):
        rule = lookup(
            MapValue({at.arguments: move for at, move in chosen.items()}), arguments_key(rules), True
        )
    else:
        listed = phrase("decisions({})", call(rules, [name(argument.name) for argument in rules.arguments]))
        rule = indexed(listed, binary(binary(pick, "mod", builtin("len", listed)), "+", 1))
    rules.policies["Rule"] = rule
    followed = graph.nodes | {
        at: Node(None, {move: graph.nodes[at].moves[move]}, {}) for at, move in chosen.items()
    }
    value = Totals(Graph([position_of(start)], followed), rules).values[position_of(start)]
    program.ask(
        phrase("value({}, {})", start, Declared("Rule", reads=frozenset([RULES]))), totals.stated(value)
    )
