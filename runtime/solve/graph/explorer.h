/* Breadth-first exploration of a space. The loop is the caller's:

     Explorer explorer = explorer_start(context, &table, start);
     EXPLORE (&explorer) {
       if (...) continue;                       skips the state, which then leads nowhere
       if (!explorer_expand(&explorer)) break;  stops at it; a later EXPLORE goes on from there
       explorer_follow_all(&explorer);          or follows only some successors or moves
     }

   A state that the table held before the start is not visited again, so several starts can share a table. */
#ifndef ORMSC_RUNTIME_SOLVE_GRAPH_EXPLORER_H
#define ORMSC_RUNTIME_SOLVE_GRAPH_EXPLORER_H

#include "runtime/solve/graph/graph.h"
#include "runtime/solve/result.h"

typedef struct Explorer {
  SolveContext *context;
  StateTable *table;

  /* Options, to be set before the loop. */
  size_t most_states; /* the loop ends once the table holds more */
  StateGraph
      *graph; /* gets what is followed. Its node 0 is `first`, and edges to earlier states are left out */
  bool keeps_parents;

  StateId first, at; /* the first new state, and the one being visited */
  Expansion expansion;
  Indices parents;
} Explorer;

#define EXPLORE(explorer) for (; explorer_has_state(explorer); explorer_advance(explorer))

/* Adds `start` to the table as it is, reduced or not. */
Explorer explorer_start(SolveContext *context, StateTable *table, const Word *start);
void explorer_free(Explorer *explorer);

static inline void explorer_advance(Explorer *explorer) {
  explorer->at++;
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

static inline bool explorer_expand(Explorer *explorer) {
  return solve_expand(explorer->context, explorer_state(explorer), &explorer->expansion);
}

/* Numbers one successor of the expansion, which will be visited in its turn if it is new. */
static inline StateId explorer_follow(Explorer *explorer, size_t successor) {
  bool is_new;
  StateId id = table_add(
      explorer->table, expansion_successor(&explorer->expansion, explorer->table->words, successor), &is_new);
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
