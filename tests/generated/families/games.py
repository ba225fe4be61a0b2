"""Programs of impartial and partizan games, of their sums, and of written game values."""
from fractions import Fraction
from functools import partial
from typing import Callable

from brute.conway import Game, Games
from brute.playout import Playout, Term, Terms, options
from draw.rules import Traits, doorway, draw_group
from draw.vocabulary import Vocabulary
from families.common import explore, position_of
from families.hints import add_coincidences, add_known
from meaning.expressions import Expr, fields, literal, phrase
from meaning.play import Graph
from meaning.program import Program, Subject
from meaning.rules import call
from meaning.values import LEFT, RIGHT, Member, Value, show

# Whether a player who has just moved to this sum will win.
Winning = Callable[[Terms, Member], bool]


def draw_sums(words: Vocabulary, program: Program, traits: Traits) -> tuple[Graph, list[tuple[Expr, Terms]]]:
    group = draw_group(words, traits, words.random.choice([1, 1, 2]))
    program.rules = [designer.rules for designer in group]
    program.flags = [["--method", "retrograde"]] if not traits.splits else []
    starts = [group[0].start(), words.random.choice(group).start(vary=True)]
    if words.sometimes(0.4):
        program.rules.append(doorway(group[0].rules, starts[0]))
        starts.append(call(program.rules[-1], []))
    sums: list[tuple[Expr, Terms]] = [(start, (Term(position_of(start)),)) for start in starts]
    (p, [first]), (q, [second]) = words.random.sample(sums, 2)
    combined = [(phrase("({} + {})", p, q), (first, second)), (phrase("(2 * {})", p), (first, first))]
    if not traits.misere:
        combined.append((phrase("({} - {})", p, q), (first, Term(second.position, negated=True))))
    return explore(starts), [*sums, words.random.choice(combined)]


def judge_winning_moves(expected: list[tuple[int, str]], rows: list[dict[str, Value]]) -> str | None:
    return None if [(row["part"], row["decision"]) for row in rows] == expected else f"expected {expected}"


def ask_about_moves(program: Program, graph: Graph, subject: Subject, terms: Terms, winning: Winning) -> None:
    expr, partizan = subject.expr, terms[0].position.rules.kind == "partizan"
    wins: list[tuple[int, str]] = []
    subject.rows["winning_moves"] = partial(judge_winning_moves, wins)
    for player in [LEFT, RIGHT] if partizan else [LEFT]:
        asked = [expr, literal(player)] if partizan else [expr]
        moves, best = [], []
        for part, move, rest in options(graph, terms, player):
            moves.append(move if len(terms) == 1 else (part, move))
            if winning(rest, player):
                best.append(moves[-1])
                wins.append((part, show(move)))
        program.ask(phrase(f"decisions({fields(len(asked))})", *asked), moves)
        program.ask(phrase(f"best({fields(len(asked))})", *asked), best)


def simulated(outcome: str) -> str:
    """Left starts."""
    return "1" if outcome in "NL" else "-1"


def ask_about_value(program: Program, games: Games, expr: Expr, game: Game) -> Subject:
    def printed_value(answer: str) -> str | None:
        number = games.number(game)
        return None if number is None or answer == str(number) else f"expected {number}"

    form, outcome = games.written(game).replace("{", "{{").replace("}", "}}"), games.outcome(game)
    value = program.ask(phrase("value({})", expr), printed_value)
    program.ask(phrase(f"(game(text(value({{}}))) == {form})", expr), True)
    program.ask(phrase("outcome({})", expr), outcome)
    program.ask(phrase("birthday({})", expr), games.birthday(game))
    program.ask(phrase("stops({})", expr), games.stops(game))
    program.ask(phrase("len(options({}, Right))", expr), len(game.rights))
    subject = Subject(expr, value, {"outcome": outcome}, simulated=simulated(outcome))
    program.subjects.append(subject)
    return subject


def ask_to_compare(
    program: Program, games: Games, words: Vocabulary, valued: list[tuple[Expr, Game]]
) -> None:
    for _ in range(3):
        (p, g), (q, h) = words.random.sample(valued, 2)
        order = games.compare(g, h)
        program.ask(phrase("compare({}, {})", p, q), order)
        program.ask(
            phrase("[{0} == {1}, {0} <= {1}, fuzzy({0}, {1})]", p, q),
            [order == "=", order in "<=", order == "||"],
        )


