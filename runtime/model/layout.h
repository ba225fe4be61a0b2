/* How an instance's state is packed into words. The evaluator and the native kernel share it.

   A state is a row of digits, each with a radix of its own, and a word holds as many digits as fit:
   word = the sum of digit * weight. The last variable has the lowest digits, and so has a list's first
   element; but sets lie above all else, which keeps the states that share a set together in a table. Domains
   give the radices, so the states of a bounded model are numbered almost without gaps. Where a domain is
   guessed (guess.h), a state may not fit the layout. */
#ifndef ORMSC_RUNTIME_MODEL_LAYOUT_H
#define ORMSC_RUNTIME_MODEL_LAYOUT_H

#include "runtime/eval/instance.h"
#include "support/arena.h"

typedef enum FieldKind {
  FIELD_CHOICE, /* one digit: the value's position in its finite domain */
  FIELD_LIST,   /* a digit for length - least if the length may vary, then `most` elements; unused digits
                   are 0 */
  FIELD_BITS,   /* a set: a bit for each position in the element's domain, LAYOUT_SET_BITS to a digit. With
                   an `order`, it is the list of those elements */
  FIELD_RECORD, /* a tuple, or a map with fixed keys: its parts, one after another */
  FIELD_OPEN,   /* one digit, for any value: 2 * layout_zigzag(n) for a small integer, else 2 * its number in
                   `pool` + 1 */
} FieldKind;

enum { LAYOUT_SET_BITS = 32 };
#define LAYOUT_OPEN_RADIX ((uint64_t)1 << 32)
#define LAYOUT_OPEN_LIMIT ((int64_t)1 << 30) /* -limit <= n < limit packs inline */

/* Numbers the integers 0, -1, 1, -2, ... from 0. */
static inline uint64_t layout_zigzag(int64_t integer) {
  return (uint64_t)integer << 1 ^ (uint64_t)(integer >> 63);
}

static inline int64_t layout_unzigzag(uint64_t code) {
  return (int64_t)(code >> 1) ^ -(int64_t)(code & 1);
}

typedef struct Field {
  FieldKind kind;
  const Domain *domain; /* NULL for a FIELD_RECORD; of a FIELD_LIST, only the length counts */
  size_t digit_count;
  size_t first_digit;          /* of a whole variable */
  const struct Field *element; /* of a FIELD_LIST */
  /* Of a FIELD_LIST: a list, a text, a set in ascending order, or a map as its pairs of key and value. */
  ValueKind container;
  const struct Field *const *parts;
  size_t part_count;
  Value keys; /* the set of a map's; VALUE_NONE for a tuple */
  /* Of a variable that is what is left of one list: the bits of that list's elements, in turn. Else NULL. */
  const int64_t *order;
} Field;

typedef struct Digit {
  size_t word;
  uint64_t weight, radix;
} Digit;

typedef struct Layout {
  Field *fields; /* of each state variable */
  size_t field_count;
  ARRAY(Digit) digits;
  size_t words;
  /* The first word is always below this; 0 stands for 2^64. In a model with `become` or `finish` it is at
     most 2^63, which leaves the space room to number whatever is not a state of this instance. */
  uint64_t first_word_limit;
  bool may_pass_limit; /* the digits can add up to more, and such a state does not fit */
  bool bounded;        /* the domains allow only finitely many states */
  bool dense;          /* one word, without an open field */
  bool guessed;
  Pool pool;
  Arena arena; /* the fields, and the domains that are guessed */
  Values kept; /* what those refer to */
  size_t users;
} Layout;

/* The spaces of an instance share the layout of its declared domains. It goes, with its pool, when the last
   releases it. */
Layout *layout_acquire(Instance *instance);
void layout_release(Instance *instance);

/* A layout in the making: it has the declared fields, which may be replaced until its digits are placed. */
Layout *layout_new(const Instance *instance);
/* A guessed layout leaves room to number the states that do not fit. If it
   `may_fill_word`, it takes that room from its highest states rather than start a second word. */
void layout_place_digits(Layout *layout, const IrModel *model, bool may_fill_word);
void layout_free(Layout *layout);

/* Past these sizes most digits would be wasted, and the whole value is numbered in the pool instead. */
enum { LAYOUT_MOST_DIGITS = 4096, LAYOUT_MOST_OPEN_ELEMENTS = 64, LAYOUT_MOST_SET_BITS = 1024 };

Field layout_field(Layout *layout, const Domain *domain);
/* Of a set, whatever its size. */
Field layout_field_of_bits(const Domain *set);
bool layout_is_bounded(const Domain *domain);
/* Briefly, and as a domain would be written if it can be. */
void layout_write_field(Buffer *out, const Field *field);

/* Sets a variable's digits. False if the value does not fit. */
bool layout_encode(Layout *layout, size_t variable, Value value, uint64_t *digits);
/* Sets one place in a packed `state`, whose old digits are given: a variable, or what `path` leads to inside
   it. False if the value does not fit, or the place has no digits of its own. */
bool layout_change(Layout *layout, size_t variable, const size_t *path, size_t path_length, Value value,
                   const uint64_t *digits, Word *state);
/* The digit of a FIELD_OPEN. */
uint64_t layout_open_digit(Layout *layout, Value value);
Value layout_decode(const Layout *layout, size_t variable, const uint64_t *digits);
void layout_join(const Layout *layout, const uint64_t *digits, Word *state);
void layout_split(const Layout *layout, const Word *state, uint64_t *digits);

/* The value at a position in a finite domain. */
static inline Value layout_chosen(const Domain *domain, uint64_t choice) {
  if (domain->kind == DOMAIN_INTEGERS)
    return value_of_number(number_of_small(domain->least + (int64_t)choice));
  return collection_at(domain->members, choice);
}

static inline bool layout_is_within_limit(const Layout *layout, const Word *state) {
  return !layout->may_pass_limit || *state < layout->first_word_limit;
}

#endif
