/* The built-in functions, one C function each, by the file that holds them. To add one: list it in
   lang/builtin.h, declare it here, write it, enter it in the table of builtins.c and describe it in
   docs/builtins.md. */
#ifndef ORMSC_RUNTIME_EVAL_BUILTINS_FUNCTIONS_H
#define ORMSC_RUNTIME_EVAL_BUILTINS_FUNCTIONS_H

#include "runtime/eval/builtins/arguments.h"

typedef Value BuiltinFunction(const Call *call);

/* numbers.c */
BuiltinFunction builtin_abs, builtin_sign, builtin_floor, builtin_ceil, builtin_round, builtin_gcd,
    builtin_decimal;

/* inexact.c */
BuiltinFunction builtin_sqrt, builtin_ln, builtin_exp, builtin_pi, builtin_sin, builtin_cos, builtin_tan,
    builtin_atan;

/* collections.c */
BuiltinFunction builtin_len, builtin_last, builtin_index, builtin_sort, builtin_reverse, builtin_list,
    builtin_set, builtin_keys, builtin_values, builtin_intersection, builtin_zip, builtin_fill,
    builtin_replace;

Value list_repeating(Value x, size_t count);

/* combinatorics.c */
BuiltinFunction builtin_factorial, builtin_binomial, builtin_subsets, builtin_permutations;

/* text.c */
BuiltinFunction builtin_text, builtin_join, builtin_split, builtin_error;

/* grids.c */
BuiltinFunction builtin_regions, builtin_home, builtin_mirrors, builtin_images, builtin_transpose;

/* pictures.c */
BuiltinFunction builtin_bars, builtin_towers, builtin_plot;

#endif
