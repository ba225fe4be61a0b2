#include "runtime/report/page/positions.h"

#include "runtime/query/task.h"
#include "runtime/report/caption.h"
#include "runtime/report/page/phrases.h"
#include "runtime/report/page/views.h"

typedef struct Packer {
  const Playbook *playbook;
  uint32_t *records; /* for each spot, the number of its record plus 1; 0 if it has none */
  Buffer text, name;
  ARRAY(uint32_t) targets; /* for each leaf of the record's moves, in order */
} Packer;

/* ---- One record ---- */

static void write_number(Buffer *out, const char *key, Number number) {
  buffer_add(out, key);
  buffer_add_char(out, '"');
  number_write(out, number);
  buffer_add_char(out, '"');
}

/* It recurses once for each draw that is written in the decision. */
static void write_outcome(Packer *packer, const Outcome *node) {
  Buffer *out = &packer->text;
  if (node->kind == OUTCOME_CERTAIN) {
    write_number(out, "\"amount\":", node->amount);
    ARRAY_PUSH(&packer->targets, packer->records[node->first_part]);
    return;
  }
  buffer_add(out, node->kind == OUTCOME_CHANCE ? "\"draw\":\"chance\"" : "\"draw\":\"adversary\"");
  buffer_add(out, ",\"branches\":[");
  for (const Outcome *branch = node + 1; branch < node + node->size; branch += branch->size) {
    write_number(out,
                 branch > node + 1 ? "\n,{\"probability\":" : "\n{\"probability\":", branch->probability);
    buffer_add_char(out, ',');
    write_outcome(packer, branch);
    buffer_add_char(out, '}');
  }
  buffer_add_char(out, ']');
}

static void write_route(Packer *packer, const Route *route, bool in_sum) {
  Buffer *out = &packer->text;
  Value decision = in_sum ? collection_at(route->decision, 1) : value_retain(route->decision);
  buffer_add(out, "{\"name\":");
  views_write_text(out, decision);
  value_release(decision);
  buffer_format(out, ",\"part\":%d,\"player\":%d,",
                in_sum ? (int)value_small(collection_at(route->decision, 0)) - 1 : 0, route->player);
  if (route->optimal) buffer_add(out, "\"optimal\":true,");
  if (route->losing) buffer_add(out, "\"losing\":true,");
  if (route->chosen) buffer_add(out, "\"chosen\":true,");
  write_outcome(packer, playbook_outcome(packer->playbook, route));
  buffer_add_char(out, '}');
}

static bool write_parts(Packer *packer, Value position) {
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  for (size_t i = 0; i < count; i++) {
    buffer_truncate(&packer->name, 0);
    caption_position(&packer->name, packer->playbook, parts[i], ", ");
    if (i) buffer_add(&packer->text, "\n,");
    if (!views_write_part(&packer->text, packer->playbook->session->machine, parts[i], &packer->name))
      return false;
  }
  return true;
}

static void write_verdict(Buffer *out, const Spot *spot) {
  if (spot->ended) buffer_add(out, "\"ended\":true,");
  if (spot->infeasible) buffer_add(out, "\"infeasible\":true,");
  if (spot->outcome) buffer_format(out, "\"outcome\":\"%c\",", spot->outcome);
  if (value_is_none(spot->value)) return;
  if (spot->outcome) {
    buffer_add(out, "\"value\":");
    views_write_text(out, spot->value);
  } else {
    write_number(out, "\"value\":", value_number(spot->value));
  }
  buffer_add_char(out, ',');
}

static bool write_record(Packer *packer, SpotId id) {
  const Spot *spot = &packer->playbook->spots.items[id];
  Value position = playbook_position(packer->playbook, id);
  Buffer *out = &packer->text;
  buffer_truncate(out, 0);
  packer->targets.count = 0;
  buffer_add_char(out, '{');
  write_verdict(out, spot);
  buffer_add(out, "\"moves\":[");
  for (size_t i = 0; i < spot->route_count; i++) {
    buffer_add(out, i ? "\n," : "\n");
    write_route(packer, playbook_route(packer->playbook, id, i), value_kind(position) == VALUE_SUM);
  }
  buffer_add(out, "\n],\"parts\":[");
  bool drawn = write_parts(packer, position);
  buffer_add(out, "]}");
  return drawn;
}

/* ---- The whole ---- */

static void add_objective(Json *play, const Playbook *playbook) {
  static const char *const totals[] = {[IR_TOTAL_SUM] = "sum",
                                       [IR_TOTAL_MAX] = "max",
                                       [IR_TOTAL_MIN] = "min",
                                       [IR_TOTAL_PRODUCT] = "product",
                                       [IR_TOTAL_AVERAGE] = "average"};
  Json *objective = json_object(play, "objective");
  json_text(objective, "amount", caption_amount(playbook));
  json_bool(objective, "maximize", playbook->kind != PLAYBOOK_MODEL || playbook->model->objective.maximize);
  json_text(objective, "total",
            totals[playbook->kind == PLAYBOOK_MODEL ? playbook->model->objective.total : IR_TOTAL_SUM]);
  json_number(objective, "discount", NUMBER_ONE);
  if (playbook->kind != PLAYBOOK_MODEL || !playbook->model->discount.expr) return;
  Task task;
  task_open(&task, playbook->session, playbook->span, playbook_position(playbook, 0), (SpaceOptions){0});
  json_number(objective, "discount", task.space->space.objective.discount);
  task_close(&task);
}

static void add_rules(Json *play, const Playbook *playbook) {
  static const char *const kinds[] = {[PLAYBOOK_MODEL] = "model",
                                      [PLAYBOOK_MINIMAX] = "minimax",
                                      [PLAYBOOK_IMPARTIAL] = "impartial",
                                      [PLAYBOOK_PARTIZAN] = "partizan"};
  bool has_draw[OUTCOME_ADVERSARY + 1] = {0};
  ARRAY_EACH (outcome, &playbook->outcomes) has_draw[outcome->kind] = true;
  json_text(play, "kind", kinds[playbook->kind]);
  json_bool(play, "misere", subject_of(playbook_position(playbook, 0)) == SUBJECT_MISERE);
  json_bool(play, "chance", has_draw[OUTCOME_CHANCE]);
  json_bool(play, "adversary", has_draw[OUTCOME_ADVERSARY]);
  add_objective(play, playbook);
}

bool positions_add(Json *play, const Playbook *playbook, size_t most_bytes, Tour *tour) {
  Packer packer = {.playbook = playbook, .records = memory_zeroed(playbook->spots.count, sizeof(uint32_t))};
  for (uint32_t i = 0; i < tour->count; i++) packer.records[playbook->opened.items[i]] = i + 1;
  Phrases phrases = {0};
  bool ok = true;
  size_t count = 0;
  for (; ok && count < tour->count && phrases_size(&phrases) < most_bytes; count++) {
    ok = write_record(&packer, playbook->opened.items[count]) &&
         machine_spend(playbook->session->machine, playbook->span, packer.text.length);
    phrases_add(&phrases, packer.text.bytes, packer.targets.items, packer.targets.count);
  }
  tour->complete &= count == tour->count;
  tour->count = count;
  add_rules(play, playbook);
  json_bool(play, "complete", tour->complete);
  phrases_write(&phrases, play);
  phrases_free(&phrases);
  buffer_free(&packer.text);
  buffer_free(&packer.name);
  ARRAY_FREE(&packer.targets);
  free(packer.records);
  return ok;
}
