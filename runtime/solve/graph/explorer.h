/* Breadth-first exploration of a space. The loop is the caller's:

     Explorer explorer = explorer_start(context, &table, start);
     EXPLORE (&explorer) {
       if (...) continue;                       skips the state, which then leads nowhere
       if (!explorer_expand(&explorer)) break;  stops at it; a later EXPLORE goes on from there
       explorer_follow_all(&explorer);          or follows only some successors or moves
     }

   A state that the table held before the start is not visited again, so several starts can share a table.
   Other threads may be at work on the table and the space until the explorer is freed. */
#ifndef ORMSC_RUNTIME_SOLVE_GRAPH_EXPLORER_H
#define ORMSC_RUNTIME_SOLVE_GRAPH_EXPLORER_H

#include "runtime/solve/context.h"
#include "runtime/solve/result.h"
#include "support/digraph.h"

/* ---- The stored graph (graph.c) ----

   The stored graph of some states, which an explorer fills, and attractors in it. It has only the shape: a
   method keeps its amounts and values in arrays of its own, by node, by move or by edge. */

/* A zeroed graph is empty. Its nodes are the states that were visited; an edge may also lead to a state of
   the frontier, which is not a node yet. Moves are numbered through all nodes. */
typedef struct StateGraph {
  Digraph edges; /* from nodes to states */
  /* There are no moves unless whole moves are followed. */
  Digraph moves;      /* the same edges, from moves to states; it borrows the targets of `edges` */
  Indices owners;     /* by move: its node */
  Indices first_move; /* by node, and one past the last */
} StateGraph;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses */
#define EACH_GRAPH_MOVE(move, graph, node)                                                                   \
  for (size_t move = (graph)->first_move.items[node]; move < (graph)->first_move.items[(node) + 1]; move++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* These make a move, and a node, of the edges that were added since the last one. */
static inline void graph_end_move(StateGraph *graph) {
  ARRAY_PUSH(&graph->owners, (StateId)graph->edges.count);
  graph->moves.targets = graph->edges.targets;
  digraph_end_node(&graph->moves);
}

void graph_end_node(StateGraph *graph);
void graph_free(StateGraph *graph);

/* An attractor is the set of nodes from which one side can force play into a goal.

   A node takes part by awaiting some of its moves: any one if that side moves there, and else all of them. A
   move is struck when it is found to lead to the goal, if only by one branch. A node whose wait is over joins
   the goal, and strikes the moves that lead to it. */
typedef struct Attractor {
  const StateGraph *graph;
  Digraph arrivals;  /* the moves that lead to each node */
  uint32_t *waiting; /* for each node, how many more strikes; 0 if it takes no part */
  bool *awaited;     /* for each move */
  Indices queue;
  size_t served;
} Attractor;

/* The graph must have its moves, and no frontier. */
Attractor attractor_new(const StateGraph *graph);
void attractor_free(Attractor *attractor);

/* The node waits for one, or for all, of its moves that are marked in `awaited`. */
void attractor_await(Attractor *attractor, StateId node, bool needs_all);
/* Marks all its moves first. */
void attractor_await_every_move(Attractor *attractor, StateId node, bool needs_all);
void attractor_strike(Attractor *attractor, size_t move);
/* Strikes the moves that lead to the node. */
void attractor_spread(Attractor *attractor, StateId node);

/* The node whose wait ended first, of those not taken yet; or STATE_NONE. */
StateId attractor_take(Attractor *attractor);

/* ---- The explorer ---- */

typedef struct Explorer {
  SolveContext *context;
  StateTable *table;

  /* Options, to be set before the loop. */
  size_t most_states; /* the loop ends once the table holds more */
  StateGraph *graph;  /* gets what is followed. Node 0 is `first`; edges to earlier states are left out */
  bool keeps_parents;

  StateId first, at; /* the first new state, and the one being visited */
  Expansion expansion;
  Indices parents;
  struct QueueLookahead *ahead; /* see lookahead.h; NULL until the space is pure */
  const StateId *ids; /* of the successors, or STATE_NONE where the table must be asked. May be NULL */
} Explorer;

#define EXPLORE(explorer) for (; explorer_has_state(explorer); explorer_advance(explorer))

/* Adds `start` to the table as it is, reduced or not. */
Explorer explorer_start(SolveContext *context, StateTable *table, const Word *start);
void explorer_free(Explorer *explorer);

static inline void explorer_advance(Explorer *explorer) {
  explorer->at++;
  explorer->ids = NULL;
  if (explorer->graph) graph_end_node(explorer->graph);
}

/* Whether every state that was met has been visited. */
static inline bool explorer_is_complete(const Explorer *explorer) {
  return explorer->at == explorer->table->count;
}

static inline bool explorer_has_state(const Explorer *explorer) {
  return !explorer_is_complete(explorer) && explorer->table->count <= explorer->most_states;
}

/* Valid until a successor is followed. */
static inline const Word *explorer_state(const Explorer *explorer) {
  return table_key(explorer->table, explorer->at);
}

bool explorer_expand(Explorer *explorer);

/* Numbers one successor of the expansion, which will be visited in its turn if it is new. */
static inline StateId explorer_follow(Explorer *explorer, size_t successor) {
  bool is_new = false;
  StateTable *table = explorer->table;
  StateId id = explorer->ids ? explorer->ids[successor] : STATE_NONE;
  if (id == STATE_NONE)
    id = table_add(table, expansion_successor(&explorer->expansion, table->words, successor), &is_new);
  if (explorer->keeps_parents && is_new) ARRAY_PUSH(&explorer->parents, explorer->at);
  if (explorer->graph && id >= explorer->first)
    digraph_add_edge(&explorer->graph->edges, id - explorer->first);
  return id;
}

void explorer_follow_all(Explorer *explorer);
/* Follows every part of every leaf. */
void explorer_follow_tree(Explorer *explorer, const Outcome *root);

/* Follows all that the move may lead to, and stores it as a move of the graph. The expansion may not be in
   the shorthand of `parts_each`. */
static inline void explorer_follow_move(Explorer *explorer, size_t move) {
  const Expansion *expansion = &explorer->expansion;
  if (expansion->moves.count)
    explorer_follow_tree(explorer, &expansion->outcomes.items[expansion->moves.items[move].outcome]);
  else
    explorer_follow(explorer, move);
  if (explorer->graph) graph_end_move(explorer->graph);
}

/* Sets `path` to a shortest way from the start to `last`. It needs the parents, and a table of its own. */
void explorer_path(const Explorer *explorer, StateId last, StateList *path);

/* Adds to the table all that play can reach from `start`, whoever moves and whatever nature draws. */
bool reach_all(SolveContext *context, const Word *start, StateTable *table);

/* The same for work that is worth doing only if the states are few. It never fails, and counts no work in the
   context. False if there are more than `most_states`, or if the model has an error in one, which a method
   that stops early may never meet. */
bool reach_within(SolveContext *context, const Word *start, size_t most_states, StateTable *table);

/* Whether play can meet a draw of that kind, short of an amount that makes it a dead end. */
bool reach_draw(SolveContext *context, Space *space, const Word *start, OutcomeKind kind);

/* Fills in the `states` and the `stages` of a textbook's dynamic program (stages.c). */
bool stages_find(SolveContext *context, const Word *start, size_t most_states, Result *result);

/* Sets `path` to a shortest way from `start` to `goal`, both included. It is meant for messages: a state
   whose expansion fails is passed over, and it gives up, with false and an empty path, once it has met
   `most_states` states or the budget has run out. */
bool reach_path(Space *space, Budget *budget, const Word *start, const Word *goal, size_t most_states,
                StateList *path);

#endif
