"""The questions that models and minimax games have in common."""
from fractions import Fraction
from functools import partial
from typing import Iterator

from brute.totals import Totals, draws_in, right_moves
from draw.rules import Designer
from draw.vocabulary import Vocabulary, binary, builtin
from meaning.expressions import RULES, Declared, Expr, indexed, literal, name, phrase, tuple_of
from meaning.play import Fork, Graph, Leaf, Node, Outcome, Unsuitable
from meaning.program import Program, Question, Subject
from meaning.rules import Draw, Position, Rules, call
from meaning.values import INF, Move, Number, Value, show, split_list

POLICY = Declared("Rule", reads=frozenset([RULES]))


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


def lookup(rules: Rules, table: dict[Position, Value], mentions_rules: bool = False) -> Expr:
    """The entry for the present state. It is found in a list, since states of mixed kinds have no order."""
    place = phrase("index({}, {})", literal([at.arguments for at in table]), arguments_key(rules))
    return indexed(literal(list(table.values()), mentions_rules), place)


def judge_some_of(allowed: set[str], answer: str) -> str | None:
    chosen = set(split_list(answer))
    return (
        None if chosen <= allowed and bool(chosen) == bool(allowed) else f"expected some of {sorted(allowed)}"
    )


def ask_within(program: Program, expected: Number, arguments: str, *asked: Expr) -> None:
    """Asks for an estimate of `value(arguments)`. Its last digit may differ between runs."""
    estimate = phrase(f"value({arguments}, within = 1 / 1000000)", *asked)
    if abs(expected) == INF:
        program.ask(estimate, expected)
    else:
        program.ask(phrase("(abs({} - {}) <= 1 / 1000000)", estimate, literal(expected)), True)


def ask_rounded(program: Program, expected: Number, arguments: str, *asked: Expr) -> None:
    """Comes before the exact question, so that an eager run tries floating point. Ties are common."""
    if abs(expected) != INF:
        expected = (2 * abs(180 * expected) + 1) // 2 * (1 if expected > 0 else -1)
    program.ask(phrase(f"round(180 * value({arguments}))", *asked), expected)


def ask_about_moves(program: Program, totals: Totals, start: Expr, words: Vocabulary) -> Question:
    """Gives the question of the value."""
    position = position_of(start)
    node = totals.graph.nodes[position]
    ask_rounded(program, totals.stated(totals.values[position]), "{}", start)
    value = program.ask(phrase("value({})", start), totals.stated(totals.values[position]))
    ask_within(program, totals.stated(totals.values[position]), "{}", start)
    program.ask(phrase("decisions({})", start), list(node.moves))
    if node.ending or node.moves:
        program.ask(phrase("terminal({})", start), bool(node.ending))
    if not any(rules.symmetry for rules in program.rules):
        program.ask(phrase("len(states({}))", start), len(Graph([position], totals.graph.nodes).nodes))
    if totals.objective.total == "average":  # the bias chooses among the decisions that keep the average
        keeping = {show(move) for move in totals.best(position)}
        program.ask(phrase("best({})", start), partial(judge_some_of, keeping))
    else:
        program.ask(phrase("best({})", start), totals.best(position))
    for move in words.random.sample(list(node.moves), min(2, len(node.moves))):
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
    ask_within(program, totals.stated(totals.worth(outcome)), "{}, {}", start, move_literal(move))
    if isinstance(outcome, Leaf) and len(outcome.parts) == 1:
        after, reached = phrase("after({}, {})", start, move_literal(move)), outcome.parts[0]
        program.ask(phrase("value({})", after), totals.stated(totals.values[reached]))
        for argument, value in reached.environment().items():
            program.ask(phrase("[{}." + argument + "]", after), [value])
    if totals.objective.total == "sum" and "adversary" not in draws_in(outcome):
        mean = sum(p * (leaf.amount or 0) for p, leaf in chances(outcome))
        program.ask(phrase("sum(p * a for (p, a, _) in outcomes({}, {}))", start, move_literal(move)), mean)


def half_greedy(node: Node, favourite: Move) -> Node:
    """Half the time it takes the favourite, and else any decision."""
    share = Fraction(1, 2 * len(node.moves))
    branches = [(share + Fraction(move == favourite, 2), outcome) for move, outcome in node.moves.items()]
    return Node(None, {favourite: Fork("chance", branches)}, {})


def ask_about_policy(program: Program, totals: Totals, subject: Subject, designer: Designer) -> Totals | None:
    """Gives the totals of following it. The policy need not treat symmetric states alike."""
    start, rules = position_of(subject.expr), designer.rules
    graph = Graph([start], totals.graph.nodes)
    if graph.splits or any(at.rules is not rules for at in graph.nodes):
        return None
    pick = designer.words.integer(1)
    chosen = {
        at: list(node.moves)[pick.meaning(at.environment()) % len(node.moves)]
        for at, node in graph.nodes.items()
        if node.moves and not right_moves(at)
    }
    if not chosen:
        return None
    listed = phrase("decisions({})", call(rules, [name(argument.name) for argument in rules.arguments]))
    if len(chosen) < 20 and designer.words.sometimes(0.5):
        rule = lookup(rules, chosen, mentions_rules=True)
    else:
        rule = indexed(listed, binary(binary(pick, "mod", builtin("len", listed)), "+", 1))
    followed = {at: Node(None, {move: graph.nodes[at].moves[move]}, {}) for at, move in chosen.items()}
    if rules.objective.total in ("sum", "average") and designer.words.sometimes(0.4):
        template = "{{tried: 1 / (2 * len({})) + (if tried == {} then 1/2 else 0) for tried in {}}}"
        rule = phrase(template, listed, rule, listed)
        followed = {at: half_greedy(graph.nodes[at], move) for at, move in chosen.items()}
    rules.policies["Rule"] = rule
    following = Totals(Graph([start], graph.nodes | followed), rules)
    ask_rounded(program, totals.stated(following.values[start]), "{}, {}", subject.expr, POLICY)
    program.ask(phrase("value({}, {})", subject.expr, POLICY), totals.stated(following.values[start]))
    ask_within(program, totals.stated(following.values[start]), "{}, {}", subject.expr, POLICY)
    return following
