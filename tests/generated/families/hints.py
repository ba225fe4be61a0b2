"""A `bound`, `prefer`, `known` or `symmetry` that is true because the brute force says so, whatever the rules are."""
import itertools
from fractions import Fraction
from typing import Callable, Mapping

from brute.totals import Totals
from draw.rules import Designer
from draw.vocabulary import Vocabulary, binary
from families.common import arguments_key, lookup
from meaning.expressions import Environment, Expr, choose, literal, name, phrase
from meaning.rules import Position, Rules
from meaning.values import INF, Value, show

MOST_ENTRIES = 8


def by_cases(rules: Rules, cases: dict[Position, Value], otherwise: Expr) -> Expr:
    known = binary(arguments_key(rules), "in", literal([at.arguments for at in cases]))
    return choose(known, lookup(rules, cases), otherwise)


def add_bound(designer: Designer, totals: Totals) -> None:
    """The best value of all, or some states' own values, perhaps made more hopeful."""
    rules, words = designer.rules, designer.words
    values = {at: total for at, total in totals.values.items() if at.rules is rules}
    feasible = [total for total in values.values() if total is not None]
    if not feasible or any(abs(total) == INF for total in feasible):
        return
    rules.bound = literal((max if rules.objective.maximize else min)(feasible))
    if words.sometimes(0.6):
        some = words.random.sample(list(values), min(len(values), MOST_ENTRIES))
        rules.bound = by_cases(rules, {at: totals.stated(values[at]) for at in some}, rules.bound)
    if words.sometimes(0.4):
        rules.bound = binary(rules.bound, "+" if rules.objective.maximize else "-", words.below(3))


def is_preferred(value: Value, other: Value, way: str) -> bool:
    """Sets are ordered by inclusion, in Python too."""
    return bool(value <= other if way == "less" else value >= other)


def holds(preferences: dict[str, str], rules: Rules, totals: Totals) -> bool:
    """Whether no state is worse than one that it is preferred to."""
    classes: dict[str, list[tuple[list[Value], tuple[bool, Value]]]] = {}
    for at, total in totals.values.items():
        if at.rules is rules:
            state = at.environment()
            if not all(isinstance(state[each], (int, Fraction, frozenset)) for each in preferences):
                return False
            ranks = [state[each] for each in preferences]
            badness = (True, 0) if total is None else (False, -total if rules.objective.maximize else total)
            rest = " ".join(show(value) for each, value in state.items() if each not in preferences)
            classes.setdefault(rest, []).append((ranks, badness))
    return all(
        badness <= others_badness
        for members in classes.values()
        for (ranks, badness), (others, others_badness) in itertools.permutations(members, 2)
        if all(map(is_preferred, ranks, others, preferences.values()))
    )


def add_preferences(rules: Rules, totals: Totals, words: Vocabulary) -> None:
    """A symmetry may lead to states that cannot be reached, of which the brute force knows nothing."""
    if rules.symmetry or not words.sometimes(0.6):
        return
    lines = [(each.name, way) for each in rules.arguments if each.word == "state" for way in ("less", "more")]
    for state, way in words.random.sample(lines, len(lines)):
        if state not in rules.preferences and holds(rules.preferences | {state: way}, rules, totals):
            rules.preferences[state] = way


def add_known(
    rules: Rules, positions: list[Position], written: Callable[[Position], str], words: Vocabulary
) -> None:
    """Some positions' own values."""
    own = [at for at in positions if at.rules is rules]
    if not own or not rules.arguments or not words.sometimes(0.6):
        return
    some = words.random.sample(own, words.random.randint(1, min(len(own), MOST_ENTRIES)))
    value = phrase("game({})", lookup(rules, {at: written(at) for at in some}))
    rules.known = value, binary(arguments_key(rules), "in", literal([at.arguments for at in some]))


def add_coincidences(rules: Rules, values: Mapping[Position, Value], words: Vocabulary) -> None:
    """A symmetry between states that merely have the same value, which is all that SPEC.md asks of one.

    `values` has each position after its successors. A state is sent to an earlier one, so no cycle arises.
    """
    if rules.symmetry or not words.sometimes(0.3):
        return
    firsts: dict[Value, Position] = {}
    cases: dict[Position, Environment] = {}
    for at, value in values.items():
        if at.rules is rules and len(cases) < MOST_ENTRIES:
            fixed = [given for each, given in zip(rules.arguments, at.arguments) if each.word != "state"]
            if (first := firsts.setdefault((value, *fixed), at)) is not at:
                cases[at] = first.environment()
    for state in (each.name for each in rules.arguments if each.word == "state" and cases):
        rules.symmetry[state] = by_cases(rules, {at: to[state] for at, to in cases.items()}, name(state))
