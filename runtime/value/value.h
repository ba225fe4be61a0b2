/* Every value of the language is one word. Its low bits are a tag, which extends those of a Number:

     ...1, 0010, 1110  a number               0100  an enum member      1010  a tuple of two small integers
     0000              a counted pointer      0110  text of 0-7 bytes   1100  a game value
     1000              a bool or a policy

   A value that has an inline form always takes it, so two different words are equal values only if both are
   pointers. Values never change once they are shared.

   Arguments are borrowed unless a comment says that they are taken. The caller owns every result and gives
   it up with value_release(), unless a comment says that it is borrowed. */
#ifndef ORMSC_RUNTIME_VALUE_VALUE_H
#define ORMSC_RUNTIME_VALUE_VALUE_H

#include "lang/ir.h"
#include "runtime/number/number.h"
#include "support/array.h"
#include "support/invariant.h"

typedef struct Value {
  uint64_t bits;
} Value;

/* An array that owns its values. */
typedef ARRAY(Value) Values;

/* Values of different kinds sort in this order. */
typedef enum ValueKind {
  VALUE_NUMBER,
  VALUE_GAME, /* a canonical form that is not a number */
  VALUE_BOOL,
  VALUE_TEXT,
  VALUE_MEMBER,
  VALUE_POLICY,
  VALUE_DECISION, /* head: its IrDecisionName; items: its arguments */
  VALUE_POSITION, /* head: its InstanceKey; items: its state */
  VALUE_NEGATIVE, /* one item: the position of a partizan game in which the players have changed sides */
  VALUE_SUM,     /* two or more positions, negatives, game values and numbers other than 0; see sum_after() */
  VALUE_MATRIX,  /* items: the payoffs (a list of lists), the rows' labels, the columns' labels */
  VALUE_PICTURE, /* items: a PictureForm as a number, then the arguments: see picture.h */
  VALUE_BALL,    /* no items, and a Ball in their place. Only eval/enclose.h makes and sees one */
  VALUE_TUPLE,
  VALUE_LIST,
  VALUE_SET, /* items: ascending */
  VALUE_MAP, /* items: `count` keys, ascending, then as many values */
  /* Only ever a Compound's stored kind; value_kind() calls it a list. Items: first, step, length (may be
     inf). */
  VALUE_RANGE,
} ValueKind;

typedef enum PictureForm {
  PICTURE_BARS,
  PICTURE_TOWERS,
  PICTURE_PLOT,
  PICTURE_NETWORK,
  PICTURE_DRAWING,
  PICTURE_LINE,
  PICTURE_BOX,
  PICTURE_CIRCLE,
  PICTURE_CAPTION,
  PICTURE_TITLED,
  PICTURE_BESIDE,
} PictureForm;

enum {
  VALUE_TAG_MEMBER = 4,
  VALUE_TAG_TEXT = 6,
  VALUE_TAG_BOOL = 8,
  VALUE_TAG_PAIR = 10,
  VALUE_TAG_GAME = 12,
  VALUE_TAG_DECIMAL = 14,
  VALUE_TAG_BITS = 4,
};

/* No value: a failure, an argument that was left out, an empty slot. It may be retained and released. */
#define VALUE_NONE ((Value){0})
#define VALUE_ZERO ((Value){1})
#define VALUE_FALSE ((Value){VALUE_TAG_BOOL})
#define VALUE_TRUE ((Value){1 << VALUE_TAG_BITS | VALUE_TAG_BOOL})

typedef struct Compound {
  Counted counted;
  uint32_t count;
  uint32_t hash; /* 0 until it is first needed */
  union {
    const void *head;
    uint64_t bitboard; /* of a set, 0 until it is first needed: see bitboard.h */
  };
  Value *items; /* they follow in the same block, unless it is a view */
} Compound;

/* What a long Compound has between itself and its items. */
typedef struct CompoundExtras {
  uint64_t search_cost;             /* so far, without an index: see search.c */
  struct SearchIndex *index;        /* or NULL */
  Compound *whole;                  /* of a view, the list that owns its items: see slices.c */
  uint32_t room_before, room_after; /* of a buffer, which only views refer to */
} CompoundExtras;

/* A model with its parameters. There is one for each, so equal keys are the same pointer. */
typedef struct InstanceKey {
  const IrModel *model;
  const Value *params;
} InstanceKey;

