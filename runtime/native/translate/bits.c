/* The words of a set, and work on all its elements at once: by masks, by shifts, and by tables that take
   several bits at a time. */
#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/sets.h"
#include "runtime/native/translate/term.h"

/* ---- Words ---- */

static Term set_with_words(Translator *t, Value universe, const char *const *words) {
  size_t count = (collection_count(universe) + LAYOUT_SET_BITS - 1) / LAYOUT_SET_BITS;
  const char **cells = translator_new(t, count, sizeof *cells);
  for (size_t i = 0; i < count; i++)
    cells[i] = i % 2            ? code(t, "(i64)(%s >> %d)", words[i / 2], LAYOUT_SET_BITS)
               : i + 1 == count ? code(t, "(i64)%s", words[i / 2])
                                : code(t, "(i64)(unsigned)%s", words[i / 2]);
  return (Term){.kind = TERM_SET, .value = universe, .words = words, .cells = cells, .count = count};
}

const Term *term_set_of_words(Translator *t, Value universe, const char *const *words) {
  size_t count = set_word_count(universe);
  const char **names = translator_new(t, count, sizeof *names), *array = count > 2 ? code_name(t) : NULL,
             *all = "";
  for (size_t i = 0; i < count; i++) {
    names[i] = array ? code(t, "%s[%zu]", array, i) : emit_word(t, words[i]);
    if (array) all = code(t, "%s%s, ", all, words[i]);
  }
  if (array) emit(t, "u64 %s[] = {%s0};", array, all);
  Term set = set_with_words(t, universe, names);
  set.code = array;
  return term_new(t, set);
}

const Term *term_set_of_items(Translator *t, Value universe, const char *const *words,
                              const Term *const *items, size_t count) {
  Term set = set_with_words(t, universe, words);
  set.items = items;
  set.item_count = count;
  return term_new(t, set);
}

const Term *term_set(Translator *t, const Shape *shape, const char *const *cells) {
  const char **words = translator_new(t, set_word_count(shape->universe), sizeof *words);
  for (size_t i = 0; i < shape->cells; i += 2)
    words[i / 2] = i + 1 < shape->cells
                       ? code(t, "%s | (u64)%s << %d", cells[i], cells[i + 1], LAYOUT_SET_BITS)
                       : code(t, "(u64)%s", cells[i]);
  return shape->cells > 1 ? term_set_of_words(t, shape->universe, words)
                          : term_new(t, set_with_words(t, shape->universe, words));
}

const Term *term_as_image(Translator *t, const Term *set, const Term *original) {
  Term image = *set;
  image.original = term_original(original);
  return term_new(t, image);
}

const char *bits_array(Translator *t, const Term *set) {
  return set->code ? set->code : term_set_of_words(t, set->value, set->words)->code;
}

const char *bits_any(Translator *t, const Term *set) {
  const char *any = "0";
  for (size_t i = 0; i < set_word_count(set->value); i++) any = code(t, "%s | %s", any, set->words[i]);
  return code(t, "(%s)", any);
}

const Term *bits_count(Translator *t, const Term *set) {
  const char *count = "0";
  for (size_t i = 0; i < set_word_count(set->value); i++)
    count = code(t, "%s + count_bits(%s)", count, set->words[i]);
  return term_integer(t, emit_value(t, "%s", count), 0, (int64_t)collection_count(set->value));
}

/* ---- Tables with an entry for each element ---- */

enum { LONGEST_CHUNK = 8, MOST_CHUNKS = 32, MOST_CHUNK_ENTRIES = 1 << 16 };

/* One word of a set, with its elements' entries. */
typedef struct WordEntries {
  const char *word;
  size_t length;
  const Term *which;
  const int64_t *entries;
} WordEntries;

static WordEntries entries_of_word(const Term *set, ElementTable table, size_t word) {
  size_t first = word * SET_WORD_BITS, rest = collection_count(set->value) - first;
  return (WordEntries){set->words[word], rest < SET_WORD_BITS ? rest : SET_WORD_BITS, table.which,
                       table.entries + first * table.which->count};
}

static uint64_t entry_of(WordEntries part, size_t element, size_t which) {
  return (uint64_t)part.entries[element * part.which->count + which];
}

/* The elements whose entry is not 0; or, if `moving`, whose entry has the bit `shift` above their own. */
static const char *masked(Translator *t, WordEntries part, bool moving, int shift) {
  int64_t *masks = translator_new(t, part.which->count, sizeof *masks);
  for (size_t which = 0; which < part.which->count; which++)
    for (size_t i = 0; i < part.length; i++) {
      unsigned target = (unsigned)((int)i + shift);
      uint64_t entry = entry_of(part, i, which);
      if (moving ? target < SET_WORD_BITS && entry >> target & 1 : entry != 0)
        masks[which] |= (int64_t)((uint64_t)1 << i);
    }
  return code(t, "(%s & %s)", part.word,
              code_of_lookup(t, part.which->code, part.which->least, masks, part.which->count));
}

