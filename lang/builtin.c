#include "lang/builtin.h"

#include "support/spelling.h"

#define BUILTIN_ROW(id, name, parameters) {#name, parameters},
static const struct { const char *name, *parameters; } ROWS[BUILTIN_COUNT] = {BUILTINS(BUILTIN_ROW)};

const char *builtin_name(Builtin builtin) {
  return ROWS[builtin].name;
}

const char *builtin_parameters(Builtin builtin) {
  return ROWS[builtin].parameters;
}

/* Never add to this list: that would break the programs that use the name. */
static const char RESERVED[] =
    "abs after all alphabeta any argmax argmin bars best binomial birthday ceil compare count decimal "
    "decisions dominated equivalent error exp factorial fill first floor fuzzy game gcd grundy home "
    "images index intersection join keys last leaves len list ln lower matrix max mean mex min mirrors "
    "opponent options outcome outcomes permutations plan plans plot product read regions replace "
    "reverse round saddles search set sign sort split sqrt states stops strategy subsets sum "
    "temperature terminal text towers transpose upper value values ways xor zip";

/* Nor to this one. */
static const char FIRST_STANDARD[] =
    "Clobber Domineering GrundysGame Hackenbush Kayles MisereNim Nim Octal Subtraction ToadsAndFrogs "
    "advance bowl capture cells cells_with clear clobber cut divide domineering draw_board kayles "
    "king_steps knight_steps lines misere_nim neighbours nim octal_digits octal_period period "
    "period_with_length place read_board repeats_from rook_steps stalk subtraction_period take "
    "take_and_divide toads_and_frogs";

bool builtin_is_first_standard(const char *name) {
  return word_is_among(name, FIRST_STANDARD);
}

bool builtin_is_reserved(const char *name) {
  return word_is_among(name, RESERVED);
}