/* How large values may grow. SPEC.md states these. Each is checked before the work is done. */
enum {
  LIMIT_NUMBER_BITS = 1 << 25,   /* ten million digits, above and below the bar together */
  LIMIT_ELEMENTS = 50000000,     /* of a collection that is built in memory; bytes of a text */
  LIMIT_SUM_PARTS = 1000000,     /* positions in a sum */
  LIMIT_PRINTED_BYTES = 1 << 28, /* of one value */
  LIMIT_RECURSION = 2000000,     /* calls of recursive `def`s that wait for each other */
  LIMIT_WAITING_BYTES = 1 << 30, /* of the arguments of those calls, once there are thousands */
};

/* ---- Ownership ---- */

static inline bool value_is_none(Value value) {
  return !value.bits;
}

static inline unsigned value_tag(Value value) {
  return value.bits & NUMBER_TAG_MASK;
}

static inline bool value_is_pointer(Value value) {
  return !value_tag(value) && value.bits;
}

static inline Counted *value_counted(Value value) {
  return (Counted *)(uintptr_t)value.bits;
}

void value_destroy(Counted *counted);

static inline Value value_retain(Value value) {
  if (value_is_pointer(value)) value_counted(value)->references++;
  return value;
}

static inline void value_release(Value value) {
  if (value_is_pointer(value) && UNLIKELY(!--value_counted(value)->references))
    value_destroy(value_counted(value));
}

/* Releases what `place` held, and takes `owned`. */
static inline void value_replace(Value *place, Value owned) {
  Value old = *place;
  *place = owned;
  value_release(old);
}

static inline void value_release_all(const Value *values, size_t count) {
  for (size_t i = 0; i < count; i++) value_release(values[i]);
}

/* Retains them too. */
static inline void value_copy_all(Value *to, const Value *from, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = value_retain(from[i]);
}

/* Releases the values from `count` on. */
void values_truncate(Values *values, size_t count);
void values_free(Values *values);

/* ---- Kinds ---- */

/* A policy has a bool's tag, under an address. */
static inline bool value_is_policy(Value value) {
  return value_tag(value) == VALUE_TAG_BOOL && value.bits > UINT8_MAX;
}

static inline ValueKind value_kind(Value value) {
  switch (value_tag(value)) {
  case 0: return value_counted(value)->kind == VALUE_RANGE ? VALUE_LIST : value_counted(value)->kind;
  case VALUE_TAG_MEMBER: return VALUE_MEMBER;
  case VALUE_TAG_TEXT: return VALUE_TEXT;
  case VALUE_TAG_BOOL: return value_is_policy(value) ? VALUE_POLICY : VALUE_BOOL;
  case VALUE_TAG_PAIR: return VALUE_TUPLE;
  case VALUE_TAG_GAME: return VALUE_GAME;
  default: return VALUE_NUMBER;
  }
}

/* "a number", "a list", "text". */
const char *value_kind_name(Value value);

/* Whether it points to a Compound stored as this kind: not so for an inline tuple, or a range as a list. */
static inline bool value_is_stored_as(Value value, ValueKind kind) {
  return value_is_pointer(value) && value_counted(value)->kind == kind;
}

static inline bool value_is_number(Value value) {
  return value.bits & 1 || value_tag(value) == NUMBER_TAG_FRACTION || value_tag(value) == VALUE_TAG_DECIMAL ||
         value_is_stored_as(value, VALUE_NUMBER);
}

/* A tuple, list, set or map. Text is a scalar. */
static inline bool value_is_collection(Value value) {
  return value_kind(value) >= VALUE_TUPLE;
}

/* These two convert without touching the count of references. */
static inline Value value_of_number(Number number) {
  return (Value){number.bits};
}

static inline Number value_number(Value value) {
  return (Number){value.bits};
}

static inline bool value_is_integer(Value value) {
  return value_is_number(value) && number_is_integer(value_number(value));
}

static inline bool value_is_finite(Value value) {
  return value_is_number(value) && !number_is_infinite(value_number(value));
}

/* 0, 1, 2, ... */
static inline bool value_is_natural(Value value) {
  return value_is_integer(value) && number_sign(value_number(value)) >= 0;
}

static inline Value value_of_int(int64_t integer) {
  return value_of_number(number_of_int(integer));
}

/* Whether it is an integer of at most 63 bits. */
static inline bool value_is_small(Value value) {
  return value.bits & 1;
}

static inline bool value_both_small(Value a, Value b) {
  return a.bits & b.bits & 1;
}

static inline int64_t value_small(Value value) {
  return number_small(value_number(value));
}

static inline Value value_of_bool(bool truth) {
  return (Value){(uint64_t)truth << VALUE_TAG_BITS | VALUE_TAG_BOOL};
}

static inline bool value_is_bool(Value value) {
  return value.bits == VALUE_FALSE.bits || value.bits == VALUE_TRUE.bits;
}

