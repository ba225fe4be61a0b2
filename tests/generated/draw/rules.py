"""Random rules for a group of models or games that can `become` each other.

Each has a `clock` among its states. Unless cycles are wanted, every decision lowers it, so play ends.
"""
import operator
from dataclasses import dataclass
from fractions import Fraction

from draw.components import KINDS, Change, Component, Variable, assign
from draw.vocabulary import Vocabulary, binary, builtin, indicator, place_in
from meaning.expressions import (
    Clause,
    Expr,
    choose,
    comprehension,
    fragment,
    indexed,
    list_of,
    literal,
    name,
    operation,
    phrase,
    span,
)
from meaning.rules import (
    Amount,
    Argument,
    Become,
    Decision,
    Draw,
    Finish,
    Objective,
    Rules,
    Step,
    Terminal,
    When,
    call,
)
from meaning.values import INF, LEFT, RIGHT, ListValue, MapValue, Value

CLOCK = name("clock")
TITLES = ["Alpha", "Beta", "Gamma"]


@dataclass
class Traits:
    """What the rules of one group may use."""

    kind: str
    objective: Objective = Objective(True, "sum", "reward")
    draws: tuple[str, ...] = ()  # "chance", "adversary"
    cycles: bool = False
    splits: bool = False
    misere: bool = False
    most_time: int = 4


def some_of(dice: list[Expr], words: Vocabulary) -> Expr:
    """A number made of the draws that a slice, a loop over places or a filter picks, which may be none."""
    thrown, count, k = list_of(*dice), words.below(len(dice) + 1), words.fresh("k")
    is_high = Clause("if", binary(name(k), ">", count))
    picked = words.random.choice(
        [
            operation("{}[1..{}]", lambda xs, n: ListValue(xs[:n]), thrown, count),
            comprehension("[{}]", ListValue, indexed(thrown, name(k)), Clause("for", span(1, count), k)),
            comprehension("[{}]", ListValue, name(k), Clause("for", thrown, k), is_high),
        ]
    )
    if words.sometimes(0.5):
        return builtin("sum", picked)
    return operation("last(sort([{}] + {}))", lambda kept, xs: max([kept, *xs]), words.integer(1), picked)


