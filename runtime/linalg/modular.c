/* LU factors of a dense matrix, modulo a prime. */
#include "runtime/linalg/modular.h"

#include <stdlib.h>

static uint64_t multiply(uint64_t a, uint64_t b) {
  return (uint64_t)((__uint128_t)a * b % MODULAR_PRIME);
}

/* By the extended Euclidean algorithm. Throughout, each remainder is x times its factor, modulo the prime. */
uint64_t modular_inverse(uint64_t x, uint64_t prime) {
  int64_t factor = 0, next_factor = 1;
  for (uint64_t remainder = prime, next = x; next;) {
    uint64_t rest = remainder % next;
    int64_t rest_factor = factor - (int64_t)(remainder / next) * next_factor;
    remainder = next;
    next = rest;
    factor = next_factor;
    next_factor = rest_factor;
  }
  return (uint64_t)factor + (factor < 0 ? prime : 0);
}

static uint64_t minus_dot(uint64_t from, const uint64_t *a, const uint64_t *b, size_t count) {
  __uint128_t sum = 0;
  for (size_t i = 0; i < count; i++) sum += (__uint128_t)a[i] * b[i];
  return (from + MODULAR_PRIME - (uint64_t)(sum % MODULAR_PRIME)) % MODULAR_PRIME;
}

static void swap_rows(ModularFactors *factors, size_t a, size_t b) {
  uint64_t *first = factors->cells + a * factors->size, *second = factors->cells + b * factors->size;
  for (size_t j = 0; j < factors->size; j++) {
    uint64_t cell = first[j];
    first[j] = second[j];
    second[j] = cell;
  }
  size_t row = factors->order[a];
  factors->order[a] = factors->order[b];
  factors->order[b] = row;
}

/* Finishes column j, given those before it. */
static bool factor_column(ModularFactors *factors, size_t j) {
  size_t size = factors->size, pivot = j;
  uint64_t *cells = factors->cells, *column = factors->transposed + j * size;
  for (size_t i = 0; i < size; i++)
    column[i] = cells[i * size + j] = minus_dot(cells[i * size + j], cells + i * size, column, i < j ? i : j);
  while (pivot < size && !column[pivot]) pivot++;
  if (pivot == size) return false;
  swap_rows(factors, j, pivot);
  uint64_t scale = cells[j * size + j] = modular_inverse(column[pivot], MODULAR_PRIME);
  for (size_t i = j + 1; i < size; i++) cells[i * size + j] = multiply(cells[i * size + j], scale);
  return true;
}

bool modular_factor(const Number *integers, size_t size, Budget *budget, ModularFactors *factors) {
  *factors = (ModularFactors){size, memory_new(size * size, sizeof(uint64_t)),
                              memory_new(size * size, sizeof(uint64_t)), memory_new(size, sizeof(size_t))};
  NumberView view;
  for (size_t i = 0; i < size * size; i++)
    factors->cells[i] = integer_remainder(integers_view(integers[i], &view), MODULAR_PRIME);
  for (size_t i = 0; i < size; i++) factors->order[i] = i;
  for (size_t j = 0; j < size; j++)
    if (!budget_spend(budget, size * j / 32) || !factor_column(factors, j)) return false;
  for (size_t i = 0; i < size; i++)
    for (size_t j = 0; j < size; j++) factors->transposed[j * size + i] = factors->cells[i * size + j];
  return true;
}

void modular_free(ModularFactors *factors) {
  free(factors->cells);
  free(factors->transposed);
  free(factors->order);
}

/* Forward substitution, then backward. Transposing moves U's diagonal to the lower triangle. */
void modular_solve(const ModularFactors *factors, bool transposed, uint64_t *b) {
  size_t size = factors->size;
  const uint64_t *cells = transposed ? factors->transposed : factors->cells;
  uint64_t *x = memory_new(size, sizeof *x);
  for (size_t i = 0; i < size; i++) {
    x[i] = minus_dot(b[transposed ? i : factors->order[i]], cells + i * size, x, i);
    if (transposed) x[i] = multiply(x[i], cells[i * size + i]);
  }
  for (size_t i = size; i--;) {
    x[i] = minus_dot(x[i], cells + i * size + i + 1, x + i + 1, size - i - 1);
    if (!transposed) x[i] = multiply(x[i], cells[i * size + i]);
    b[transposed ? factors->order[i] : i] = x[i];
  }
  free(x);
}
