/* The graph of a program's constants, `def`s and models' `let`s, with an edge from each to those that it
 * uses. */
#ifndef ORMSC_LANG_PASSES_USES_H
#define ORMSC_LANG_PASSES_USES_H

#include "lang/ir.h"
#include "support/digraph.h"

#define NO_VERTEX UINT32_MAX

typedef struct Vertex {
  IrVariable *variable; /* or else */
  IrFunction *function;
  const IrModel *model;
  uint32_t component; /* shared by the vertices that all use one another */
} Vertex;

typedef struct UseGraph {
  ARRAY(Vertex) vertices;
  Digraph edges;
  Components components; /* each comes after those that it uses */
  uint32_t first_function;
  uint32_t *first_let; /* of each model */
} UseGraph;

UseGraph uses_of(const IrProgram *program);
void uses_free(UseGraph *graph);

/* The vertex that a node in `model`'s code names, or NO_VERTEX. */
uint32_t uses_target(const UseGraph *graph, const IrModel *model, const IrExpr *expr);
/* Visits every node of a vertex's code. */
void uses_walk(const Vertex *vertex, void (*visit)(void *context, IrExpr *expr), void *context);

#endif