static inline bool value_is_true(Value value) {
  return value.bits == VALUE_TRUE.bits;
}

static inline Value value_of_member(const IrMember *member) {
  return (Value){(uint64_t)(uintptr_t)member << VALUE_TAG_BITS | VALUE_TAG_MEMBER};
}

static inline const IrMember *value_member(Value value) {
  return (const IrMember *)(uintptr_t)(value.bits >> VALUE_TAG_BITS);
}

static inline bool value_is_player(Value value) {
  return value_tag(value) == VALUE_TAG_MEMBER && !value_member(value)->enum_index;
}

static inline Value value_of_policy(const IrPolicy *policy) {
  return (Value){(uint64_t)(uintptr_t)policy << VALUE_TAG_BITS | VALUE_TAG_BOOL};
}

static inline const IrPolicy *value_policy(Value value) {
  return (const IrPolicy *)(uintptr_t)(value.bits >> VALUE_TAG_BITS);
}

/* A game that is a number becomes that number. */
struct Game;
Value value_of_game(const struct Game *game);

static inline const struct Game *value_game(Value value) {
  return (const struct Game *)(uintptr_t)(value.bits - VALUE_TAG_GAME);
}

/* ---- Compounds ---- */

static inline Compound *value_compound(Value value) {
  return (Compound *)(uintptr_t)value.bits;
}

static inline Value value_of_compound(Compound *compound) {
  return (Value){(uintptr_t)compound};
}

/* A map stores a key and a value for each of its `count` entries. */
static inline size_t compound_item_count(const Compound *compound) {
  return compound->counted.kind == VALUE_MAP ? 2 * (size_t)compound->count : compound->count;
}

static inline bool compound_is_long(const Compound *compound) {
  enum { MOST_SHORT = 32 };
  return compound->count > MOST_SHORT;
}

static inline CompoundExtras *compound_extras(const Compound *long_compound) {
  return (CompoundExtras *)(long_compound + 1);
}

static inline bool compound_is_view(const Compound *compound) {
  return compound_is_long(compound) && compound_extras(compound)->whole;
}

/* With storage for `room` values, whatever the count. */
Compound *compound_with_room(ValueKind kind, size_t count, size_t room);
/* Its items are for the caller to fill, all of them, or to lower its count. */
Compound *compound_new(ValueKind kind, const void *head, size_t count);
/* Takes the items. */
Value compound_of(ValueKind kind, const void *head, const Value *items, size_t count);

static inline const InstanceKey *position_key(Value position) {
  return value_compound(position)->head;
}

static inline const IrDecisionName *decision_name(Value decision) {
  return value_compound(decision)->head;
}

/* A position's `param` or `state`, borrowed. */
static inline Value position_argument(Value position, const IrVariable *argument) {
  return (argument->is_state ? value_compound(position)->items
                             : position_key(position)->params)[argument->index];
}

/* ---- order.c: one total order, one equality and one hash for all values, which agree with each other and
   are the same on every run. They are what sets, maps and tables use; the language's `==` and `<` are
   stricter, and refuse what value_clash() finds. ---- */

int value_order_slowly(Value a, Value b);
bool value_equal_slowly(Value a, Value b);

/* Negative, zero or positive. */
static inline int value_order(Value a, Value b) {
  if (value_both_small(a, b))
    return ((int64_t)a.bits > (int64_t)b.bits) - ((int64_t)a.bits < (int64_t)b.bits);
  if (value_tag(a) == VALUE_TAG_PAIR && value_tag(b) == VALUE_TAG_PAIR)
    return (a.bits > b.bits) - (a.bits < b.bits);
  return value_order_slowly(a, b);
}

static inline bool value_equal(Value a, Value b) {
  return a.bits == b.bits || (value_is_pointer(a) && value_is_pointer(b) && value_equal_slowly(a, b));
}

bool value_all_equal(const Value *a, const Value *b, size_t count);
uint64_t value_hash(Value value);

void value_sort(Value *values, size_t count);
/* Sorts key, value, key, value, ... by key. */
void value_sort_entries(Value *entries, size_t entry_count);

typedef enum Comparison {
  FOR_EQUALITY, /* scalars of different kinds are merely unequal */
  FOR_ORDER,    /* only numbers, text, bools, members of one enum, decisions, and collections of these */
} Comparison;

/* True only if `==` can fail neither on these two, nor on any two that have their shape (search.c). */
bool value_same_shape(Value a, Value b);

/* Whether the first place where two values differ holds things that may not be compared, such as a list and
   a number. They are then given in `clash`, owned by the caller. */
bool value_clash(Value a, Value b, Comparison comparison, Value clash[2]);

#endif
