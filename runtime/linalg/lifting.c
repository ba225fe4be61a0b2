/* Exact solutions of dense integer systems, by Dixon's p-adic lifting. */
#include "runtime/linalg/modular.h"

#include <stdlib.h>

/* Throughout, A partial + modulus residual = b. */
typedef struct Lifting {
  const Number *a;
  size_t size, row_stride, column_stride;
  mpz_t *partial, *residual;
  mpz_t modulus;
  uint64_t *digits;
} Lifting;

static void update_residual(Lifting *lifting, size_t i) {
  const Number *entry = lifting->a + i * lifting->row_stride;
  __int128_t small_terms = 0;
  for (size_t j = 0; j < lifting->size; j++, entry += lifting->column_stride) {
    if (LIKELY(number_is_small(*entry)))
      small_terms += (__int128_t)number_small(*entry) * (int64_t)lifting->digits[j];
    else
      integer_add_multiple(lifting->residual[i], mpq_numref(number_big(*entry)->rational),
                           -(int64_t)lifting->digits[j]);
  }
  WideView view;
  mpz_sub(lifting->residual[i], lifting->residual[i], integer_view_wide(small_terms, &view));
  integer_divide_exactly(lifting->residual[i], MODULAR_PRIME);
}

static void add_digit(Lifting *lifting, const ModularFactors *factors, bool transposed) {
  for (size_t i = 0; i < lifting->size; i++)
    lifting->digits[i] = integer_remainder(lifting->residual[i], MODULAR_PRIME);
  modular_solve(factors, transposed, lifting->digits);
  for (size_t i = 0; i < lifting->size; i++) {
    integer_add_multiple(lifting->partial[i], lifting->modulus, (int64_t)lifting->digits[i]);
    update_residual(lifting, i);
  }
  integer_multiply(lifting->modulus, lifting->modulus, MODULAR_PRIME);
}

static bool satisfies(const Lifting *lifting, const Number *b, const Fractions *x) {
  bool equal = true;
  for (size_t i = 0; equal && i < lifting->size; i++) {
    Number left =
        integers_dot(lifting->a + i * lifting->row_stride, lifting->column_stride, x->numerators, x->count);
    Number right = number_multiply(b[i], x->denominator);
    equal = number_equal(left, right);
    number_release(left);
    number_release(right);
  }
  return equal;
}

/* Hadamard's bound would say how many digits suffice, but most solutions are far smaller. So we try to finish
   each time that the digits have grown by a quarter. */
bool lifting_solve(const Number *a, const ModularFactors *factors, bool transposed, const Number *b,
                   Budget *budget, Fractions *x) {
  size_t size = factors->size;
  Lifting lifting = {.a = a,
                     .size = size,
                     .row_stride = transposed ? 1 : size,
                     .column_stride = transposed ? size : 1,
                     .partial = integers_new(size),
                     .residual = integers_new(size),
                     .digits = memory_new(size, sizeof(uint64_t))};
  mpz_init_set_ui(lifting.modulus, 1);
  NumberView view;
  for (size_t i = 0; i < size; i++) mpz_set(lifting.residual[i], integers_view(b[i], &view));
  bool solved = false;
  for (size_t digits = 1, next_try = 1; !solved && budget_spend(budget, size * (size + digits) / 8);
       digits++) {
    add_digit(&lifting, factors, transposed);
    if (digits < next_try) continue;
    next_try += 1 + digits / 4;
    if (!reconstruct_fractions(lifting.partial, size, lifting.modulus, budget, x)) continue;
    solved = satisfies(&lifting, b, x);
    if (!solved) fractions_free(x);
  }
  integers_free(lifting.partial, size);
  integers_free(lifting.residual, size);
  mpz_clear(lifting.modulus);
  free(lifting.digits);
  return solved;
}
