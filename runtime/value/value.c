#include "runtime/value/value.h"

#include "runtime/conway/game.h"
#include "runtime/value/collection.h"
#include "runtime/value/text.h"

Compound *compound_with_room(ValueKind kind, size_t count, size_t room) {
  Compound start = {
      .counted = {.references = 1, .kind = (uint8_t)kind}, .count = (uint32_t)count, .bitboard = 0};
  size_t header = sizeof start + (compound_is_long(&start) ? sizeof(CompoundExtras) : 0);
  Compound *compound = memory_new(1, header + room * sizeof(Value));
  start.items = (Value *)((char *)compound + header);
  *compound = start;
  if (compound_is_long(compound)) *compound_extras(compound) = (CompoundExtras){0};
  return compound;
}

Compound *compound_new(ValueKind kind, const void *head, size_t count) {
  Compound *compound = compound_with_room(kind, count, kind == VALUE_MAP ? 2 * count : count);
  compound->head = head;
  return compound;
}

Value compound_of(ValueKind kind, const void *head, const Value *items, size_t count) {
  Compound *compound = compound_new(kind, head, count);
  for (size_t i = 0; i < compound_item_count(compound); i++) compound->items[i] = items[i];
  return value_of_compound(compound);
}

/* Frees a number or a text at once; a compound joins the list of those whose items are still to be
   released. */
static Compound *free_or_defer(Counted *counted, Compound *pending) {
  if (counted->kind == VALUE_NUMBER) {
    number_destroy((BigNumber *)counted);
  } else if (counted->kind == VALUE_TEXT) {
    text_destroy(counted);
  } else {
    ((Compound *)counted)->head = pending;
    return (Compound *)counted;
  }
  return pending;
}

/* No recursion: a value may be nested as deep as memory allows. */
void value_destroy(Counted *counted) {
  Compound *pending = free_or_defer(counted, NULL);
  while (pending) {
    Compound *compound = pending;
    pending = (Compound *)compound->head;
    if (compound_is_long(compound)) search_index_free(compound_extras(compound)->index);
    bool is_view = compound_is_view(compound);
    for (size_t i = is_view ? 1 : compound_item_count(compound); i--;) {
      Value item = is_view ? value_of_compound(compound_extras(compound)->whole) : compound->items[i];
      if (value_is_pointer(item) && !--value_counted(item)->references)
        pending = free_or_defer(value_counted(item), pending);
    }
    free(compound);
  }
}

void values_truncate(Values *values, size_t count) {
  while (values->count > count) value_release(ARRAY_POP(values));
}

void values_free(Values *values) {
  values_truncate(values, 0);
  ARRAY_FREE(values);
}

const char *value_kind_name(Value value) {
  static const char *const names[] = {
      [VALUE_NUMBER] = "a number",
      [VALUE_GAME] = "a game value",
      [VALUE_BOOL] = "a truth value",
      [VALUE_TEXT] = "text",
      [VALUE_MEMBER] = "an enum member",
      [VALUE_POLICY] = "a policy",
      [VALUE_DECISION] = "a decision",
      [VALUE_POSITION] = "a position",
      [VALUE_NEGATIVE] = "a position",
      [VALUE_SUM] = "a sum of positions",
      [VALUE_MATRIX] = "a matrix game",
      [VALUE_PICTURE] = "a picture",
      [VALUE_BALL] = "a number",
      [VALUE_TUPLE] = "a tuple",
      [VALUE_LIST] = "a list",
      [VALUE_SET] = "a set",
      [VALUE_MAP] = "a map",
  };
  return names[value_kind(value)];
}

Value value_of_game(const Game *game) {
  Number number = game_as_number(game);
  return number_is_none(number) ? (Value){(uintptr_t)game + VALUE_TAG_GAME}
                                : value_of_number(number_retain(number));
}
