/* Who wins an impartial or partizan game, and how. Where the parts of a sum have values, those decide; misère
   play and cycles take retrograde analysis of the parts that have none, played together. */
#ifndef ORMSC_RUNTIME_ENGINE_GAME_PLAY_H
#define ORMSC_RUNTIME_ENGINE_GAME_PLAY_H

#include "runtime/engine/game/values.h"
#include "runtime/eval/written_games.h"
#include "runtime/solve/combinatorial/retrograde.h"

typedef struct GameMove {
  size_t part;         /* of the sum, from 0 */
  Value decision;      /* within that part */
  Value result;        /* what the part becomes */
  GameOutcome outcome; /* of the player who makes it */
  const Game *value;   /* of the whole sum afterwards; NULL if it has none */
} GameMove;

/* It owns its values. */
typedef ARRAY(GameMove) GameMoves;

/* Whether the two players may have different moves. */
bool game_play_is_partizan(Value game);
bool game_play_is_written_partizan(const WrittenGame *written);

/* For the player who moves first. In an impartial game, `mover` makes no difference. */
bool game_play_outcome_for(Session *session, Span span, Value game, Player mover, GameOutcome *outcome);
/* "N", "P", "L", "R", or "D" if either player's start leads to a draw. NULL on an error. */
const char *game_play_outcome(Session *session, Span span, Value game);

/* Adds each move that the player has, in written order. */
bool game_play_moves(Session *session, Span span, Value game, Player mover, GameMoves *moves);
/* The same for the parts and options as they were written. `game` is their sum. */
bool game_play_written_moves(Session *session, Span span, Value game, const WrittenGame *written,
                             Player mover, GameMoves *moves);
void game_moves_free(GameMoves *moves);
/* As `decisions` and `best` give it: (part, decision) in a sum. */
Value game_move_name(Value game, const GameMove *move);

/* A move with the best outcome; of those, one that brings a win nearer or puts a loss off. */
Value game_play_choice(Session *session, Span span, Value game, Player mover);

#endif
