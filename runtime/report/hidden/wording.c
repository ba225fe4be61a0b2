#include "runtime/report/hidden/wording.h"

#include "runtime/value/text.h"

/* ---- What is seen ---- */

size_t sight_part_count(const IrModel *model, Player player) {
  return model->sees[player].value.expr ? model->sees[player].part_count : model->state_count - 1;
}

const char *sight_part_name(Report *report, const IrModel *model, Player player, size_t part) {
  const IrSees *line = &model->sees[player];
  return line->value.expr ? machine_quote(report->machine, line->parts[part]) : model->states[part]->name;
}

Value sight_part(const IrModel *model, Player player, Value seen, size_t part) {
  if (!model->sees[player].value.expr) return value_retain(value_compound(seen)->items[part]);
  return model->sees[player].part_count > 1 ? collection_at(seen, part) : value_retain(seen);
}

static const char *quoted(Report *report, Value value) {
  const char *text = report_value(report, value);
  return value_kind(value) == VALUE_TEXT ? document_format(report->document, "\"%s\"", text) : text;
}

const char *sight_part_text(Report *report, const IrModel *model, Player player, Value seen, size_t part) {
  Value value = sight_part(model, player, seen, part);
  const char *text = quoted(report, value);
  value_release(value);
  return text;
}

const char *sight_in_words(Report *report, const IrModel *model, Player player, Value seen) {
  Buffer text = {0};
  for (size_t part = 0; part < sight_part_count(model, player); part++)
    buffer_format(&text, "%s%s = %s", part ? ", " : "", sight_part_name(report, model, player, part),
                  sight_part_text(report, model, player, seen, part));
  return text.length ? document_take(report->document, &text) : "nothing";
}

/* ---- Situations ---- */

static bool is_named_by_text(const IrModel *model, Value decision) {
  if (model->decision_count != 1 || model->decisions[0].argument_count != 1) return false;
  Value argument = value_compound(decision)->items[0];
  return value_kind(argument) == VALUE_TEXT && collection_count(argument);
}

const char *decision_in_words(Report *report, const IrModel *model, Value decision) {
  return report_value(report,
                      is_named_by_text(model, decision) ? value_compound(decision)->items[0] : decision);
}

bool situation_words(const HiddenGame *game, uint32_t node, size_t move, MoveWords *words) {
  const Situation *situation = hidden_situation(game, node);
  NamedMove named = {hidden_position(game, situation->nodes.items[0]), situation_decision(situation, move),
                     game->nodes.items[node].mover};
  bool ok = words_of_move(game->graph.machine, named, false, words);
  for (size_t i = 1; ok && i < situation->nodes.count && (words->picks.count || !value_is_none(words->label));
       i++) {
    MoveWords other;
    named.position = hidden_position(game, situation->nodes.items[i]);
    ok = words_of_move(game->graph.machine, named, false, &other);
    if (!value_equal(words->label, other.label)) value_replace(&words->label, VALUE_NONE);
    if (words->picks.count != other.picks.count ||
        !value_all_equal(words->picks.items, other.picks.items, other.picks.count))
      values_truncate(&words->picks, 0);
    words_free(&other);
  }
  return ok;
}

const char *move_in_words(Report *report, const HiddenGame *game, uint32_t node, size_t move) {
  NamedMove named = {hidden_position(game, node), situation_decision(hidden_situation(game, node), move),
                     game->nodes.items[node].mover};
  MoveWords words;
  Buffer text = {0};
  situation_words(game, node, move, &words);
  if (value_is_none(words.label) && is_named_by_text(game->model, named.decision))
    buffer_add(&text, decision_in_words(report, game->model, named.decision));
  else
    words_write_label(&text, named, &words, LONGEST_ARGUMENT, report->style);
  words_free(&words);
  return document_take(report->document, &text);
}

/* One who sees everything is told every decision, and where chance led. */
const char *memory_in_words(Report *report, const HiddenGame *game, uint32_t node) {
  const HiddenNode *nodes = game->nodes.items;
  Player player = nodes[node].mover;
  bool sees_all = !game->model->sees[player].value.expr;
  Indices path = hidden_path(game, node);
  Buffer text = {0};
  for (size_t i = 0; i + 1 < path.count; i++) {
    const Situation *situation = hidden_situation(game, path.items[i]);
    const HiddenNode *next = &nodes[path.items[i + 1]];
    if (!sees_all && nodes[path.items[i]].mover != player) continue;
    bool is_forced = situation_move_count(situation) == 1;
    if (!sees_all && is_forced && !path.items[i]) continue; /* both know the start */
    if (text.length) buffer_add(&text, "; ");
    if (!sees_all && sight_part_count(game->model, player) && path.items[i])
      buffer_format(&text, "saw %s, ", quoted(report, situation->seen));
    buffer_format(&text, "%s%s", sees_all ? "" : "played ",
                  move_in_words(report, game, path.items[i], next->move));
    if (!sees_all || number_equal(next->probability, NUMBER_ONE)) continue;
    buffer_format(&text, " → %s",
                  sight_in_words(report, game->model, player, hidden_position(game, path.items[i + 1])));
    if (number_sign(next->reward)) buffer_format(&text, ", reward %s", report_fraction(report, next->reward));
  }
  ARRAY_FREE(&path);
  return document_take(report->document, &text);
}

