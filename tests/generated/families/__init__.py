"""The kinds of program. To add one, write a function from a vocabulary to a `Program`, and list it here."""
from random import Random

from draw.vocabulary import Vocabulary
from families import games, hidden, matrices, minimax, models
from meaning.play import Unsuitable
from meaning.program import Program

# Seeds take these in turn.
FAMILIES = [
    models.without_nature,
    models.with_nature,
    games.impartial,
    models.without_nature,
    minimax.minimax,
    games.partizan,
    models.without_nature,
    models.with_nature,
    games.without_values,
    matrices.matrix,
    games.written_values,
    hidden.hidden,
]


def program_of(seed: int) -> Program:
    random = Random(seed)
    while True:
        try:
            return FAMILIES[seed % len(FAMILIES)](Vocabulary(random))
        except Unsuitable:
            continue
