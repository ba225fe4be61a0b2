/* Impartial and partizan games. A sum is valued part by part, so it costs the sum of its parts' work. Where
   the parts have values, those decide who wins; misère play and cycles take retrograde analysis of the parts
   that have none, played together. */
#ifndef ORMSC_RUNTIME_ENGINE_GAMES_H
#define ORMSC_RUNTIME_ENGINE_GAMES_H

#include "runtime/engine/session.h"
#include "runtime/solve/result.h"

/* ---- Values (games/values.c) ---- */

/* NULL on an error, as for misère play or a cycle. */
const Game *game_values_get(Session *session, Span span, Value game);

/* Like game_values_get(), but `value` is NULL, and that is no error, where play is misère or has a cycle, or
   retrograde analysis was asked for. */
bool game_values_try(Session *session, Span span, Value game, const Game **value);

/* For a part whose value was never sought: warns if it has a cycle because a move changes nothing. */
bool game_values_look_at_cycle(Session *session, Span span, Value part);
/* Of a part without a value: fails if its sums can grow without end, so that they could never be
   played out. */
bool game_values_rule_out_growth(Session *session, Span span, Value part);

/* Opens the task in which one position is valued. */
struct Task;
void game_values_open(struct Task *task, Session *session, Span span, Value position);

/* ---- `known` lines (games/known.c) ---- */

/* Adds each position that the parts can reach, nearest first. Splits and signs are taken apart. If they are
   too many, it leaves out those that play reaches only through a known one. */
bool game_values_positions(Session *session, Span span, Value game, Values *positions);
/* For a game that has been solved: whether a `known` line went into that. */
bool game_known_is_used(Session *session, Span span, Value game, bool *used);

/* ---- Who wins, and how (games/play.c) ---- */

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
/* The same, and the winning decisions. One position of a large game is searched, and not valued. */
const char *game_play_search_outcome(Session *session, Span span, Value game);
Value game_play_best(Session *session, Span span, Value game, Player mover);

/* Adds each move that the player has, in written order. Unless `written` is NULL, the parts and options are
   taken from there, and `game` is their sum. */
bool game_play_moves(Session *session, Span span, Value game, const WrittenGame *written, Player mover,
                     GameMoves *moves);
void game_moves_free(GameMoves *moves);
/* As `decisions` and `best` give it: (part, decision) in a sum. */
Value game_move_name(Value game, const GameMove *move);

/* A move with the best outcome; of those, one that brings a win nearer or puts a loss off. */
Value game_play_choice(Session *session, Span span, Value game, Player mover);

#endif
