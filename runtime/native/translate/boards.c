/* The least or the greatest of several boards, or of any lists and tuples of one fixed form. Their cells are
   packed into keys, the first cell highest, so that the order of the keys is that of the boards. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/lists.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/term.h"

enum { KEY_BITS = 62, MOST_KEYED_CELLS = 4096 };

/* The values that a cell can have, numbered in their order: `values`, or else the integers from `least`. */
typedef struct Alphabet {
  const Compound *values;
  int64_t least;
  size_t count;
} Alphabet;

typedef struct Keys {
  Alphabet alphabet;
  size_t cells, cell_bits, cells_a_word, word_count;
} Keys;

/* Lists the board's cells. False unless it has the form of `model`. */
static bool flatten(Translator *t, const Term *board, const Term *model, Terms *cells) {
  size_t length, wanted;
  if (!term_is_sequence(model)) {
    ARRAY_PUSH(cells, board);
    return cells->count <= MOST_KEYED_CELLS && (board->kind == TERM_INTEGER || term_is_listed(board));
  }
  if (term_value_kind(board) != term_value_kind(model) || !term_fixed_length(model, &wanted) ||
      !term_fixed_length(board, &length) || length != wanted || !length)
    return false;
  for (size_t i = 0; i < length; i++) {
    const Term *part = term_element(t, board, i), *model_part = term_element(t, model, i);
    if (!part || !model_part || !flatten(t, part, model_part, cells)) return false;
  }
  return true;
}

static bool find_integers(Translator *t, const Terms *cells, Alphabet *alphabet) {
  int64_t least = INT64_MAX, most = INT64_MIN;
  ARRAY_EACH (cell, cells) {
    if (!term_is_integer(*cell)) return false;
    const Term *integer = term_as_integer(t, *cell);
    if (integer->least < least) least = integer->least;
    if (integer->most > most) most = integer->most;
  }
  if (least < INT32_MIN || most > INT32_MAX) return false;
  *alphabet = (Alphabet){.least = least, .count = (size_t)(most - least) + 1};
  return true;
}

/* False unless the evaluator would order any two of the values. */
static bool find_values(Translator *t, const Terms *cells, Alphabet *alphabet) {
  Values all = {0};
  bool fine = true;
  ARRAY_EACH (cell, cells) {
    size_t count;
    const Value *values = term_values(*cell, &count);
    fine &= count && all.count + count <= MOST_LOOKED_UP;
    for (size_t i = 0; fine && i < count; i++) ARRAY_PUSH(&all, value_retain(values[i]));
  }
  const Compound *values = value_compound(translator_keep(t, set_take(&all)));
  for (const Value *value = values->items; fine && value < values->items + values->count; value++) {
    ValueKind kind = value_kind(*value);
    fine =
        kind == value_kind(values->items[0]) &&
        (kind == VALUE_MEMBER ? value_member(*value)->enum_index == value_member(values->items[0])->enum_index
                              : kind == VALUE_NUMBER || kind == VALUE_BOOL || kind == VALUE_TEXT);
  }
  *alphabet = (Alphabet){.values = values, .count = values->count};
  return fine;
}

static size_t shift_of(const Keys *keys, size_t cell) {
  return (keys->cells_a_word - 1 - cell % keys->cells_a_word) * keys->cell_bits;
}

static const char **key_of(Translator *t, const Keys *keys, const Term *const *cells) {
  const Alphabet *alphabet = &keys->alphabet;
  const char **words = translator_new(t, keys->word_count, sizeof *words);
  for (size_t i = 0; i < keys->cells; i++) {
    const char *rank =
        alphabet->values
            ? term_position(t, cells[i], alphabet->values->items, alphabet->count, true)->code
            : code(t, "(%s - %s)", term_as_integer(t, cells[i])->code, code_of_int(t, alphabet->least));
    const char **word = &words[i / keys->cells_a_word];
    *word = code(t, "%s | (i64)%s << %zu", *word ? *word : "0", rank, shift_of(keys, i));
  }
  for (size_t i = 0; i < keys->word_count; i++) words[i] = emit_value(t, "%s", words[i]);
  return words;
}

/* The board of a key, in the form of `model`. `cell` counts the cells that have been read. */
static const Term *board_of(Translator *t, const Keys *keys, const char *const *key, const Term *model,
                            size_t *cell) {
  size_t length;
  if (term_is_sequence(model) && term_fixed_length(model, &length)) {
    const Term **parts = translator_new(t, length, sizeof *parts);
    for (size_t i = 0; i < length; i++) parts[i] = board_of(t, keys, key, term_element(t, model, i), cell);
    return term_items(t, term_value_kind(model), parts, length);
  }
  const Alphabet *alphabet = &keys->alphabet;
  const char *rank = code(t, "(%s >> %zu & %s)", key[*cell / keys->cells_a_word], shift_of(keys, *cell),
                          code_of_int(t, ((int64_t)1 << keys->cell_bits) - 1));
  ++*cell;
  if (alphabet->values) return term_choice(t, rank, 0, alphabet->values->items, alphabet->count);
  return term_integer(t, code(t, "(%s + %s)", rank, code_of_int(t, alphabet->least)), alphabet->least,
                      alphabet->least + (int64_t)alphabet->count - 1);
}

static const Term *extreme_by_keys(Translator *t, bool least, Keys keys, const Terms *cells,
                                   const Term *model) {
  for (keys.cell_bits = 1; (keys.alphabet.count - 1) >> keys.cell_bits;) keys.cell_bits++;
  keys.cells_a_word = KEY_BITS / keys.cell_bits;
  keys.word_count = (keys.cells + keys.cells_a_word - 1) / keys.cells_a_word;
  const char **best = key_of(t, &keys, cells->items);
  for (size_t first = keys.cells; first < cells->count; first += keys.cells) {
    const char **key = key_of(t, &keys, cells->items + first), *wins = "0";
    for (size_t i = keys.word_count; i--;)
      wins = emit_value(t, "(%s %c %s) | (%s == %s) & %s", key[i], least ? '<' : '>', best[i], key[i],
                        best[i], wins);
    for (size_t i = 0; i < keys.word_count; i++)
      best[i] = emit_value(t, "either(%s, %s, %s)", wins, key[i], best[i]);
  }
  return board_of(t, &keys, best, model, &(size_t){0});
}

const Term *boards_extreme(Translator *t, bool least, const Site *boards, size_t count) {
  Terms cells = {0};
  bool fits = count > 1 && term_is_sequence(boards->term);
  for (size_t i = 0; i < count && fits; i++) fits = flatten(t, boards[i].term, boards->term, &cells);
  Keys keys = {.cells = fits ? cells.count / count : 0};
  fits = fits && (find_integers(t, &cells, &keys.alphabet) || find_values(t, &cells, &keys.alphabet));
  const Term *result = fits ? extreme_by_keys(t, least, keys, &cells, boards->term) : &TERM_UNHANDLED;
  ARRAY_FREE(&cells);
  return result;
}
