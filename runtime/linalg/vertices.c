/* Vertex enumeration by reverse search (Avis and Fukuda).

   The simplex method, with the lowest improving variable entering, leads from every basis to the one optimum.
   Those paths form a tree, which is walked from its root, so no bases need be stored. The lexicographic ratio
   test splits a degenerate vertex into several bases; only such vertices are remembered. */
#include "runtime/linalg/tableau.h"
#include "support/table.h"

typedef struct VertexSearch {
  Tableau *tableau;
  size_t variables;
  bool *frozen;   /* by column: its variable is 0 all over the face */
  bool *positive; /* by variable */
  WordTable degenerate;
} VertexSearch;

static mpz_ptr cost_of(const Tableau *tableau, size_t column) {
  return tableau_cell(tableau, tableau->rows, column);
}

/* The objective becomes minus the sum of the slacks that must be 0, so the face is where it reaches 0. */
static void aim_at_face(Tableau *tableau, const bool *zero) {
  for (size_t j = 0; j <= tableau->columns; j++) {
    mpz_set_ui(cost_of(tableau, j), 0);
    for (size_t i = 0; i < tableau->rows; i++)
      if (zero[i]) mpz_sub(cost_of(tableau, j), cost_of(tableau, j), tableau_cell(tableau, i, j));
  }
}

/* Whether the vertex has not been met before. */
static bool note_vertex(VertexSearch *search) {
  const Tableau *tableau = search->tableau;
  bool is_degenerate = false, is_new = true;
  memset(search->positive, 0, search->variables);
  for (size_t i = 0; i < tableau->rows; i++) {
    search->positive[tableau->basis.of_row[i]] = mpz_sgn(tableau_cell(tableau, i, tableau->columns)) > 0;
    is_degenerate |= !search->positive[tableau->basis.of_row[i]];
  }
  if (!is_degenerate) return true;
  Word *key = memory_zeroed(search->degenerate.words, sizeof *key);
  for (size_t i = 0; i < search->variables; i++) key[i / 64] |= (Word)search->positive[i] << i % 64;
  table_add(&search->degenerate, key, &is_new);
  free(key);
  return is_new;
}

/* The row of the pivot that leads to a child, from which the simplex method would step straight back; or
   NO_PIVOT. */
static size_t child_row(VertexSearch *search, size_t column) {
  Tableau *tableau = search->tableau;
  if (search->frozen[column] || mpz_sgn(cost_of(tableau, column)) <= 0) return NO_PIVOT;
  size_t row = tableau_leaving_row(tableau, column);
  for (size_t j = 0; j < tableau->columns; j++) {
    if (j == column || search->frozen[j] || tableau->basis.of_column[j] > tableau->basis.of_row[row])
      continue;
    mpz_mul(tableau->scratch, cost_of(tableau, j), tableau_cell(tableau, row, column));
    mpz_submul(tableau->scratch, cost_of(tableau, column), tableau_cell(tableau, row, j));
    if (mpz_sgn(tableau->scratch) < 0) return NO_PIVOT;
  }
  return row;
}

/* NO_PIVOT at the root. */
static size_t parent_column(const VertexSearch *search) {
  const size_t *variables = search->tableau->basis.of_column;
  size_t lowest = NO_PIVOT;
  for (size_t j = 0; j < search->tableau->columns; j++)
    if (!search->frozen[j] && mpz_sgn(cost_of(search->tableau, j)) < 0 &&
        (lowest == NO_PIVOT || variables[j] < variables[lowest]))
      lowest = j;
  return lowest;
}

/* Moves to the next basis, depth first. False after the last, or if the budget ran out. */
static bool next_basis(VertexSearch *search, Budget *budget) {
  Tableau *tableau = search->tableau;
  for (size_t column = 0;; column++) {
    for (; column < tableau->columns; column++) {
      size_t row = child_row(search, column);
      if (row != NO_PIVOT) return tableau_pivot(tableau, row, column, budget);
    }
    column = parent_column(search);
    if (column == NO_PIVOT || !tableau_pivot(tableau, tableau_leaving_row(tableau, column), column, budget))
      return false;
  }
}

bool vertices_visit(Tableau *tableau, const LinearProgram *program, const bool *zero, Budget *budget,
                    VertexVisitor *visitor, void *context) {
  tableau_load(tableau, program, zero + program->rows);
  aim_at_face(tableau, zero);
  if (!tableau_optimize(tableau, budget)) return false;
  if (mpz_sgn(cost_of(tableau, tableau->columns))) return true;
  size_t variables = program->rows + program->columns;
  VertexSearch search = {tableau, variables, memory_new(tableau->columns, sizeof(bool)),
                         memory_new(variables, sizeof(bool)), table_of_words(1 + variables / 64, 0)};
  /* The root is the basis in hand: the only optimum, once every other variable has a cost. */
  for (size_t j = 0; j < tableau->columns; j++) {
    search.frozen[j] = mpz_sgn(cost_of(tableau, j)) > 0;
    mpz_set(cost_of(tableau, j), tableau->unit);
  }
  bool going;
  do going = !note_vertex(&search) || visitor(context, search.positive);
  while (going && next_basis(&search, budget));
  free(search.frozen);
  free(search.positive);
  table_free(&search.degenerate);
  return going && !budget->overrun;
}
