/* What `solve` says about a game with secrets. */
#include "runtime/report/hidden/wording.h"

enum {
  MOST_SITUATIONS = 30,
  MOST_IN_WORDS = 12, /* more situations are easier to read with a column for each decision */
  MOST_DECISION_COLUMNS = 6,
};

/* A situation in which the player has a choice. */
typedef struct ListedSituation {
  uint32_t node; /* its first */
  size_t turn;   /* how many the player has had before */
  Value seen;
} ListedSituation;

typedef struct SituationList {
  Player player;
  ARRAY(ListedSituation) listed;
  size_t avoided; /* those that the player's own strategy never leads to, which are not listed */
  bool needs_memory;
  Indices parts; /* of what is seen: those that get a column */
} SituationList;

static int compare_situations(const void *a, const void *b) {
  const ListedSituation *x = a, *y = b;
  if (x->turn != y->turn) return x->turn < y->turn ? -1 : 1;
  int order = value_order(x->seen, y->seen);
  return order ? order : (x->node > y->node) - (x->node < y->node);
}

/* One that is the same in several situations tells nothing. */
static bool is_telling(const HiddenGame *game, const SituationList *choices, size_t part) {
  Pool values = {0};
  ARRAY_EACH (listed, &choices->listed) {
    Value value = sight_part(game->model, choices->player, listed->seen, part);
    pool_add(&values, value);
    value_release(value);
  }
  bool tells = choices->listed.count == 1 || values.values.count > 1;
  pool_free(&values);
  return tells;
}

static SituationList choices_of(const HiddenGame *game, Player player) {
  SituationList choices = {player, .needs_memory = hidden_needs_memory(game, player)};
  size_t *turns = memory_zeroed(game->form.sequences[player], sizeof *turns);
  for (size_t i = 0; i < game->situations[player].count; i++) {
    const Situation *situation = &game->situations[player].items[i];
    const InformationSet *set = &game->form.sets[player].items[i];
    for (uint32_t move = set->first; move < set->end; move++) turns[move] = turns[set->parent] + 1;
    if (situation_move_count(situation) == 1) continue;
    if (number_sign(game->solution.plans[player][set->parent]))
      ARRAY_PUSH(&choices.listed, {situation->nodes.items[0], turns[set->parent], situation->seen});
    else
      choices.avoided++;
  }
  free(turns);
  if (choices.listed.count)
    qsort(choices.listed.items, choices.listed.count, sizeof(ListedSituation), compare_situations);
  for (uint32_t part = 0; part < sight_part_count(game->model, player); part++)
    if (is_telling(game, &choices, part)) ARRAY_PUSH(&choices.parts, part);
  return choices;
}

static size_t choice_count(const SituationList *choices) {
  return choices->listed.count + choices->avoided;
}

/* ---- Tables of situations ---- */

static Table *open_table(Report *report, const HiddenGame *game, const SituationList *choices,
                         const char *last) {
  Table *table = document_table(report->document);
  if (choices->needs_memory) table_column(table, ALIGN_LEFT, "earlier");
  ARRAY_EACH (part, &choices->parts)
    table_column(table, ALIGN_LEFT, sight_part_name(report, game->model, choices->player, *part));
  table_column(table, ALIGN_LEFT, last);
  if (table->columns.count > 1) table_rule_column(table);
  return table;
}

/* A row that goes on with the situation above it leaves those cells empty. */
static void start_row(Report *report, const HiddenGame *game, const SituationList *choices, Table *table,
                      uint32_t node, bool goes_on) {
  table_row(table);
  if (choices->needs_memory) table_cell(table, "%s", goes_on ? "" : memory_in_words(report, game, node));
  ARRAY_EACH (part, &choices->parts)
    table_cell(table, "%s",
               goes_on ? ""
                       : sight_part_text(report, game->model, choices->player,
                                         hidden_situation(game, node)->seen, *part));
}

/* Empty unless each should have a column. */
static Pool decision_columns(const HiddenGame *game, const SituationList *choices) {
  Pool decisions = {0};
  ARRAY_EACH (listed, &choices->listed) {
    const Situation *situation = hidden_situation(game, listed->node);
    for (size_t move = 0; move < situation_move_count(situation); move++)
      pool_add(&decisions, situation_decision(situation, move));
  }
  if (choices->listed.count > MOST_IN_WORDS && decisions.values.count <= MOST_DECISION_COLUMNS)
    return decisions;
  pool_free(&decisions);
  return (Pool){0};
}

