/* The simplex method as it is done by hand, on the program of program.c. */
#include "runtime/linalg/tableau.h"
#include "runtime/matrix/matrix.h"

/* The textbook has the y's before the slacks. */
static size_t place_of(const Tableau *tableau, size_t variable) {
  return variable < tableau->rows ? tableau->columns + variable : variable - tableau->rows;
}

/* Each constraint was multiplied by its limit, and so was its slack. */
static Number scale_of(const LinearProgram *program, size_t variable) {
  return variable < program->rows ? program->limits[variable] : NUMBER_ONE;
}

static SimplexStep step_of(const Tableau *tableau, const LinearProgram *program) {
  size_t rows = tableau->rows, columns = tableau->columns, width = columns + rows + 1;
  SimplexStep step = {{rows + 1, width, mixture_new((rows + 1) * width)},
                      memory_new(rows, sizeof(size_t)),
                      SIZE_MAX,
                      SIZE_MAX};
  for (size_t i = 0; i <= rows; i++) {
    Number unit = number_of_mpz(tableau->unit);
    if (i < rows) {
      step.basic[i] = place_of(tableau, tableau->basis.of_row[i]);
      *matrix_at(&step.table, i, step.basic[i]) = NUMBER_ONE;
      number_replace(&unit, number_multiply(unit, scale_of(program, tableau->basis.of_row[i])));
    }
    for (size_t j = 0; j <= columns; j++) {
      Number *cell =
          matrix_at(&step.table, i, j < columns ? place_of(tableau, tableau->basis.of_column[j]) : width - 1);
      *cell = number_of_mpz(tableau_cell(tableau, i, j));
      number_replace(cell, number_divide(*cell, unit));
      if (j < columns)
        number_replace(cell, number_multiply(*cell, scale_of(program, tableau->basis.of_column[j])));
    }
    number_release(unit);
  }
  return step;
}

/* Dantzig's rule: the first of the most negative. */
static size_t entering_place(const Matrix *table) {
  const Number *costs = matrix_at(table, table->rows - 1, 0);
  size_t best = 0;
  for (size_t j = 1; j + 1 < table->columns; j++)
    if (number_less(costs[j], costs[best])) best = j;
  return number_sign(costs[best]) < 0 ? best : SIZE_MAX;
}

static bool take_steps(const LinearProgram *program, Budget *budget, SimplexSteps *steps) {
  Tableau tableau;
  tableau_init(&tableau, program);
  for (bool going = true; going;) {
    ARRAY_PUSH(steps, step_of(&tableau, program));
    SimplexStep *step = &ARRAY_LAST(steps);
    step->entering = entering_place(&step->table);
    if (step->entering == SIZE_MAX) break;
    size_t column = 0;
    while (place_of(&tableau, tableau.basis.of_column[column]) != step->entering) column++;
    step->leaving = tableau_leaving_row(&tableau, column);
    going = tableau_pivot(&tableau, step->leaving, column, budget);
  }
  tableau_free(&tableau);
  return !budget->overrun;
}

bool matrix_simplex_steps(const Matrix *matrix, Number shift, Budget *budget, SimplexSteps *steps) {
  LinearProgram program;
  *steps = (SimplexSteps){0};
  bool done = matrix_program(matrix, shift, budget, &program) && take_steps(&program, budget, steps);
  program_free(&program);
  return done;
}

void matrix_simplex_steps_free(SimplexSteps *steps) {
  ARRAY_EACH (step, steps) {
    matrix_free(&step->table);
    free(step->basic);
  }
  ARRAY_FREE(steps);
}