const char *mix_in_words(Report *report, const HiddenGame *game, uint32_t node) {
  const Situation *situation = hidden_situation(game, node);
  const Number *shares = hidden_shares(game, node);
  Buffer text = {0};
  for (size_t move = 0; move < situation_move_count(situation); move++) {
    if (!number_sign(shares[move])) continue;
    const char *name = move_in_words(report, game, node, move);
    if (number_equal(shares[move], NUMBER_ONE))
      buffer_format(&text, "always %s", name);
    else
      buffer_format(&text, "%s%s with %s%s", text.length ? ", " : "", name, text.length ? "" : "probability ",
                    report_fraction(report, shares[move]));
  }
  return document_take(report->document, &text);
}

/* ---- Pictures and endings ---- */

bool situation_view(const HiddenGame *game, uint32_t node, Value *view) {
  *view = VALUE_NONE;
  const Indices *nodes = &hidden_situation(game, node)->nodes;
  for (size_t i = 0; game->model->view.expr && i < nodes->count && (!i || !value_is_none(*view)); i++) {
    Value own =
        position_evaluate(game->graph.machine, hidden_position(game, nodes->items[i]), &game->model->view);
    if (value_is_none(own) || (i && !value_equal(own, *view))) value_replace(&own, VALUE_NONE);
    value_replace(view, own);
  }
  return !game->graph.machine->error;
}

/* The line is written for the player's turns. So it is read as if it were one, and may fail. */
static Value read_at_end(const HiddenGame *game, uint32_t node, Player player, const IrCode *line) {
  Machine *machine = game->graph.machine;
  Value position = hidden_position(game, node);
  if (!value_has_positions(position) || !line->expr) return VALUE_NONE;
  size_t count = game->model->state_count;
  Value state[count];
  memcpy(state, value_compound(position)->items, sizeof state);
  state[count - 1] = value_of_player(player);
  position = position_of(position_instance(position), state);
  Value result = position_evaluate(machine, position, line);
  value_release(position);
  if (!machine->budget->overrun) machine_drop_error(machine);
  return result;
}

/* `keys` numbers the sights. */
static void add_end(GameNews *news, uint32_t node, Player player, Pool *keys, EndSights *ends) {
  const HiddenGame *game = news->game;
  const IrCode *line = &game->model->sees[player].value;
  Value position = hidden_position(game, node);
  Value seen = line->expr || !value_has_positions(position) ? read_at_end(game, node, player, line)
                                                            : value_retain(position);
  Value view = value_is_none(seen) ? VALUE_NONE : read_at_end(game, node, player, &game->model->view);
  Value known[] = {value_of_int(game->nodes.items[node].sequences[player]),
                   value_of_number(number_retain(game->nodes.items[node].total)), value_retain(seen)};
  Value key = tuple_of(known, COUNT_OF(known) - value_is_none(seen));
  ends->of_node[node] = (uint32_t)pool_add(keys, key);
  if (ends->of_node[node] == ends->sights.count)
    ARRAY_PUSH(&ends->sights, {value_retain(seen), value_retain(view), VALUE_NONE});
  EndSight *sight = &ends->sights.items[ends->of_node[node]];
  if (!value_equal(sight->view, view)) value_replace(&sight->view, VALUE_NONE);
  news_narrow(news, node, player, &sight->said);
  value_release(key);
  value_release(view);
  value_release(seen);
}

bool end_sights_find(const HiddenGame *game, Player player, EndSights *ends) {
  Machine *machine = game->graph.machine;
  *ends = (EndSights){.of_node = memory_zeroed(game->nodes.count, sizeof(uint32_t))};
  Pool keys = {0};
  GameNews news = {.game = game};
  for (uint32_t node = 0;
       node < game->nodes.count && !machine->error && machine_spend(machine, game->graph.span, 4); node++)
    if (game->nodes.items[node].situation == NO_NODE) add_end(&news, node, player, &keys, ends);
  pool_free(&keys);
  news_free(&news);
  return !machine->error;
}

void end_sights_free(EndSights *ends) {
  ARRAY_EACH (sight, &ends->sights) {
    value_release(sight->seen);
    value_release(sight->view);
    value_release(sight->said);
  }
  ARRAY_FREE(&ends->sights);
  free(ends->of_node);
}
