/* A game with secrets in a page: its whole tree, and what each player is shown at a turn and at the end. */
#include "runtime/report/hidden/wording.h"
#include "runtime/tools/page/page.h"

static void add_view(Report *report, Json *parent, const char *key, Value view) {
  Buffer text = {0};
  views_write_view(&text, view);
  json_text(parent, key, document_take(report->document, &text));
}

/* Without a view that gives nothing away, the page draws the parts of what is seen. */
static void add_sight(Report *report, const IrModel *model, Player player, Value seen, Value view,
                      Json *sight) {
  json_text(sight, "words", sight_in_words(report, model, player, seen));
  if (!value_is_none(view)) {
    add_view(report, sight, "view", view);
    return;
  }
  Json *parts = json_array(sight, "parts");
  for (size_t i = 0; i < sight_part_count(model, player); i++) {
    Json *pair = json_array(parts, NULL);
    Value part = sight_part(model, player, seen, i);
    json_text(pair, NULL, sight_part_name(report, model, player, i));
    add_view(report, pair, NULL, part);
    value_release(part);
  }
}

static void add_said(Json *sight, Value said) {
  if (collection_count(said)) json_values(sight, "said", value_compound(said)->items, collection_count(said));
}

/* A certain move that says something needs no label to tell what happened. */
static bool tells_itself(const HiddenGame *game, uint32_t node, size_t move) {
  const Situation *situation = hidden_situation(game, node);
  NamedMove named = {hidden_position(game, node), situation_decision(situation, move),
                     game->nodes.items[node].mover};
  MoveWords words;
  bool tells =
      words_of_move(game->graph.machine, named, true, &words) && words.said.count && !words.drawn.count;
  words_free(&words);
  return tells;
}

static void add_move_words(Report *report, PickCheck *check, const HiddenGame *game, uint32_t node,
                           size_t move, Json *fields) {
  MoveWords words;
  situation_words(game, node, move, &words);
  json_text(fields, "label", move_in_words(report, game, node, move));
  if (words.picks.count) json_values(fields, "picks", words.picks.items, words.picks.count);
  if (check)
    picks_check(check, report->machine, hidden_position(game, node),
                situation_decision(hidden_situation(game, node), move), &words.picks);
  if (tells_itself(game, node, move)) json_bool(fields, "tellsItself", true);
  words_free(&words);
}

static bool add_situation(Report *report, GameNews *news, PickCheck *check, uint32_t node, Json *fields) {
  const HiddenGame *game = news->game;
  const Situation *situation = hidden_situation(game, node);
  Value view;
  if (!situation_view(game, node, &view)) return false;
  add_sight(report, game->model, game->nodes.items[node].mover, situation->seen, view, fields);
  if (value_is_none(view)) check = NULL;
  value_release(view);
  Value said = news_of_situation(news, node);
  if (value_is_none(said)) return false;
  add_said(fields, said);
  value_release(said);
  json_text(fields, "hint", mix_in_words(report, game, node));
  Json *moves = json_array(fields, "moves");
  for (size_t i = 0; i < situation_move_count(situation); i++) {
    Json *move = json_object(moves, NULL);
    Number value = hidden_move_value(game, node, i);
    json_text(move, "name", decision_in_words(report, game->model, situation_decision(situation, i)));
    add_move_words(report, check, game, node, i, move);
    json_number(move, "share", hidden_shares(game, node)[i]);
    json_number(move, "value", value);
    number_release(value);
  }
  return !report->machine->error;
}

static void add_ending(Report *report, const IrModel *model, Player player, const EndSight *end,
                       Json *endings) {
  if (value_is_none(end->seen) && !collection_count(end->said)) {
    json_text(endings, NULL, NULL);
    return;
  }
  Json *sight = json_object(endings, NULL);
  if (value_is_none(end->seen)) {
    json_text(sight, "words", "nothing");
    json_array(sight, "parts");
  } else {
    add_sight(report, model, player, end->seen, end->view, sight);
  }
  add_said(sight, end->said);
}

static bool add_player(Report *report, const HiddenGame *game, Player player, const EndSights *ends,
                       PickCheck *check, Json *fields) {
  Json *situations = json_array(fields, "situations"), *endings = json_array(fields, "endings");
  GameNews news = {.game = game};
  bool ok = true;
  ARRAY_EACH (situation, &game->situations[player])
    ok = ok && add_situation(report, &news, check, situation->nodes.items[0], json_object(situations, NULL));
  news_free(&news);
  ARRAY_EACH (end, &ends->sights) add_ending(report, game->model, player, end, endings);
  return ok;
}

/* As arrays, which take less room than objects. */
static void add_nodes(const HiddenGame *game, const EndSights ends[2], Json *nodes) {
  for (uint32_t id = 0; id < game->nodes.count; id++) {
    const HiddenNode *node = &game->nodes.items[id];
    Json *fields = json_array(nodes, NULL);
    json_count(fields, NULL, id ? node->move : 0);
    json_number(fields, NULL, node->probability);
    json_count(fields, NULL, node->end_child - node->first_child);
    if (node->situation == NO_NODE) {
      json_count(fields, NULL, ends[PLAYER_LEFT].of_node[id]);
      json_count(fields, NULL, ends[PLAYER_RIGHT].of_node[id]);
      json_number(fields, NULL, node->total);
    } else {
      json_count(fields, NULL, node->mover);
      json_count(fields, NULL, node->situation);
    }
  }
}

static bool check_size(Report *report, const HiddenGame *game, size_t most_nodes) {
  if (game->nodes.count <= most_nodes) return true;
  Machine *machine = report->machine;
  machine_fail(machine, report->span,
               "the page of a game with `sees` needs its whole tree, but that has %s, and the limit is %s",
               report_counted(report, game->nodes.count, "node"),
               document_count(report->document, most_nodes));
  machine_help(machine, "choose a smaller case with %s or %s, or allow more positions",
               machine_word(machine, ORMSC_WORD_DEFINE), machine_word(machine, ORMSC_WORD_EXPRESSION));
  return false;
}

bool secrets_add(Json *data, Report *report, Value start, size_t most_nodes) {
  HiddenGame *game = hidden_unfold(report->session, report->span, start);
  bool ok = game && check_size(report, game, most_nodes) && hidden_solve(game);
  EndSights ends[2] = {0};
  PickCheck check = {0};
  Json *fields = json_object(data, "tree"), *players = json_array(fields, "players");
  for (Player player = PLAYER_LEFT; ok && player <= PLAYER_RIGHT; player++)
    ok = end_sights_find(game, player, &ends[player]) &&
         add_player(report, game, player, &ends[player], &check, json_object(players, NULL));
  if (ok) {
    json_number(fields, "value", hidden_value(game));
    add_nodes(game, ends, json_array(fields, "nodes"));
  }
  end_sights_free(&ends[PLAYER_LEFT]);
  end_sights_free(&ends[PLAYER_RIGHT]);
  picks_free(&check);
  hidden_free(game);
  return ok;
}
