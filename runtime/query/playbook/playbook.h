/* A solved graph: positions of real play with their values, and their moves with the optimal ones marked. It
   is what `graph` draws and `page` embeds, and it has one form for every kind of model and game.

   A position passes through three stages. It is met, as the start or as where a move leads; it is judged, and
   then has its value; it is opened, and then has its moves. tours.h decides which get how far. The answers
   come from the session, so they are those of `value` and `best`. Nothing is reduced by symmetry. */
#ifndef ORMSC_RUNTIME_QUERY_PLAYBOOK_PLAYBOOK_H
#define ORMSC_RUNTIME_QUERY_PLAYBOOK_PLAYBOOK_H

#include "runtime/eval/moves.h"
#include "runtime/query/session.h"

typedef enum PlaybookKind {
  PLAYBOOK_MODEL,
  PLAYBOOK_MINIMAX,
  PLAYBOOK_IMPARTIAL,
  PLAYBOOK_PARTIZAN
} PlaybookKind;

typedef uint32_t SpotId;

/* A position, and what is known of it. */
typedef struct Spot {
  Value value;  /* VALUE_NONE after `finish`, and in a game with misère play or a cycle */
  char outcome; /* in an impartial or partizan game 'N', 'P', 'L', 'R' or 'D'; else 0 */
  bool judged, opened;
  bool ended;
  bool infeasible; /* of a model: no plan from here is sure to end */
  uint32_t first_route, route_count;
} Spot;

/* A move. In a partizan game a position has both players' moves. */
typedef struct Route {
  Value decision;
  uint32_t outcome; /* the root of its tree, in which a leaf's `first_part` is the spot that it leads to */
  Player player;    /* Left in a model or an impartial game */
  bool optimal;     /* the player has no better move */
  bool losing;      /* in an impartial or partizan game; all of a loser's moves are optimal too */
  bool chosen;      /* the one optimal move of this player that nears the end */
} Route;

/* It owns its values and numbers. */
typedef struct Playbook {
  Session *session;
  Span span;
  PlaybookKind kind;
  const IrModel *model; /* of the start's first position; NULL for a bare game value */
  bool optimal_only;    /* other moves are left out */

  Pool positions; /* by SpotId; the start is 0 */
  ARRAY(Spot) spots;
  ARRAY(Route) routes;
  ARRAY(Outcome) outcomes;
  ARRAY(SpotId) opened; /* in the order of opening */
  Moves moves;          /* scratch */
} Playbook;

/* Meets the start. It fails unless that can be played, and the playbook must be freed either way. */
bool playbook_start(Playbook *playbook, Session *session, Span span, Value start);
void playbook_free(Playbook *playbook);

/* Each does nothing the second time, and gives false on an error, which is left in the machine. */
bool playbook_judge(Playbook *playbook, SpotId spot);
bool playbook_open(Playbook *playbook, SpotId spot);
/* Takes back the latest opening. The positions that it met stay. */
void playbook_close_last(Playbook *playbook);

static inline bool playbook_is_combinatorial(const Playbook *playbook) {
  return playbook->kind == PLAYBOOK_IMPARTIAL || playbook->kind == PLAYBOOK_PARTIZAN;
}

/* Borrowed. Parts of a game in which nobody can move are left out of a sum. */
static inline Value playbook_position(const Playbook *playbook, SpotId spot) {
  return playbook->positions.values.items[spot];
}

static inline const Route *playbook_route(const Playbook *playbook, SpotId spot, size_t index) {
  return &playbook->routes.items[playbook->spots.items[spot].first_route + index];
}

static inline const Outcome *playbook_outcome(const Playbook *playbook, const Route *route) {
  return &playbook->outcomes.items[route->outcome];
}

#endif
