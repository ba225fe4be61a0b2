/* Slices and concatenations of lists. A long slice is a view of the items of another list. A long list that
   grows at one end is a view of a buffer with room there, which the first list to grow may fill. */
#include "runtime/value/collection.h"
#include "runtime/value/rolling.h"

static Compound *whole_of(Compound *list) {
  return compound_is_view(list) ? compound_extras(list)->whole : list;
}

static Compound *view_of(Compound *whole, Value *items, size_t count) {
  Compound *view = compound_with_room(VALUE_LIST, count, 0);
  view->items = items;
  compound_extras(view)->whole = whole;
  whole->counted.references++;
  return view;
}

Value list_slice(Value list, size_t first, size_t count) {
  Compound *old = value_compound(list), *whole = whole_of(old), *part;
  if (count == old->count) return value_retain(list);
  if (slice_is_shared(count, whole->count)) {
    part = view_of(whole, old->items + first, count);
  } else {
    part = compound_new(VALUE_LIST, NULL, count);
    value_copy_all(part->items, old->items + first, count);
  }
  size_t back_count = old->count - first - count;
  if (old->hash && count > SHARED_FROM && rolling_is_near(count, old->count))
    part->hash = rolling_middle(old->hash, rolling_of_values(old->items, first), count,
                                rolling_of_values(old->items + first + count, back_count), back_count);
  return value_of_compound(part);
}

/* A buffer that held a view of itself would never be freed. */
static bool may_hold_views(const Value *items, size_t count, unsigned depth) {
  for (size_t i = 0; i < count; i++) {
    if (!value_is_pointer(items[i]) || value_kind(items[i]) < VALUE_DECISION) continue;
    const Compound *inner = value_compound(items[i]);
    if (!depth || compound_is_long(inner) ||
        may_hold_views(inner->items, compound_item_count(inner), depth - 1))
      return true;
  }
  return false;
}

static bool has_room(Compound *list, size_t count, bool at_front) {
  Compound *whole = whole_of(list);
  const CompoundExtras *extras = compound_extras(whole);
  return at_front ? list->items == whole->items && extras->room_before >= count
                  : list->items + list->count == whole->items + whole->count && extras->room_after >= count;
}

/* A view of a new buffer, with the same elements and room for more than `count` others. */
static Compound *with_room(const Compound *list, size_t count, bool at_front) {
  uint32_t room = (uint32_t)count + list->count / 4;
  Compound *buffer = compound_with_room(VALUE_LIST, list->count, (size_t)list->count + room);
  CompoundExtras *extras = compound_extras(buffer);
  *(at_front ? &extras->room_before : &extras->room_after) = room;
  buffer->items += extras->room_before;
  value_copy_all(buffer->items, list->items, list->count);
  Compound *view = view_of(buffer, buffer->items, buffer->count);
  buffer->counted.references--;
  return view;
}

static Compound *extended(Compound *list, const Compound *added, bool at_front) {
  Compound *view = has_room(list, added->count, at_front) ? view_of(whole_of(list), list->items, list->count)
                                                          : with_room(list, added->count, at_front);
  Compound *buffer = whole_of(view);
  if (at_front) {
    view->items = buffer->items -= added->count;
    compound_extras(buffer)->room_before -= added->count;
  } else {
    compound_extras(buffer)->room_after -= added->count;
  }
  value_copy_all(view->items + (at_front ? 0 : view->count), added->items, added->count);
  view->count += added->count;
  buffer->count += added->count;
  return view;
}

Value list_joined(Value first, Value second) {
  Compound *a = value_compound(first), *b = value_compound(second), *joined;
  if (!a->count || !b->count) return value_retain(a->count ? first : second);
  bool at_front = a->count < b->count;
  Compound *longer = at_front ? b : a, *shorter = at_front ? a : b;
  bool grows = longer->count > SHARED_FROM && shorter->count <= longer->count / 4;
  if (grows && !may_hold_views(shorter->items, shorter->count, 2)) {
    joined = extended(longer, shorter, at_front);
  } else {
    joined = compound_new(VALUE_LIST, NULL, (size_t)a->count + b->count);
    value_copy_all(joined->items, a->items, a->count);
    value_copy_all(joined->items + a->count, b->items, b->count);
  }
  if (grows && longer->hash) {
    uint32_t added = rolling_of_values(shorter->items, shorter->count);
    joined->hash = rolling_joined(at_front ? added : a->hash, at_front ? b->hash : added, b->count);
  }
  return value_of_compound(joined);
}
