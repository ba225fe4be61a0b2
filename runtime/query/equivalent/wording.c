#include "runtime/query/equivalent/wording.h"

#include "runtime/eval/player.h"

enum { SHOWN_AT_EACH_END = 10, MOST_BRANCHES = 6 };

const char *wording_step(const Atlas *atlas, const Step *step) {
  Buffer text = {0};
  Value label = atlas->labels.items[step->label];
  if (!value_is_stored_as(label, VALUE_DECISION)) buffer_add(&text, "a move to ");
  buffer_add(&text, machine_show(atlas->machine, label));
  if (atlas->reading.two_players) buffer_format(&text, " by %s", player_name(step->player));
  return machine_keep(atlas->machine, &text);
}

void wording_route(Buffer *out, const Atlas *atlas, const Route *route) {
  for (size_t i = 0; i < route->count; i++) {
    if (i == SHOWN_AT_EACH_END && route->count > 3 * (size_t)SHOWN_AT_EACH_END) {
      buffer_format(out, ", … %zu more …", route->count - 2 * (size_t)SHOWN_AT_EACH_END);
      i = route->count - SHOWN_AT_EACH_END;
    }
    buffer_format(out, "%s%s", i ? ", " : "", wording_step(atlas, &atlas->steps.items[route->items[i]]));
  }
}

static void write_branch(Buffer *out, Machine *machine, Value branch) {
  bool is_draw = value_kind(branch) != VALUE_TUPLE;
  buffer_add(out, is_draw ? "[" : "");
  wording_amounts(out, machine, branch);
  buffer_add(out, is_draw ? "]" : "");
}

void wording_amounts(Buffer *out, Machine *machine, Value outcome) {
  ValueKind kind = value_kind(outcome);
  if (kind == VALUE_TUPLE) {
    Value amount = collection_at(outcome, 0);
    buffer_add(out, machine_show(machine, amount));
    value_release(amount);
    return;
  }
  const Compound *draw = value_compound(outcome);
  for (size_t i = 0; i < draw->count && i < MOST_BRANCHES; i++) {
    buffer_add(out, i ? " or " : "");
    write_branch(out, machine, draw->items[i]);
    if (kind == VALUE_MAP)
      buffer_format(out, " (probability %s)", machine_show(machine, map_value(outcome, i)));
  }
  if (draw->count > MOST_BRANCHES) buffer_add(out, " or …");
  if (kind == VALUE_SET) buffer_add(out, " (as the adversary chooses)");
}
