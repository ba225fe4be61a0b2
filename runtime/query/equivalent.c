#include "runtime/query/equivalent.h"

#include "runtime/eval/position.h"
#include "runtime/query/equivalent/difference.h"

/* The two sides, with the student's first. */
typedef struct Pairing {
  Session *session;
  Span span;
  Value starts[2];
  Wording wording;
  Reading reading;
  Buffer reason;
} Pairing;

typedef enum Finding { FOUND_ALIKE, FOUND_DIFFERENT, FOUND_ERROR } Finding;

/* ---- The two sides ---- */

/* That of its first position; NULL for a bare game value. */
static const Instance *instance_of(Value start) {
  size_t count;
  const Value *parts = sum_parts(&start, &count);
  for (size_t i = 0; i < count; i++) {
    Value part = value_is_stored_as(parts[i], VALUE_NEGATIVE) ? value_compound(parts[i])->items[0] : parts[i];
    if (value_is_stored_as(part, VALUE_POSITION)) return position_instance(part);
  }
  return NULL;
}

static bool is_students(const Machine *machine, Value start) {
  const Instance *instance = instance_of(start);
  return instance && instance->key.model->span.source == machine->program->answer;
}

static void name_sides(Pairing *pairing, const Value *arguments) {
  const Machine *machine = pairing->session->machine;
  bool first = is_students(machine, arguments[0]), second = is_students(machine, arguments[1]),
       swaps = second && !first;
  pairing->starts[0] = arguments[swaps];
  pairing->starts[1] = arguments[!swaps];
  const char *yours = subject_of(pairing->starts[0]) == SUBJECT_MODEL ? "your model" : "your game";
  pairing->wording = first == second ? (Wording){.sides = {"the first", "the second"}}
                                     : (Wording){.sides = {yours, "the reference"}};
  pairing->wording.hides_second = machine->program->answer && !(first && second);
}

/* What a side is played for. Counting steps is the same as a cost of 1 for each. */
static const char *aim_of(Value start) {
  static const char *const AIMS[][2] = {
      [IR_TOTAL_SUM] = {"minimizes a total", "maximizes a total"},
      [IR_TOTAL_MAX] = {"minimizes the largest amount", "maximizes the largest amount"},
      [IR_TOTAL_MIN] = {"minimizes the smallest amount", "maximizes the smallest amount"},
      [IR_TOTAL_PRODUCT] = {"minimizes a product", "maximizes a product"},
      [IR_TOTAL_AVERAGE] = {"minimizes an average", "maximizes an average"}};
  Subject subject = subject_of(start);
  if (subject == SUBJECT_MINIMAX) return "is a minimax game";
  if (subject == SUBJECT_MISERE) return "is a game that the last player to move loses";
  if (subject != SUBJECT_MODEL) return "is a game that the last player to move wins";
  const IrObjective *objective = &instance_of(start)->key.model->objective;
  return AIMS[objective->total][objective->maximize];
}

static Value discount_of(Value start) {
  return value_of_number(subject_of(start) == SUBJECT_MODEL ? instance_of(start)->discount : NUMBER_ONE);
}

static bool aims_differ(Pairing *pairing) {
  Machine *machine = pairing->session->machine;
  const char *const *sides = pairing->wording.sides;
  const char *aims[] = {aim_of(pairing->starts[0]), aim_of(pairing->starts[1])};
  Value discounts[] = {discount_of(pairing->starts[0]), discount_of(pairing->starts[1])};
  if (strcmp(aims[0], aims[1]) != 0)
    buffer_format(&pairing->reason, "%s %s, but %s %s", sides[0], aims[0], sides[1], aims[1]);
  else if (!number_equal(value_number(discounts[0]), value_number(discounts[1])))
    buffer_format(&pairing->reason, "the discount is %s in %s, but %s in %s",
                  machine_show(machine, discounts[0]), sides[0], machine_show(machine, discounts[1]),
                  sides[1]);
  return pairing->reason.length;
}

static bool is_partizan(Value start) {
  return subject_of(start) == SUBJECT_PARTIZAN || subject_of(start) == SUBJECT_GAME;
}

static void choose_reading(Pairing *pairing) {
  Subject subject = subject_of(pairing->starts[0]);
  Reading *reading = &pairing->reading;
  reading->is_game = subject != SUBJECT_MODEL && subject != SUBJECT_MINIMAX;
  reading->two_players = is_partizan(pairing->starts[0]) || is_partizan(pairing->starts[1]);
  if (reading->is_game) return;
  const IrModel *model = instance_of(pairing->starts[0])->key.model;
  reading->neutral = model_neutral_amount(model);
  bool rewards = model->objective.amount == IR_AMOUNT_STEPS ? model->objective.maximize
                                                            : model->objective.amount == IR_AMOUNT_REWARD;
  pairing->wording.amount = rewards ? "reward" : "cost";
}