/* The decision's name in the listed situations, if they agree on one. */
static const char *column_title(Report *report, const HiddenGame *game, const SituationList *choices,
                                Value decision) {
  const char *title = NULL;
  ARRAY_EACH (listed, &choices->listed) {
    size_t move = collection_find(hidden_situation(game, listed->node)->decisions, decision);
    if (move == NOT_FOUND) continue;
    const char *own = move_in_words(report, game, listed->node, move);
    if (title && strcmp(title, own) != 0) return decision_in_words(report, game->model, decision);
    title = own;
  }
  return title;
}

static void add_shares(Report *report, const HiddenGame *game, const Values *columns, Table *table,
                       uint32_t node) {
  if (!columns->count) {
    table_cell(table, "%s", mix_in_words(report, game, node));
    table_answer(table);
  }
  ARRAY_EACH (decision, columns) {
    size_t move = collection_find(hidden_situation(game, node)->decisions, *decision);
    table_cell(table, "%s",
               move == NOT_FOUND ? "" : report_fraction(report, hidden_shares(game, node)[move]));
    if (move != NOT_FOUND) table_answer(table);
  }
}

static void show_strategy(Report *report, const HiddenGame *game, const SituationList *choices) {
  const char *name = player_name(choices->player);
  if (!choice_count(choices)) {
    document_paragraph(report->document, "%s never has a choice.", name);
    return;
  }
  Pool decisions = decision_columns(game, choices);
  const Values *columns = &decisions.values;
  document_heading(report->document, "An optimal strategy for %s: %s, by what %s sees", name,
                   columns->count ? "the probability of each decision" : "what to play", name);
  Table *table = open_table(report, game, choices,
                            columns->count ? column_title(report, game, choices, columns->items[0])
                                           : document_format(report->document, "%s plays", name));
  for (size_t i = 1; i < columns->count; i++)
    table_column(table, ALIGN_LEFT, column_title(report, game, choices, columns->items[i]));
  Excerpt excerpt = report_excerpt(report, choices->listed.count, MOST_SITUATIONS);
  for (size_t i = 0; i < choices->listed.count; i++) {
    if (!excerpt_row(excerpt, table, i, "situations")) continue;
    start_row(report, game, choices, table, choices->listed.items[i].node, false);
    add_shares(report, game, columns, table, choices->listed.items[i].node);
  }
  pool_free(&decisions);
  if (choices->avoided)
    document_note(report->document, "This strategy never leads to %s's %s.", name,
                  report_counted(report, choices->avoided, "other situation"));
}

/* ---- The working ---- */

static void add_move_values(Report *report, const HiddenGame *game, const SituationList *choices,
                            Table *table, uint32_t node) {
  const Situation *situation = hidden_situation(game, node);
  const InformationSet *set = hidden_set(game, node);
  const Number *worths = game->solution.worths[choices->player];
  Number best = worths[sequence_best(set, choices->player, worths)];
  for (size_t move = 0; move < situation_move_count(situation); move++) {
    start_row(report, game, choices, table, node, move);
    table_cell(table, "%s", move_in_words(report, game, node, move));
    table_cell(table, "%s", report_fraction(report, hidden_shares(game, node)[move]));
    table_answer(table);
    Number value = hidden_move_value(game, node, move);
    table_cell(table, "%s", number_is_none(value) ? "not reached" : report_fraction(report, value));
    table_answer(table);
    if (!number_is_none(value) && number_equal(worths[set->first + move], best)) table_mark(table);
    number_release(value);
  }
}

static void show_move_values(Report *report, const HiddenGame *game, const SituationList *choices) {
  if (!choices->listed.count) return;
  document_heading(report->document, "What each of %s's decisions can expect against %s's strategy",
                   player_name(choices->player), player_name(player_opponent(choices->player)));
  Table *table = open_table(report, game, choices, "decision");
  table_column(table, ALIGN_RIGHT, "probability");
  table_column(table, ALIGN_RIGHT, "Left's payoff");
  Excerpt excerpt = report_excerpt(report, choices->listed.count, MOST_SITUATIONS);
  for (size_t i = 0; i < choices->listed.count; i++)
    if (excerpt_row(excerpt, table, i, "situations"))
      add_move_values(report, game, choices, table, choices->listed.items[i].node);
}