const Term *bits_select(Translator *t, const Term *set, ElementTable table) {
  size_t count = set_word_count(set->value);
  const char **words = translator_new(t, count, sizeof *words);
  for (size_t i = 0; i < count; i++) words[i] = masked(t, entries_of_word(set, table, i), false, 0);
  return term_set_of_words(t, set->value, words);
}

/* NULL if the elements move by more than `most` different distances. */
static const char *by_shifts(Translator *t, WordEntries part, size_t most) {
  bool occurs[2 * SET_WORD_BITS] = {false};
  size_t distances = 0;
  for (size_t which = 0; which < part.which->count; which++)
    for (size_t i = 0; i < part.length; i++)
      for (uint64_t rest = entry_of(part, i, which); rest; rest &= rest - 1) {
        bool *distance = &occurs[SET_WORD_BITS + (size_t)__builtin_ctzll(rest) - i];
        distances += !*distance;
        *distance = true;
      }
  if (distances > most) return NULL;
  const char *all = "";
  for (int shift = 1 - SET_WORD_BITS; shift < SET_WORD_BITS; shift++)
    if (occurs[SET_WORD_BITS + shift])
      all = code(t, "%s | %s %s %d", all, masked(t, part, true, shift), shift < 0 ? ">>" : "<<", abs(shift));
  return all;
}

/* The table for the elements from `first` on has an entry for each of their subsets. */
static const char *by_chunk(Translator *t, WordEntries part, size_t first, size_t length, bool adds) {
  size_t size = (size_t)1 << length, cases = part.which->count;
  int64_t *table = translator_new(t, cases * size, sizeof *table);
  for (size_t which = 0; which < cases; which++)
    for (size_t subset = 1; subset < size; subset++) {
      int64_t rest = table[which * size + (subset & (subset - 1))],
              own = (int64_t)entry_of(part, first + (size_t)__builtin_ctzll(subset), which);
      table[which * size + subset] = adds ? rest + own : rest | own;
    }
  const char *selector = code(t, "(i64)(%s >> %zu & %zu)", part.word, first, size - 1);
  if (cases > 1)
    selector = code(t, "(%s + (%s - %s) * %zu)", selector, part.which->code,
                    code_of_int(t, part.which->least), size);
  return code_of_lookup(t, selector, 0, table, cases * size);
}

const char *bits_fold(Translator *t, const Term *set, ElementTable table, bool adds) {
  const char *all = "0";
  for (size_t i = 0, chunks_in_all = 0; i < set_word_count(set->value); i++) {
    WordEntries part = entries_of_word(set, table, i);
    size_t chunks = (part.length + LONGEST_CHUNK - 1) / LONGEST_CHUNK,
           length = (part.length + chunks - 1) / chunks;
    const char *shifted = adds ? NULL : by_shifts(t, part, chunks + 1);
    if (shifted) {
      all = code(t, "%s%s", all, shifted);
      continue;
    }
    chunks_in_all += chunks;
    if (chunks_in_all > MOST_CHUNKS || (chunks_in_all * table.which->count << length) > MOST_CHUNK_ENTRIES)
      return NULL;
    for (size_t first = 0; first < part.length; first += length)
      all = code(t, "%s %c %s", all, adds ? '+' : '|',
                 by_chunk(t, part, first, part.length - first < length ? part.length - first : length, adds));
  }
  return all;
}

const Term *bits_image(Translator *t, const Term *set, const Term *which, const Value *images,
                       Value universe) {
  size_t count = collection_count(set->value) * which->count, word_count = set_word_count(universe);
  if (count * word_count > MOST_LOOKED_UP) return &TERM_UNHANDLED;
  int64_t *entries = translator_new(t, count * word_count, sizeof *entries);
  for (size_t i = 0; i < count; i++) {
    if (value_is_none(images[i])) continue;
    const Compound *image = value_compound(images[i]);
    for (size_t k = 0; k < image->count; k++) {
      size_t position = collection_find(universe, image->items[k]);
      if (position != NOT_FOUND)
        entries[position / SET_WORD_BITS * count + i] |= (int64_t)((uint64_t)1 << position % SET_WORD_BITS);
    }
  }
  const char **words = translator_new(t, word_count, sizeof *words);
  for (size_t i = 0; i < word_count; i++)
    if (!(words[i] = bits_fold(t, set, (ElementTable){which, entries + i * count}, false)))
      return &TERM_UNHANDLED;
  return term_set_of_words(t, universe, words);
}

const Value *bits_singletons(Translator *t, Value universe) {
  const Compound *elements = value_compound(universe);
  Value *singletons = translator_new(t, elements->count, sizeof *singletons);
  for (size_t i = 0; i < elements->count; i++)
    singletons[i] = translator_keep(t, set_of((Value[]){value_retain(elements->items[i])}, 1));
  return singletons;
}
