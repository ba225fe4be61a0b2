"""Programs of minimax games, with chance, extra turns and cycles."""
from functools import partial

from brute.alphabeta import AlphaBeta
from brute.totals import Totals
from draw.rules import Traits, draw_group
from draw.vocabulary import Vocabulary
from families.common import ask_about_moves, ask_about_policy, explore, has_draws, position_of
from meaning.expressions import Expr, literal, phrase
from meaning.play import Graph
from meaning.program import Program, Subject, exactly


def ask_about_searches(program: Program, graph: Graph, start: Expr, words: Vocabulary) -> None:
    depth, alpha = words.random.randint(0, 4), words.random.randint(-2, 2)
    beta = alpha + words.random.randint(1, 3)
    whole = AlphaBeta(graph, position_of(start), depth)
    narrow = AlphaBeta(graph, position_of(start), depth, alpha, beta)
    program.ask(phrase("search({}, {})", start, literal(depth)), whole.value)
    program.ask(phrase("alphabeta({}, {})", start, literal(depth)), whole.value)
    if not has_draws(program.rules):  # ormsc searches equal outcomes of a draw only once
        program.ask(phrase("leaves({}, {})", start, literal(depth)), whole.leaves)
    program.ask(phrase("alphabeta({}, {}, {}, {})", start, *map(literal, (depth, alpha, beta))), narrow.value)


def minimax(words: Vocabulary) -> Program:
    traits = Traits("minimax", draws=("chance",) if words.sometimes(0.4) else (), cycles=words.sometimes(0.3))
    [designer] = draw_group(words, traits, 1)
    program = Program([designer.rules])
    program.flags = [["--search", each] for each in ("none", "deepening,minimal", "history,aspiration")]
    starts = [designer.start(), designer.start(vary=True)]
    totals = Totals(explore(starts), designer.rules)
    for start in starts:
        position = position_of(start)
        subject = Subject(start, ask_about_moves(program, totals, start, words))
        subject.fields["best"] = exactly(totals.best(position))
        if not has_draws(program.rules) and (totals.values[position] or not totals.graph.cyclic):
            subject.fields["plan"] = partial(totals.judge_plan, position)
            program.ask(phrase("plan({})", start), subject.fields["plan"])
        program.subjects.append(subject)
        ask_about_searches(program, totals.graph, start, words)
    ask_about_policy(program, totals, program.subjects[0], designer)
    return program