class Designer:
    """Draws one model or game: first its arguments, and once the whole group has those, its lines."""

    def __init__(self, words: Vocabulary, traits: Traits, title: str, component_count: int) -> None:
        self.random, self.traits = words.random, traits
        self.rules = Rules(traits.kind, title, traits.objective, traits.misere)
        self.components: list[Component] = [
            self.random.choice(KINDS)(words.fresh("x"), words) for _ in range(component_count)
        ]
        self.variables = [variable for component in self.components for variable in component.variables]
        self.words = words.knowing(CLOCK, *(each for part in self.components for each in part.readings))
        self._declare_arguments()
        # Expressions that several lines share, and that a spelling may therefore name once.
        self.words = self.words.knowing(words.integer(1), self.words.integer(2))

    def _declare_arguments(self) -> None:
        most = self.traits.most_time
        time = literal(self.random.randint(1, 2) if self.traits.cycles else most - self.random.randint(0, 2))
        arguments = self.rules.arguments
        if self.words.sometimes(0.4):
            level = self.words.fresh("p")
            arguments.append(Argument("param", level, span(0, 1), literal(self.random.randint(0, 1))))
            self.variables.append(Variable(level, span(0, 1), range(2)))
            self.words = self.words.knowing(name(level))
            limit, time = binary(name(level), "+", most), builtin("max", time, name(level))
        else:
            limit = literal(most)
        states = [Argument("state", "clock", span(0, limit), time)]
        for component in self.components:
            self.rules.symmetry |= component.symmetry
            for each in component.variables:
                states.append(
                    Argument("state", each.name, each.domain, literal(self.random.choice(each.values)))
                )
        arguments += self.random.sample(states, len(states))
        if self.traits.kind == "minimax":
            arguments.append(Argument("", "turn", fragment(""), literal(LEFT)))
            self.words = self.words.knowing(indicator(binary(name("turn"), "==", LEFT)))

    def start(self, vary: bool = False) -> Expr:
        """The position with the default arguments, or with some others."""
        choices = {variable.name: variable.values for variable in self.variables}
        choices |= {"clock": range(3), "turn": [LEFT, RIGHT]}
        chosen: dict[str, Value] = {}
        for argument in self.rules.arguments:
            varies = vary and self.words.sometimes(0.6)
            chosen[argument.name] = (
                self.random.choice(choices[argument.name]) if varies else argument.default.meaning(chosen)
            )
        return call(self.rules, [literal(value) for value in chosen.values()])

    def write_lines(self, group: list["Designer"]) -> None:
        titles = self.random.sample(["go", "take", "push", "hop", "turn_over"], self.random.randint(1, 3))
        self.rules.decisions = [self._decision(title, group) for title in titles]
        if self.traits.kind in ("model", "minimax"):
            self.rules.terminals = self._terminals()
        if self.traits.kind == "minimax" and self.words.sometimes(0.6):
            self.rules.estimate = self.words.amount(signed=True)
        pictures = [view for component in self.components for view in component.views]
        caption = phrase('("at " + text({}))', self.words.integer(1))
        self.rules.view = self.random.choice([*pictures, caption])
        if self.rules.terminals and self.words.sometimes(0.2):
            self.rules.view = choose(name("stuck"), literal("over"), self.rules.view)

    def _terminals(self) -> list[Terminal]:
        conditions = [binary(CLOCK, "==", 0)] if self.words.sometimes(0.75) else []
        if self.words.sometimes(0.3):
            conditions.append(binary(binary(CLOCK, "<", 2), "and", self.words.condition()))
        if self.traits.kind == "minimax" or not conditions or self.words.sometimes(0.3):
            conditions.append(name("stuck"))
        self.random.shuffle(conditions)
        if self.traits.objective.total == "average":
            return [Terminal(condition, []) for condition in conditions if self.words.sometimes(0.4)]
        return [Terminal(condition, self._amounts(self.words, 0.6, final=True)) for condition in conditions]

    def _amounts(self, words: Vocabulary, probability: float, final: bool) -> list[Amount]:
        """Where cycles are wanted, only the last amount of a play may be a gain."""
        objective, on_cycle = self.traits.objective, self.traits.cycles and not final
        if objective.amount == "steps" or self.traits.kind in ("impartial", "partizan"):
            return []
        if not words.sometimes(probability) or (on_cycle and self.traits.kind == "minimax"):
            return []
        unwelcome = "cost" if objective.maximize == (objective.amount == "reward") else "reward"
        amounts = []
        for _ in range(self.random.choice([1, 1, 2])):
            clauses, inner = words.clauses() if words.sometimes(0.2) else ([], words)
            if words.sometimes(0.15):
                clauses.insert(0, Clause("if", words.condition(0)))
            word, signed = objective.amount, objective.total != "product" and words.sometimes(0.3)
            if objective.total == "sum" and objective.discount == 1 and on_cycle:
                word, signed = unwelcome, False
            elif objective.total in ("sum", "average") and words.sometimes(0.15):
                word = "cost" if word == "reward" else "reward"
            amounts.append(Amount(word, inner.amount(signed), clauses))
        if self.traits.kind == "model" and objective.total in ("sum", "average") and words.sometimes(0.05):
            amounts.append(Amount(unwelcome, literal(INF), [Clause("if", words.condition(0))]))
        return amounts

    def _choice(
        self, words: Vocabulary, changes: dict[int, Change], is_draw: bool = False
    ) -> tuple[Clause, Vocabulary]:
        """If it picks a part of a component, the change of that part is added to `changes`."""
        index = self.random.randrange(len(self.components) + 1) - 1
        if index < 0 or not (make_handle := self.components[index].handle):
            return words.choice()
        handle = make_handle(words.fresh("k"))
        changes[index] = handle.change
        return handle.draw if is_draw and handle.draw else handle.choice, words.knowing(handle.reading)

    def _draw(self, words: Vocabulary, changes: dict[int, Change]) -> tuple[Draw, Vocabulary]:
        word, bound = self.random.choice(self.traits.draws), words.fresh("k")
        if words.sometimes(0.4):
            choice, inner = self._choice(words, changes, is_draw=True)
            return Draw(word, choice.pattern, choice.expr), inner
        inner = words.knowing(name(bound))
        if word == "adversary":
            return (
                Draw(word, bound, span(0, 2), binary(binary(name(bound), "==", 1), "or", inner.condition(0))),
                inner,
            )
        p = self.random.choice([literal(Fraction(2, 5)), binary(words.below(4), "/", 3)])
        q = binary(1, "-", p)
        match self.random.randrange(4):
            case 0:
                return Draw(word, bound, literal(words.small_numbers(3))), inner
            case 1:
                weight = indexed(operation("[{}, {}]", lambda *both: both, p, q), name(bound))
                return Draw(word, bound, span(1, 2), weight), inner
            case 2:
                weights = operation("{{0: {}, 2: {}}}", lambda a, b: MapValue({0: a, 2: b}), p, q)
                return Draw(word, bound, weights), inner
        keys = (words.below(2), words.below(2))
        weights = operation(
            "{{{}: {}, {}: {}}}",
            lambda i, a, j, b: MapValue({i: 1} if i == j else {i: a, j: b}),
            keys[0],
            p,
            keys[1],
            q,
        )
        weights.movable = False  # only here may a map repeat a key
        return Draw(word, bound, weights), inner

    def _decision(self, title: str, group: list["Designer"]) -> Decision:
        words, choices = self.words, []
        changes: dict[int, Change] = {}
        if self.traits.kind == "partizan":
            words = words.knowing(*[place_in([LEFT, RIGHT], name("turn"))] * 2)
        for _ in range(self.random.choice([0, 1, 1, 1, 2])):
            choice, words = self._choice(words, changes)
            choices.append(choice)

        ending = self.random.choices(
            ["next", "become", "finish"], [7, 0 if self.traits.kind == "minimax" else 1 + len(group), 1]
        )[0]
        ticks = not self.traits.cycles or words.sometimes(0.5)
        steps: list[Step] = [When(binary(CLOCK, ">", 0))] if ticks else []
        if words.sometimes(0.7 if self.traits.kind == "partizan" else 0.4):
            steps.append(When(words.condition()))
        steps += self._amounts(words, 0.2, ending == "finish")
        self.random.shuffle(steps)
        before, dice = words, []
        for _ in range(self.random.choice([0, 1, 1, 2]) if self.traits.draws else 0):
            draw, words = self._draw(words, changes)
            steps.append(draw)
            dice.append(words.readings[-1])
        if len(dice) > 1 and words.sometimes(0.6):
            words = words.knowing(*[some_of(dice, before)] * 5)

        rest: list[Step] = [*self._amounts(words, 0.85, ending == "finish")]
        if ending == "finish":
            rest.append(Finish())
        elif ending == "become":
            rest.append(Become(self._destination(words, group, ticks)))
        else:
            rest += self._nexts(words, changes, ticks)
        return Decision(title, choices, steps + self.random.sample(rest, len(rest)))

    def _time_left(self, words: Vocabulary, ticks: bool) -> Expr:
        if not ticks:
            return self.random.choice([CLOCK, CLOCK, words.below(3)])
        return self.random.choice(
            [binary(CLOCK, "-", 1), builtin("max", binary(CLOCK, "-", words.index(2)), 0)]
        )

    def _nexts(self, words: Vocabulary, changes: dict[int, Change], ticks: bool) -> list[Step]:
        steps: list[Step] = []
        if ticks or words.sometimes(0.5):
            steps.append(assign("clock", self._time_left(words, ticks)))
        for index, component in enumerate(self.components):
            if index in changes or words.sometimes(0.7):
                steps.append(changes.get(index, self.random.choice(component.changes))(words))
        if self.traits.kind == "minimax" and words.sometimes(0.3):
            steps.append(assign("turn", self.random.choice([name("turn"), words.one_of([LEFT, RIGHT])])))
        return steps

    def _destination(self, words: Vocabulary, group: list["Designer"], ticks: bool) -> Expr:
        def part(inner: Vocabulary) -> Expr:
            target = self.random.choice(group)
            arguments = {"clock": self._time_left(inner, ticks)}
            for each in target.variables:
                kept = name(each.name) if target is self else literal(self.random.choice(each.values))
                symmetric = target is self and each.name in self.rules.symmetry
                arguments[each.name] = (
                    kept if symmetric or words.sometimes(0.6) else inner.one_of(each.values)
                )
            return call(target.rules, [arguments[argument.name] for argument in target.rules.arguments])

        match self.random.randrange(5) if self.traits.splits and ticks else None:
            case 0 | 1:
                return operation("({} + {})", operator.add, part(words), part(words))
            case 2:
                return operation("({} * {})", operator.mul, literal(2), part(words))
            case 3:
                bound = words.fresh("k")
                each = Clause("for", span(1, words.index(2)), bound)
                return comprehension(
                    "sum({})", lambda sums: sum(sums, ()), part(words.knowing(name(bound))), each
                )
        return part(words)


def draw_group(words: Vocabulary, traits: Traits, size: int) -> list[Designer]:
    most_components = 1 if traits.cycles or size > 1 else 2
    group = [
        Designer(words, traits, title, words.random.randint(1, most_components)) for title in TITLES[:size]
    ]
    for designer in group:
        designer.write_lines(group)
    return group


def doorway(inside: Rules, positions: Expr) -> Rules:
    """A model or game without a state, whose one decision leads to these positions."""
    enter = Decision("enter", [], [Become(positions)])
    return Rules(inside.kind, "Door", inside.objective, inside.misere, decisions=[enter])
