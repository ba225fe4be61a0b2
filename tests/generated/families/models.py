"""Programs of models, under every objective."""
import operator
from fractions import Fraction
from functools import partial

from brute.totals import Totals
from draw.rules import Designer, Traits, doorway, draw_group
from draw.vocabulary import Vocabulary, binary
from families.common import (
    arguments_key,
    ask_about_moves,
    ask_about_policy,
    explore,
    has_draws,
    lookup,
    position_of,
)
from meaning.expressions import Expr, choose, literal, operation, phrase
from meaning.play import Graph
from meaning.program import Judge, Program, Subject, exactly
from meaning.rules import Objective, Position, call
from meaning.values import INF, MapValue, split_list

METHODS = ["backward", "bfs", "dijkstra", "bellman-ford", "astar", "idastar", "branch-and-bound", "widening"]
NATURE_METHODS = ["backward", "policy-iteration", "value-iteration"]


def draw_objective(words: Vocabulary, totals: list[str], discounts: float) -> Objective:
    total = words.random.choice(totals)
    amount = words.random.choice(["cost", "reward"] + (["steps"] if total == "sum" else []))
    maximize = (amount == "reward") != words.sometimes(0.2)
    discounted = total == "sum" and words.sometimes(discounts)
    return Objective(
        maximize, total, amount, words.random.choice([Fraction(1, 2), Fraction(9, 10)]) if discounted else 1
    )


def without_nature(words: Vocabulary) -> Program:
    objective = draw_objective(words, ["sum"] * 6 + ["max", "min", "product"], 0.1)
    return model_program(words, objective, ())


def with_nature(words: Vocabulary) -> Program:
    objective = draw_objective(words, ["sum"] * 7 + ["average"] * 2 + ["max", "min", "product"], 0.3)
    if objective.total not in ("sum", "average"):
        return model_program(words, objective, ("adversary",))
    draws = words.random.choice([("chance",), ("chance",), ("adversary",), ("chance", "adversary")])
    return model_program(words, objective, draws)


def add_bound(designer: Designer, totals: Totals) -> None:
    """A true one: the best value of all, or some states' own values, perhaps made more hopeful."""
    objective, words = totals.objective, designer.words
    values = {at.arguments: total for at, total in totals.values.items() if at.rules is designer.rules}
    feasible = [total for total in values.values() if total is not None]
    if not feasible or any(abs(total) == INF for total in feasible):
        return
    bound = literal((max if objective.maximize else min)(feasible))
    if words.sometimes(0.6):
        some = designer.random.sample(list(values), min(len(values), 8))
        table, key = MapValue({state: totals.stated(values[state]) for state in some}), arguments_key(
            designer.rules
        )
        bound = choose(binary(key, "in", literal(some)), lookup(table, key), bound)
    if words.sometimes(0.4):
        bound = binary(bound, "+" if objective.maximize else "-", words.below(3))
    designer.rules.bound = bound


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
    if objective.total == "sum" and not graph.cyclic:
        judge = exactly(totals.first_plan(position))
    program.ask(phrase("plan({})", start), judge)
    return judge


def model_program(words: Vocabulary, objective: Objective, draws: tuple[str, ...]) -> Program:
    cycles = words.sometimes(0.9 if objective.total == "average" else 0.4)
    splits = objective.total == "sum" and objective.discount == 1 and words.sometimes(0.3)
    group = draw_group(
        words, Traits("model", objective, draws, cycles, splits), words.random.choice([1, 1, 2, 2, 3])
    )
    program = Program([designer.rules for designer in group])
    starts = [group[0].start(), words.random.choice(group).start(vary=True)]
    both = operation("({} + {})", operator.add, *starts)
    if words.sometimes(0.5):
        program.rules.append(doorway(group[0].rules, both if splits and words.sometimes(0.5) else starts[0]))
        starts.append(call(program.rules[-1], []))

    totals = Totals(explore(starts), group[0].rules)
    nature = has_draws(program.rules)
    program.flags = [["--method", method] for method in (NATURE_METHODS if nature else METHODS)]
    for designer in group:
        add_bound(designer, totals)
    for start in starts:
        value, total = ask_about_moves(program, totals, start, group[0]), totals.values[position_of(start)]
        subject = Subject(start, value, {"feasible": total is not None})
        if total is None:
            subject.headline, subject.commands = "infeasible", ("graph", "page")
        if not nature and (judge := ask_about_plans(program, totals, start)):
            subject.fields["plan"] = judge
        program.subjects.append(subject)
    ask_about_policy(program, totals, starts[0], group[0])

    parts = [totals.values[part] for part in both.meaning({})]
    if splits and parts[0] is not None and parts[1] is not None:
        program.subjects.append(Subject(both, program.ask(phrase("value({})", both), parts[0] + parts[1])))
    return program
