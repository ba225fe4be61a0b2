/* What a player is told of a game's `say` lines. A sentence is passed on only if it was said on every way to
   where the player may be, so it tells nothing that they could not have worked out. */
#include "runtime/report/hidden/wording.h"

/* Takes `*common`, a list, down to the texts that `texts` has too, and as often. VALUE_NONE has them all. */
static void keep_common(Value *common, const Values *texts) {
  Values kept = {0};
  bool *is_used = memory_zeroed(texts->count, sizeof *is_used);
  for (size_t i = 0; value_is_none(*common) && i < texts->count; i++)
    ARRAY_PUSH(&kept, value_retain(texts->items[i]));
  for (size_t i = 0; !value_is_none(*common) && i < collection_count(*common); i++) {
    size_t at = 0;
    while (at < texts->count &&
           (is_used[at] || !value_equal(texts->items[at], value_compound(*common)->items[i])))
      at++;
    if (at == texts->count) continue;
    is_used[at] = true;
    ARRAY_PUSH(&kept, value_retain(texts->items[at]));
  }
  free(is_used);
  value_replace(common, list_take(&kept));
}

/* Finds what is said on the way to each outcome of the move that leads to the node. Several leaves may make
   one node. */
static bool read_move(GameNews *news, uint32_t node) {
  const HiddenGame *game = news->game;
  const HiddenNode *nodes = game->nodes.items, *parent = &nodes[nodes[node].parent];
  Value position = hidden_position(game, nodes[node].parent);
  Value decision = situation_decision(hidden_situation(game, nodes[node].parent), nodes[node].move);
  const PositionMove *move = graph_moves(&game->graph, parent->position);
  while (!value_equal(move->decision, decision)) move++;
  const Outcome *root = graph_outcome(&game->graph, move);
  MoveWords words;
  bool ok = words_of_move(game->graph.machine, (NamedMove){position, decision, parent->mover}, true, &words);
  Values texts = {0};
  size_t next = 0;
  LEAVES_EACH (leaf, root) {
    for (texts.count = 0; next < words.said.count && root + words.said.items[next].leaf == leaf; next++)
      ARRAY_PUSH(&texts, words.said.items[next].text);
    uint32_t child = hidden_child(game, nodes[node].parent, nodes[node].move,
                                  graph_position(&game->graph, leaf->first_part), leaf->amount);
    keep_common(&news->steps[child], &texts);
  }
  ARRAY_FREE(&texts);
  words_free(&words);
  return ok;
}

Value news_of_step(GameNews *news, uint32_t node) {
  if (!news->steps) news->steps = memory_zeroed(news->game->nodes.count, sizeof(Value));
  return !value_is_none(news->steps[node]) || read_move(news, node) ? news->steps[node] : VALUE_NONE;
}

static bool says_anything(const IrModel *model) {
  bool found = false;
  for (uint32_t i = 0; i < model->decision_count; i++)
    for (uint32_t k = 0; k < model->decisions[i].wordings.count; k++)
      found |= model->decisions[i].wordings.items[k].kind == IR_WORDING_SAY;
  for (uint32_t i = 0; i < model->terminal_count; i++) found |= model->terminals[i].wordings.count > 0;
  return found;
}

bool news_narrow(GameNews *news, uint32_t node, Player player, Value *told) {
  const HiddenGame *game = news->game;
  if (value_is_none(*told) && !says_anything(game->model)) *told = list_of(NULL, 0);
  if (!value_is_none(*told) && !collection_count(*told)) return true;
  Indices path = hidden_path(game, node);
  size_t first = path.count - 1;
  while (first && game->nodes.items[path.items[--first]].mover != player) continue;
  Values texts = {0};
  bool ok = machine_spend(game->graph.machine, game->graph.span, path.count);
  for (size_t i = first + 1; ok && i < path.count; i++) {
    Value step = news_of_step(news, path.items[i]);
    ok = !value_is_none(step);
    for (size_t k = 0; ok && k < collection_count(step); k++) ARRAY_PUSH(&texts, collection_at(step, k));
  }
  if (ok && game->nodes.items[node].situation == NO_NODE)
    ok = words_of_ending(game->graph.machine, hidden_position(game, node), &texts);
  keep_common(told, &texts);
  values_free(&texts);
  ARRAY_FREE(&path);
  return ok;
}

Value news_of_situation(GameNews *news, uint32_t node) {
  Value told = VALUE_NONE;
  ARRAY_EACH (other, &hidden_situation(news->game, node)->nodes) {
    if (news_narrow(news, *other, news->game->nodes.items[node].mover, &told)) continue;
    value_release(told);
    return VALUE_NONE;
  }
  return told;
}

const char *news_in_words(Report *report, Value texts) {
  size_t count = collection_count(texts);
  return count ? report_sentences(report, &(Values){value_compound(texts)->items, count, count}) : "";
}

void news_free(GameNews *news) {
  if (news->steps) value_release_all(news->steps, news->game->nodes.count);
  free(news->steps);
}
