"""The questions about where the play of a model goes."""
from contextlib import suppress
from fractions import Fraction

from brute.chains import after_steps, distribution_of_total, horizon_value, long_run, transitions
from brute.totals import Totals
from draw.vocabulary import Vocabulary
from families.common import ask_rounded, ask_within, position_of
from meaning.expressions import Expr, literal, phrase
from meaning.play import Unsuitable
from meaning.program import Program
from meaning.values import MapValue, Number


def ask_about_table(program: Program, shares: list[Number], words: Vocabulary) -> None:
    """Rounds what is read from a table of fractions, which is first tried in floating point."""
    factor = words.random.randint(1, 9)
    table = phrase(
        "[[a * b / {} for a in {}] for b in {}]", literal(factor), literal(shares), literal(shares)
    )
    rows = [[Fraction(a * b) / factor for a in shares] for b in shares]
    program.ask(phrase("floor(180 * max(sum(r) for r in {}))", table), 180 * max(sum(r) for r in rows) // 1)
    program.ask(phrase("ceil(180 * {})", phrase("last({})[1]", table)), -(-180 * rows[-1][0] // 1))
    program.ask(
        phrase("count(9 * x < 1 for r in {} for x in r)", table), sum(9 * x < 1 for r in rows for x in r)
    )


def ask_about_chain(
    program: Program, totals: Totals, start: Expr, policy: Expr | None, words: Vocabulary
) -> None:
    """With a policy, `totals` are those of following it. Positions have no order here, so shares are sorted."""
    position, steps = position_of(start), words.random.randint(0, 4)
    asked = [start, policy] if policy else [start]
    fields = ", ".join(["{}"] * len(asked))
    value = totals.stated(horizon_value(totals, position, steps))
    ask_rounded(program, value, f"{fields}, horizon = {{}}", *asked, literal(steps))
    program.ask(phrase(f"value({fields}, horizon = {{}})", *asked, literal(steps)), value)
    ask_within(program, value, f"{fields}, horizon = {{}}", *asked, literal(steps))
    if totals.objective.total not in ("sum", "average"):
        return
    with suppress(Unsuitable):
        rows = transitions(totals, position)
        shares = sorted(share for share in after_steps(rows, position, steps).values() if share)
        program.ask(
            phrase(f"sort(values(distribution({fields}, steps = {{}})))", *asked, literal(steps)), shares
        )
        ask_about_table(program, shares, words)
        limits = {at: share for at, share in long_run(rows, position).items() if share}
        program.ask(phrase(f"sort(values(stationary({fields})))", *asked), sorted(limits.values()))
        absorbed = sorted(share for at, share in limits.items() if list(rows[at]) == [at])
        program.ask(phrase(f"sort(values(absorption({fields})))", *asked), absorbed)
    if totals.objective.total == "sum" and not totals.graph.cyclic:
        with suppress(Unsuitable):
            program.ask(
                phrase(f"totals({fields})", *asked), MapValue(distribution_of_total(totals, position))
            )