/* ---- The report ---- */

static void add_situation(Report *report, const HiddenGame *game, uint32_t node, Json *fields) {
  const Situation *situation = hidden_situation(game, node);
  Player player = game->nodes.items[node].mover;
  const InformationSet *set = hidden_set(game, node);
  Value memory = hidden_memory(game, node);
  json_value(fields, "sees", situation->seen);
  json_values(fields, "earlier", value_compound(memory)->items, collection_count(memory) - 1);
  value_release(memory);
  json_text(fields, "situation", sight_in_words(report, game->model, player, situation->seen));
  Number reach = hidden_reach(game, node);
  number_replace(&reach, number_multiply(reach, game->solution.plans[player][set->parent]));
  json_number(fields, "reached", reach);
  number_release(reach);
  json_values(fields, "decisions", value_compound(situation->decisions)->items, set->end - set->first);
  Json *shares = json_array(fields, "probabilities");
  for (uint32_t move = set->first; move < set->end; move++)
    json_number(shares, NULL, game->solution.behaviours[player][move]);
}

static void add_fields(Report *report, const HiddenGame *game) {
  Json *fields = report->document->fields;
  json_text(fields, "method", "sequence form");
  json_count(fields, "nodes", game->nodes.count);
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++) {
    Json *own = json_object(fields, player == PLAYER_LEFT ? "left" : "right");
    json_count(own, "sequences", game->form.sequences[player]);
    json_number(own, "guarantee", game->solution.worths[player_opponent(player)][0]);
    Json *strategy = json_array(own, "strategy");
    ARRAY_EACH (situation, &game->situations[player])
      if (situation_move_count(situation) > 1)
        add_situation(report, game, situation->nodes.items[0], json_object(strategy, NULL));
  }
}

static bool hides_nothing(const HiddenGame *game) {
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    ARRAY_EACH (situation, &game->situations[player])
      if (situation->nodes.count > 1) return false;
  return true;
}

static void add_blocks(Report *report, const HiddenGame *game) {
  Document *document = report->document;
  SituationList choices[] = {choices_of(game, PLAYER_LEFT), choices_of(game, PLAYER_RIGHT)};
  const char *method = document_format(
      document, "sequence form, %s",
      report_counted(report, choice_count(&choices[PLAYER_LEFT]) + choice_count(&choices[PLAYER_RIGHT]),
                     "situation"));
  document_headline(document, method, "%s: expected value %s for Left", report_title(report),
                    report_number(report, hidden_value(game)));
  if (hides_nothing(game))
    document_note(document,
                  "Nothing is hidden here: both players know the start, and can tell from what they "
                  "see where play has gone.");
  for (size_t i = 0; i < COUNT_OF(choices); i++) show_strategy(report, game, &choices[i]);
  for (size_t i = 0; i < COUNT_OF(choices) && report->options.explain; i++)
    show_move_values(report, game, &choices[i]);
  if (report->options.explain)
    document_note(document, "A player mixes only decisions that are equally good, and best (*).");
  document_paragraph(
      document,
      "Checked exactly: Left's strategy gets at least %s whatever Right does, and Right's holds "
      "Left to at most %s.",
      report_fraction(report, game->solution.worths[PLAYER_RIGHT][0]),
      report_fraction(report, game->solution.worths[PLAYER_LEFT][0]));
  document_answer(document);
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    ARRAY_FREE(&choices[i].listed);
    ARRAY_FREE(&choices[i].parts);
  }
}

bool report_hidden(Report *report, Value position) {
  if (!subject_prepare(report->session, report->span, position)) return false;
  HiddenGame *game = hidden_unfold(report->session, report->span, position);
  bool solved = game && hidden_solve(game);
  if (solved) {
    json_text(report->document->fields, "kind", "hidden");
    json_number(report->document->fields, "value", hidden_value(game));
    (report->options.json ? add_fields : add_blocks)(report, game);
  }
  hidden_free(game);
  return solved;
}
