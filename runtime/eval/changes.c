/* The `next` lines of a decision: gathered first, since every right side reads the old state. */
#include "runtime/eval/walk.h"

bool changes_add(Changes *changes, Frame *frame, const IrAssignment *assignment) {
  Change change = {assignment, changes->paths.count, 0, evaluate(frame, assignment->value)};
  if (value_is_none(change.value)) return false;
  bool located =
      !assignment->index_count || indexing_locate(frame, assignment, frame->scope->state[assignment->state],
                                                  change.value, &changes->paths);
  change.path_length = changes->paths.count - change.path_start;
  ARRAY_PUSH(&changes->list, change);
  return located;
}

void changes_truncate(Changes *changes, size_t count) {
  while (changes->list.count > count) {
    Change change = ARRAY_POP(&changes->list);
    changes->paths.count = change.path_start;
    value_release(change.value);
  }
}

void changes_free(Changes *changes) {
  changes_truncate(changes, 0);
  ARRAY_FREE(&changes->list);
  ARRAY_FREE(&changes->paths);
}

static const size_t *path_of(const Changes *changes, const Change *change) {
  return change->path_length ? changes->paths.items + change->path_start : NULL;
}

static bool overlap(const Changes *changes, const Change *a, const Change *b) {
  if (a->assignment->state != b->assignment->state) return false;
  for (size_t i = 0; i < a->path_length && i < b->path_length; i++)
    if (changes->paths.items[a->path_start + i] != changes->paths.items[b->path_start + i]) return false;
  return true;
}

/* "mug[1]". */
static const char *place_of(const Changes *changes, const Frame *frame, const Change *change) {
  Buffer text = {0};
  Value container = value_retain(frame->scope->state[change->assignment->state]);
  buffer_add(&text, frame->scope->model->states[change->assignment->state]->name);
  for (size_t i = 0; i < change->path_length; i++) {
    size_t position = path_of(changes, change)[i];
    bool is_map = value_is_stored_as(container, VALUE_MAP);
    Value index = is_map ? value_compound(container)->items[position] : value_of_int((int64_t)position + 1);
    buffer_format(&text, "%s%s", i ? ", " : "[", machine_show(frame->machine, index));
    value_replace(&container,
                  is_map ? value_retain(map_value(container, position)) : collection_at(container, position));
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
    machine_fail(machine, span, "`%s` is set twice, to %s and to %s", place_of(changes, frame, second),
                 machine_show(machine, first->value), machine_show(machine, second->value));
  else
    machine_fail(machine, span, "both `%s` and `%s` are set, and one is a part of the other",
                 place_of(changes, frame, first), place_of(changes, frame, second));
  if (first->assignment != second->assignment)
    diagnostic_place(machine->error, first->assignment->span, "it is first set here");
  machine_help(machine,
               "all `next` lines take effect at once; rule this case out with `when`, or set it in one line");
  return false;
}

static bool check_overlaps(const Changes *changes, const Frame *frame) {
  const Change *list = changes->list.items;
  for (size_t i = 1; i < changes->list.count; i++) {
    if (!machine_spend(frame->machine, list[i].assignment->span, i / 16)) return false;
    for (size_t earlier = 0; earlier < i; earlier++)
      if (overlap(changes, &list[earlier], &list[i]))
        return refuse_overlap(changes, frame, &list[earlier], &list[i]);
  }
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
  if (!check_overlaps(changes, frame)) return false;
  ARRAY_EACH (change, &changes->list) {
    uint32_t state = change->assignment->state;
    Value whole = value_is_none(next[state]) ? value_retain(frame->scope->state[state]) : next[state];
    next[state] =
        indexing_replace(whole, path_of(changes, change), change->path_length, value_retain(change->value));
    last[state] = change;
  }
  for (size_t i = 0; i < state_count; i++)
    if (!value_is_none(next[i]) && !check_domain(changes, frame, last[i], next[i])) return false;
  return true;
}