/* ---- Failures ---- */

static void note_route(const Atlas *atlas) {
  Route backwards = {0}, route = {0};
  const Place *places = atlas->places.items;
  for (size_t place = atlas->explored; place < atlas->places.count && places[place].origin != place;
       place = places[place].origin)
    ARRAY_PUSH(&backwards, places[place].arrival);
  while (backwards.count) ARRAY_PUSH(&route, ARRAY_POP(&backwards));
  Buffer text = {0};
  wording_route(&text, atlas, &route);
  if (text.length) diagnostic_context(atlas->machine->error, "reached from the start by %s", text.bytes);
  buffer_free(&text);
  ARRAY_FREE(&backwards);
  ARRAY_FREE(&route);
}

static void note_limit(const Atlas *atlas) {
  Machine *machine = atlas->machine;
  machine_drop_error(machine);
  machine_fail_budget(machine, atlas->span);
  diagnostic_context(machine->error, "`equivalent` had seen %zu positions, and found no difference so far",
                     atlas->places.count);
  if (!atlas_is_complete(atlas))
    machine_help(machine,
                 "if the states never run out, remove any `state` that only counts, such as the moves made");
}

/* ---- The search ---- */

static Finding compare_explored(Pairing *pairing, const Atlas *atlas) {
  Classes classes;
  Finding finding = !classes_find(&classes, atlas)      ? FOUND_ERROR
                    : classes_part_the_starts(&classes) ? FOUND_DIFFERENT
                                                        : FOUND_ALIKE;
  if (finding == FOUND_DIFFERENT && !atlas->has_splits)
    difference_write(&pairing->reason, &classes, &pairing->wording);
  classes_free(&classes);
  return finding;
}

/* A difference that comes before the error is the better thing to report, and may well be its cause. */
static Finding compare_before_error(Pairing *pairing, const Atlas *atlas) {
  Machine *machine = atlas->machine;
  if (machine->budget->overrun) return FOUND_ERROR;
  Diagnostic *error = machine_take_error(machine);
  Finding finding = compare_explored(pairing, atlas);
  if (finding != FOUND_ALIKE) {
    diagnostic_free(error);
    return finding;
  }
  machine->error = error;
  if (!atlas->has_splits && machine_wants_context(machine)) note_route(atlas);
  return FOUND_ERROR;
}

/* Comparing only when the atlas has doubled keeps all the comparisons within twice the cost of the last. */
static Finding search(Pairing *pairing, Atlas *atlas) {
  Finding finding = FOUND_ALIKE;
  if (atlas->starts[0] == atlas->starts[1]) return finding;
  for (size_t due = 0; finding == FOUND_ALIKE && !atlas_is_complete(atlas);) {
    if (!atlas_extend(atlas)) return compare_before_error(pairing, atlas);
    if (atlas->places.count < due && !atlas_is_complete(atlas)) continue;
    due = 2 * atlas->places.count;
    finding = compare_explored(pairing, atlas);
  }
  return finding;
}

/* Sums whose parts do not match may still play alike as wholes. */
static Finding compare(Pairing *pairing, bool by_parts) {
  Machine *machine = pairing->session->machine;
  pairing->reading.by_parts = by_parts;
  Atlas atlas;
  bool opened = atlas_open(&atlas, machine, pairing->span, pairing->reading, pairing->starts);
  Finding finding = opened ? search(pairing, &atlas) : FOUND_ERROR;
  bool is_settled = finding == FOUND_ALIKE || !atlas.has_splits || machine->budget->overrun;
  if (finding == FOUND_ERROR && machine->budget->overrun) note_limit(&atlas);
  if (is_settled)
    session_remark(pairing->session, "equivalent: %zu positions, by partition refinement", atlas.explored);
  atlas_free(&atlas);
  if (is_settled) return finding;
  machine_drop_error(machine);
  return compare(pairing, false);
}

Value equivalent_answer(Session *session, const Call *call) {
  Subject second = subject_of(call->arguments[1]);
  Value names = call->arguments[2];
  if (second == SUBJECT_OTHER || second == SUBJECT_MATRIX)
    return call_refuse(call, 1, "a position of a model or a game");
  if (!value_is_none(names) && !value_is_bool(names)) return call_refuse(call, 2, "`true` or `false`");
  Pairing pairing = {session, call->span, .reading.names = names.bits != VALUE_FALSE.bits};
  name_sides(&pairing, call->arguments);
  choose_reading(&pairing);
  Finding finding = aims_differ(&pairing) ? FOUND_DIFFERENT : compare(&pairing, true);
  session->machine->reason =
      finding == FOUND_DIFFERENT ? machine_keep(session->machine, &pairing.reason) : NULL;
  return finding == FOUND_ERROR ? VALUE_NONE : value_of_bool(finding == FOUND_ALIKE);
}
