"""Programs of models, under every objective."""
import operator
from fractions import Fraction
from functools import partial

from brute.totals import Totals
from draw.rules import Traits, doorway, draw_group
from draw.vocabulary import Vocabulary
from families.chains import ask_about_chain
from families.common import POLICY, ask_about_moves, ask_about_policy, explore, has_draws, position_of
from families.hints import add_bound, add_coincidences, add_preferences
from meaning.expressions import Expr, operation, phrase
from meaning.play import Fork, Graph, Node, Unsuitable
from meaning.program import Judge, Program, Subject, exactly
from meaning.rules import Objective, Position, call
from meaning.values import Move, Value, printed, show, split_list

METHODS = [
    "backward",
    "bfs",
    "dijkstra",
    "bellman-ford",
    "astar",
    "idastar",
    "branch-and-bound",
    "widening",
    "dominance",
]
NATURE_METHODS = ["backward", "policy-iteration", "value-iteration"]


def draw_objective(words: Vocabulary, totals: list[str], discounts: float) -> Objective:
    total = words.random.choice(totals)
    amount = words.random.choice(["cost", "reward"] + (["steps"] if total == "sum" else []))
    maximize = (amount == "reward") != words.sometimes(0.2)
    if total == "sum" and words.sometimes(discounts):
        return Objective(maximize, total, amount, words.random.choice([Fraction(1, 2), Fraction(9, 10)]))
    return Objective(maximize, total, amount)


def without_nature(words: Vocabulary) -> Program:
    objective = draw_objective(words, ["sum"] * 6 + ["max", "min", "product"], 0.1)
    return model_program(words, objective, ())


def with_nature(words: Vocabulary) -> Program:
    objective = draw_objective(words, ["sum"] * 7 + ["average"] * 2 + ["max", "min", "product"], 0.3)
    if objective.total not in ("sum", "average"):
        return model_program(words, objective, ("adversary",))
    draws = words.random.choice([("chance",), ("chance",), ("adversary",), ("chance", "adversary")])
    return model_program(words, objective, draws)


def judge_plans(totals: Totals, position: Position, answer: str) -> str | None:
    plans = split_list(answer)
    if not len(plans) == len(set(plans)) == totals.ways(position):
        return f"expected {totals.ways(position)} different plans"
    return next(filter(None, (totals.judge_plan(position, plan) for plan in plans)), None)


def ask_about_plans(program: Program, totals: Totals, start: Expr) -> Judge | None:
    """Gives the judge of the plan, if there must be one."""
    position, objective = position_of(start), totals.objective
    graph = Graph([position], totals.graph.nodes)
    if objective.total == "average" or (objective.discount != 1 and graph.cyclic):
        return None
    if objective.total == "sum" and not graph.splits:
        program.ask(phrase("ways({})", start), totals.ways(position))
        if 0 < totals.ways(position) < 100:
            program.ask(phrase("plans({})", start), partial(judge_plans, totals, position))
    if totals.values[position] is None:
        return None
    judge: Judge = partial(totals.judge_plan, position)
    if objective.total == "sum" and not graph.cyclic and not position.rules.preferences:
        judge = exactly(totals.first_plan(position))
    program.ask(phrase("plan({})", start), judge).is_settled = not position.rules.preferences
    return judge


def judge_policy(totals: Totals, rows: list[dict[str, Value]]) -> str | None:
    """A row does not show the params, so it may be that of any position with its state."""
    for row in rows:
        if not any(
            at.rules.name == row["model"]
            and all(printed(at.environment()[state]) == text for state, text in row["state"].items())
            and printed(value) == row["value"]
            and row["decision"] in map(show, totals.best(at))
            for at, value in totals.values.items()
        ):
            return f"this row is not optimal: {row}"
    return None


def random_play(totals: Totals, start: Position) -> str | None:
    """The value of taking each decision with the same probability, if that is finite and a sum."""
    if totals.objective.total != "sum":
        return None
    nodes = dict(totals.graph.nodes)
    for at, node in nodes.items():
        if node.moves:
            toss = Fork("chance", [(Fraction(1, len(node.moves)), each) for each in node.moves.values()])
            nodes[at] = Node(None, {Move("toss", ()): toss}, {})
    try:
        value = Totals(Graph([start], nodes), start.rules).values[start]
    except Unsuitable:
        return None
    return None if value is None else printed(value)


def ask_about_start(program: Program, totals: Totals, start: Expr, words: Vocabulary) -> None:
    feasible = totals.values[position_of(start)] is not None
    subject = Subject(start, ask_about_moves(program, totals, start, words), {"feasible": feasible})
    program.subjects.append(subject)
    if not feasible:
        subject.headline, subject.commands = "infeasible", ("graph", "page", "play")
    subject.random_play = partial(random_play, totals, position_of(start))
    if not any(rules.symmetry for rules in program.rules):  # or the rows are of the states that are stored
        subject.rows["policy"] = partial(judge_policy, totals)
    if not has_draws(program.rules) and (judge := ask_about_plans(program, totals, start)):
        subject.fields["plan"] = judge


def model_program(words: Vocabulary, objective: Objective, draws: tuple[str, ...]) -> Program:
    cycles = words.sometimes(0.9 if objective.total == "average" else 0.4)
    splits = objective.total == "sum" and words.sometimes(0.3)
    traits = Traits("model", objective, draws, cycles, splits)
    if not cycles and not splits and words.sometimes(0.15):
        traits.most_time = 45  # so that reports shorten their plans and tables
    group = draw_group(words, traits, words.random.choice([1, 1, 2, 2, 3]))
    program = Program([designer.rules for designer in group])
    program.flags = [["--method", each] for each in (NATURE_METHODS if has_draws(program.rules) else METHODS)]
    starts = [group[0].start(), words.random.choice(group).start(vary=True)]
    both = operation("({} + {})", operator.add, *starts)
    if words.sometimes(0.5):
        program.rules.append(doorway(group[0].rules, both if splits and words.sometimes(0.5) else starts[0]))
        starts.append(call(program.rules[-1], []))

    totals = Totals(explore(starts), group[0].rules)
    for designer in group:
        add_bound(designer, totals)
        if not totals.graph.cyclic and objective.total != "average":
            add_coincidences(designer.rules, totals.values, words)
        add_preferences(designer.rules, totals, words)
    for start in starts:
        ask_about_start(program, totals, start, words)
    ask_about_chain(program, totals, starts[-1], None, words)
    if following := ask_about_policy(program, totals, program.subjects[0], group[0]):
        ask_about_chain(program, following, starts[0], POLICY, words)
    parts = [totals.values[part] for part in both.meaning({})]
    if splits and None not in parts:
        program.subjects.append(Subject(both, program.ask(phrase("value({})", both), sum(parts))))
    return program
