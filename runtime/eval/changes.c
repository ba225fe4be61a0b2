#include "runtime/eval/changes.h"

Changes *changes_take(Machine *machine) {
  Changes *changes = machine->spare_changes;
  machine->spare_changes = NULL;
  return changes ? changes : memory_zeroed(1, sizeof *changes);
}

void changes_give_back(Machine *machine, Changes *changes) {
  changes_truncate(changes, 0);
  if (machine->spare_changes) changes_free(machine->spare_changes);
  machine->spare_changes = changes;
}

void changes_free(Changes *changes) {
  ARRAY_FREE(&changes->list);
  ARRAY_FREE(&changes->paths);
  free(changes);
}

bool changes_add(Changes *changes, Frame *frame, const IrAssignment *assignment) {
  Value value = evaluate(frame, assignment->value);
  if (value_is_none(value)) return false;
  size_t path_start = changes->paths.count;
  bool located =
      !assignment->index_count ||
      indexing_locate(frame, assignment, frame->scope->state[assignment->state], value, &changes->paths);
  ARRAY_PUSH(&changes->list, {assignment, path_start, changes->paths.count - path_start, value});
  return located;
}

/* A change, as a key for sorting. */
typedef struct ChangedPlace {
  const Change *change;
  const size_t *path;
} ChangedPlace;

static ChangedPlace place_at(const Changes *changes, size_t index) {
  return (ChangedPlace){&changes->list.items[index], changes_path(changes, &changes->list.items[index])};
}

/* By variable, then by path. 0 if they overlap: one is the other, or a part of it. */
static inline int order_of_places(ChangedPlace a, ChangedPlace b) {
  uint32_t first = a.change->assignment->state, second = b.change->assignment->state;
  if (first != second) return first < second ? -1 : 1;
  for (size_t i = 0; i < a.change->path_length && i < b.change->path_length; i++)
    if (a.path[i] != b.path[i]) return a.path[i] < b.path[i] ? -1 : 1;
  return 0;
}

/* A whole comes just before its parts, and equal places stay in written order. */
static int order_for_sorting(const void *first, const void *second) {
  const ChangedPlace *a = first, *b = second;
  int order = order_of_places(*a, *b);
  if (order) return order;
  if (a->change->path_length != b->change->path_length)
    return a->change->path_length < b->change->path_length ? -1 : 1;
  return (a->change > b->change) - (a->change < b->change);
}

/* "mug[1]". */
static const char *name_of(const Changes *changes, const Frame *frame, const Change *change) {
  Buffer text = {0};
  Value container = value_retain(frame->scope->state[change->assignment->state]);
  buffer_add(&text, frame->scope->model->states[change->assignment->state]->name);
  for (size_t i = 0; i < change->path_length; i++) {
    size_t position = changes_path(changes, change)[i];
    bool is_map = value_is_stored_as(container, VALUE_MAP);
    Value index = is_map ? value_compound(container)->items[position] : value_of_int((int64_t)position + 1);
    buffer_format(&text, "%s%s", i ? ", " : "[", machine_show(frame->machine, index));
    value_replace(&container, collection_value_at(container, position));
  }
  value_release(container);
  if (change->path_length) buffer_add_char(&text, ']');
  return machine_keep(frame->machine, &text);
}

static bool refuse_overlap(const Changes *changes, const Frame *frame, const Change *first,
                           const Change *second) {
  Machine *machine = frame->machine;
  Span span = second->assignment->span;
  if (first->path_length == second->path_length)
    machine_fail(machine, span, "`%s` is set twice, to %s and to %s", name_of(changes, frame, second),
                 machine_show(machine, first->value), machine_show(machine, second->value));
  else
    machine_fail(machine, span, "both `%s` and `%s` are set, and one is a part of the other",
                 name_of(changes, frame, first), name_of(changes, frame, second));
  if (first->assignment != second->assignment)
    diagnostic_place(machine->error, first->assignment->span, "it is first set here");
  machine_help(machine,
               "all `next` lines take effect at once; rule this case out with `when`, or set it in one line");
  return false;
}

static bool check_many(const Changes *changes, const Frame *frame) {
  size_t count = changes->list.count, at = 1;
  if (!machine_spend(frame->machine, changes->list.items->assignment->span, count)) return false;
  ChangedPlace *places = memory_new(count, sizeof *places);
  for (size_t i = 0; i < count; i++) places[i] = place_at(changes, i);
  qsort(places, count, sizeof *places, order_for_sorting);
  while (at < count && order_of_places(places[at - 1], places[at])) at++;
  if (at < count) {
    const Change *a = places[at - 1].change, *b = places[at].change;
    refuse_overlap(changes, frame, a < b ? a : b, a < b ? b : a);
  }
  free(places);
  return at == count;
}

bool changes_check_overlaps(const Changes *changes, const Frame *frame) {
  enum { FEW = 32 }; /* are compared pair by pair */
  if (UNLIKELY(changes->list.count > FEW)) return check_many(changes, frame);
  for (size_t i = 1; i < changes->list.count; i++)
    for (size_t earlier = 0; earlier < i; earlier++)
      if (UNLIKELY(!order_of_places(place_at(changes, earlier), place_at(changes, i))))
        return refuse_overlap(changes, frame, &changes->list.items[earlier], &changes->list.items[i]);
  return true;
}

/* The change that is to blame for a variable's leaving its domain. */
static const Change *culprit(const Changes *changes, const Change *suspect, const Domain *whole) {
  ARRAY_EACH (change, &changes->list) {
    if (change->assignment->state != suspect->assignment->state) continue;
    const Domain *domain = whole;
    size_t depth = 0;
    for (; depth < change->path_length && domain->kind == DOMAIN_LIST; depth++) domain = domain->element;
    if (depth == change->path_length && !domain_contains(domain, change->value)) return change;
  }
  return suspect;
}

static bool check_domain(const Changes *changes, const Frame *frame, const Change *change, Value value) {
  uint32_t state = change->assignment->state;
  const Domain *domain = frame->scope->instance->domains[state];
  if (LIKELY(domain_contains(domain, value))) return true;
  domain_refuse(frame->machine, culprit(changes, change, domain)->assignment->span,
                frame->scope->model->states[state]->name, "would become", domain, value);
  machine_help(frame->machine, "rule the decision out with a `when` line, or widen the domain");
  return false;
}

bool changes_apply(const Changes *changes, const Frame *frame, Value *next) {
  size_t state_count = frame->scope->model->state_count;
  const Change *last[state_count + 1];
  for (size_t i = 0; i < state_count; i++) next[i] = VALUE_NONE;
  ARRAY_EACH (change, &changes->list) {
    uint32_t state = change->assignment->state;
    Value whole = value_is_none(next[state]) ? value_retain(frame->scope->state[state]) : next[state];
    next[state] = indexing_replace(whole, changes_path(changes, change), change->path_length,
                                   value_retain(change->value));
    last[state] = change;
  }
  for (size_t i = 0; i < state_count; i++)
    if (!value_is_none(next[i]) && !check_domain(changes, frame, last[i], next[i])) return false;
  return true;
}