def draw_value(words: Vocabulary, games: Games, depth: int) -> tuple[Expr, Game]:
    star = games.nimber(1)
    match words.random.randrange(10 if depth else 4):
        case 0 | 1:
            number = Fraction(words.random.randint(-3, 3), words.random.choice([1, 1, 2, 4]))
            return literal(number), games.of_number(number)
        case 2:
            size = words.random.randint(1, 3)
            return phrase("(*)" if size == 1 else f"(*{size})"), games.nimber(size)
        case 3:
            up, one = games.make([games.zero], [star]), games.of_number(Fraction(1))
            switch = games.make([one], [games.negate(one)])
            text, game = words.random.choice([("up", up), ("down", games.negate(up)), ("(+-1)", switch)])
            return phrase(text), game
        case 4:
            (p, g), (q, h) = draw_value(words, games, depth - 1), draw_value(words, games, depth - 1)
            if words.sometimes(0.5):
                return phrase("({} + {})", p, q), games.add(g, h)
            return phrase("({} - {})", p, q), games.add(g, games.negate(h))
    lefts, rights = (
        [draw_value(words, games, depth - 1) for _ in range(words.random.choice([0, 1, 1, 1, 2, 2]))]
        for _ in "LR"
    )
    sides = fields(len(lefts)), fields(len(rights))
    template = "game([%s], [%s])" if words.sometimes(0.2) else "{{%s | %s}}"
    expr = phrase(template % sides, *(expr for expr, _ in lefts + rights))
    return expr, games.make([game for _, game in lefts], [game for _, game in rights])


def with_values(words: Vocabulary, kind: str) -> Program:
    program, games = Program(), Games()
    graph, sums = draw_sums(words, program, Traits(kind, splits=words.sometimes(0.5)))
    values: dict[Value, Game] = {}

    def total(terms: Terms) -> Game:
        return games.total(games.negate(values[at]) if negated else values[at] for at, negated in terms)

    for at in graph.nodes:
        lefts, rights = (
            [total(to) for _, _, to in options(graph, (Term(at),), side)] for side in (LEFT, RIGHT)
        )
        values[at] = games.make(lefts, rights)

    for rules in program.rules:
        add_coincidences(rules, values, words)
        add_known(rules, list(graph.nodes), lambda at: games.written(values[at]), words)

    def winning(terms: Terms, player: Member) -> bool:
        return games.outcome(total(terms)) in ("P", player.name[0])

    for expr, terms in sums:
        subject = ask_about_value(program, games, expr, total(terms))
        ask_about_moves(program, graph, subject, terms, winning)
        if kind == "impartial":
            grundy = len(total(terms).lefts)
            program.ask(phrase("grundy({})", expr), grundy)
            subject.fields["grundy"], subject.headline = str(grundy), f"Grundy number {grundy}"
    (p, terms), (q, game) = words.random.choice(sums), draw_value(words, games, 1)
    mixed = phrase("({} + {})", p, q)
    ask_about_value(program, games, mixed, games.add(total(terms), game)).headline = ""
    ask_to_compare(program, games, words, [(q, game), *((expr, total(terms)) for expr, terms in sums)])
    return program


def impartial(words: Vocabulary) -> Program:
    return with_values(words, "impartial")


def partizan(words: Vocabulary) -> Program:
    return with_values(words, "partizan")


def without_values(words: Vocabulary) -> Program:
    """Misère play, and cycles."""
    kind = words.random.choice(["impartial", "impartial", "partizan"])
    misere = kind == "impartial" and words.sometimes(0.6)
    cycles = not misere or words.sometimes(0.3)
    program = Program()
    traits = Traits(kind, cycles=cycles, splits=not cycles and words.sometimes(0.5), misere=misere)
    graph, sums = draw_sums(words, program, traits)
    for expr, terms in sums:
        playout = Playout(graph, terms, misere)
        outcome = playout.outcome(terms)
        program.ask(phrase("outcome({})", expr), outcome)
        optimum = {True: "1", False: "-1", None: "0"}[playout.wins(terms, LEFT)]
        subject = Subject(expr, None, {"outcome": outcome, "misere": misere}, simulated=optimum)
        program.subjects.append(subject)
        ask_about_moves(program, graph, subject, terms, playout.wins_by_moving_to)
    return program


def written_values(words: Vocabulary) -> Program:
    program, games = Program(), Games()
    valued = [draw_value(words, games, words.random.randint(1, 3)) for _ in range(3)]
    for expr, game in valued:
        ask_about_value(program, games, expr, game).headline = ""
    ask_to_compare(program, games, words, valued)
    return program
