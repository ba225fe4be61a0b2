#include "runtime/report/minimax.h"

#include "runtime/engine/minimax.h"
#include "runtime/eval/position.h"
#include "runtime/model/moves.h"
#include "runtime/report/minimax/trace.h"
#include "runtime/report/picture.h"
#include "runtime/value/collection.h"

enum { MOST_STEPS = 30, MOST_DECISIONS = 20, MOST_LISTED = 8, MOST_POSITIONS = 20 };

/* What has been found out about the position. It owns its values. */
typedef struct Findings {
  Value value, best;
  Moves moves;
  MainLine line;
} Findings;

static Value ask(Report *report, Builtin question, Value position, Value second) {
  return session_ask(report->session, report->span, question, (Value[]){position, second},
                     value_is_none(second) ? 1 : 2);
}

/* ---- Positions as columns: one for each state but `turn` ---- */

static void add_state_columns(Table *sheet, const IrModel *model) {
  for (size_t i = 0; i + 1 < model->state_count; i++) table_column(sheet, ALIGN_LEFT, model->states[i]->name);
}

static void add_state_cells(Report *report, Table *sheet, Value position) {
  if (!value_has_positions(position)) return;
  const Compound *state = value_compound(position);
  for (size_t i = 0; i + 1 < state->count; i++)
    table_cell(sheet, "%s", report_value(report, state->items[i]));
}

/* ---- The main line ---- */

static bool has_rewards(const MainLine *line) {
  for (size_t i = 0; i < line->rewards.count; i++)
    if (number_sign(value_number(line->rewards.items[i]))) return true;
  return false;
}

static bool add_step(Report *report, Table *sheet, const MainLine *line, size_t step, bool with_rewards) {
  table_row(sheet);
  table_cell(sheet, "%zu", step);
  table_cell(sheet, "%s", step ? player_name(minimax_mover(line->positions.items[step - 1])) : "");
  table_cell(sheet, "%s", step ? report_value(report, line->decisions.items[step - 1]) : "");
  if (step == line->positions.count) return true;
  if (with_rewards) table_cell(sheet, "%s", step ? report_value(report, line->rewards.items[step - 1]) : "");
  const char *picture;
  if (!report_picture(report, line->positions.items[step], &picture)) return false;
  if (picture_exists(line->positions.items[0]))
    table_picture(sheet, picture);
  else
    add_state_cells(report, sheet, line->positions.items[step]);
  return true;
}

static bool show_line(Report *report, const MainLine *line) {
  Value start = line->positions.items[0];
  bool with_rewards = has_rewards(line), ok = true;
  Table *sheet = document_table(report->document);
  table_column(sheet, ALIGN_RIGHT, "move");
  table_column(sheet, ALIGN_LEFT, "player");
  table_column(sheet, ALIGN_LEFT, "decision");
  if (with_rewards) table_column(sheet, ALIGN_RIGHT, "reward");
  if (!picture_exists(start)) add_state_columns(sheet, position_model(start));
  Excerpt excerpt = report_excerpt(report, line->decisions.count + 1, MOST_STEPS);
  for (size_t step = 0; ok && step <= line->decisions.count; step++) {
    if (excerpt_shows(excerpt, step))
      ok = add_step(report, sheet, line, step, with_rewards);
    else if (step == excerpt.head)
      table_gap(sheet, excerpt.tail - excerpt.head, "moves");
  }
  return ok;
}

static void say_length(Report *report, const MainLine *line) {
  Document *document = report->document;
  if (line->end == MAIN_LINE_REPEATS)
    document_paragraph(
        document,
        "Best play never ends: move %zu brings back the position %s%s. To go round for ever is worth 0.",
        line->decisions.count,
        line->repeated ? document_format(document, "after move %zu", line->repeated) : "at the start",
        position_model(line->positions.items[0])->symmetry_count ? ", or one like it" : "");
  else if (line->end == MAIN_LINE_ENDS)
    document_paragraph(document, "Best play lasts %s.",
                       report_counted(report, line->decisions.count, "move"));
}

/* ---- The first move ---- */

static void say_best(Report *report, Value position, const Findings *findings) {
  const char *mover = player_name(minimax_mover(position));
  size_t count = collection_count(findings->best), all = findings->moves.decisions.count;
  if (count == all && all > 1) {
    document_paragraph(report->document, "%s moves first, and all %zu decisions are equally good.", mover,
                       all);
    return;
  }
  Buffer list = {0};
  size_t shown = report->options.full || count <= MOST_LISTED ? count : MOST_LISTED;
  for (size_t i = 0; i < shown; i++)
    buffer_format(&list, "%s%s",
                  !i              ? ""
                  : i + 1 < count ? ", "
                                  : " or ",
                  report_value(report, value_compound(findings->best)->items[i]));
  if (shown < count) buffer_format(&list, " or one of %zu more", count - shown);
  report->shortened |= shown < count;
  document_paragraph(report->document, "%s moves first, and %s %s.", mover,
                     all > 1 ? "should play" : "must play", document_take(report->document, &list));
}

static bool show_decision_values(Report *report, Value position, const Findings *findings) {
  const Values *decisions = &findings->moves.decisions;
  Table *sheet = document_table(report->document);
  table_column(sheet, ALIGN_LEFT, "first decision");
  table_column(sheet, ALIGN_RIGHT, "value");
  Excerpt excerpt = report_excerpt(report, decisions->count, MOST_DECISIONS);
  for (size_t i = 0; i < decisions->count; i++) {
    if (i == excerpt.head && i < excerpt.tail) table_gap(sheet, excerpt.tail - i, "decisions");
    if (!excerpt_shows(excerpt, i)) continue;
    Value worth = ask(report, BUILTIN_VALUE, position, decisions->items[i]);
    if (value_is_none(worth)) return false;
    table_row(sheet);
    table_cell(sheet, "%s", report_value(report, decisions->items[i]));
    table_cell(sheet, "%s", report_number(report, value_number(worth)));
    if (number_equal(value_number(worth), value_number(findings->value))) table_mark(sheet);
    value_release(worth);
  }
  return true;
}

/* ---- With chance: what to do in each position that best play reaches ---- */

/* Adds the positions that the decision may lead to, unless play has ended there. */
static bool add_followers(Report *report, Value position, Value decision, Pool *reached) {
  Moves moves = {0};
  bool ok = moves_find(report->machine, report->span, position, decision, &moves), ended;
  for (size_t i = 0; ok && i < moves.positions.count; i++) {
    ok = moves_ended(report->machine, report->span, moves.positions.items[i], &ended);
    if (ok && !ended) pool_add(reached, moves.positions.items[i]);
  }
  moves_free(&moves);
  return ok;
}

static bool add_advice(Report *report, Table *sheet, Value position, Pool *reached) {
  Value decision = ask(report, BUILTIN_CHOICE, position, VALUE_NONE);
  Value value = value_is_none(decision) ? VALUE_NONE : ask(report, BUILTIN_VALUE, position, VALUE_NONE);
  bool ok = !value_is_none(value) && add_followers(report, position, decision, reached);
  if (ok) {
    table_row(sheet);
    add_state_cells(report, sheet, position);
    table_cell(sheet, "%s", player_name(minimax_mover(position)));
    table_cell(sheet, "%s", report_value(report, decision));
    table_cell(sheet, "%s", report_decimal(report, value_number(value)));
  }
  value_release(decision);
  value_release(value);
  return ok;
}

static bool show_strategies(Report *report, Value position) {
  document_heading(report->document, "Best play, in the positions that it reaches");
  Table *sheet = document_table(report->document);
  add_state_columns(sheet, position_model(position));
  table_column(sheet, ALIGN_LEFT, "turn");
  table_column(sheet, ALIGN_LEFT, "decision");
  table_column(sheet, ALIGN_RIGHT, "value");
  Pool reached = {0};
  bool ok = true;
  pool_add(&reached, position);
  size_t shown = 0;
  for (; ok && shown < reached.values.count && (report->options.full || shown < MOST_POSITIONS); shown++)
    ok = add_advice(report, sheet, reached.values.items[shown], &reached);
  if (shown < reached.values.count) {
    document_note(report->document, "These are the first %zu positions.", shown);
    report->shortened = true;
  }
  pool_free(&reached);
  return ok;
}

/* ---- The report ---- */

static void add_fields(Report *report, Value position, const Findings *findings) {
  static const char *const ends[] = {
      [MAIN_LINE_ENDS] = "terminal", [MAIN_LINE_MEETS_CHANCE] = "chance", [MAIN_LINE_REPEATS] = "cycle"};
  const MainLine *line = &findings->line;
  Json *fields = report->document->fields;
  json_text(fields, "kind", "minimax");
  json_value(fields, "value", findings->value);
  json_text(fields, "method", line->method);
  json_count(fields, "states", line->states);
  json_text(fields, "turn", player_name(minimax_mover(position)));
  json_values(fields, "best", value_compound(findings->best)->items, value_compound(findings->best)->count);
  json_values(fields, "plan", line->decisions.items, line->decisions.count);
  json_text(fields, "plan_ends_in", ends[line->end]);
  if (line->end == MAIN_LINE_ENDS)
    json_count(fields, "length", line->decisions.count);
  else
    json_text(fields, "length", NULL);
}

static bool show_play(Report *report, Value position, const Findings *findings) {
  const MainLine *line = &findings->line;
  bool by_chance = line->end == MAIN_LINE_MEETS_CHANCE;
  say_best(report, position, findings);
  say_length(report, line);
  bool weighs_decisions = (by_chance || report->options.explain) && findings->moves.decisions.count > 1;
  if (weighs_decisions && !show_decision_values(report, position, findings)) return false;
  if (!(by_chance ? show_strategies(report, position) : show_line(report, line))) return false;
  return !report->options.explain || report_minimax_search(report, position);
}

static bool add_blocks(Report *report, Value position, const Findings *findings) {
  Document *document = report->document;
  const MainLine *line = &findings->line;
  const IrModel *model = position_model(position);
  document_headline(
      document,
      document_format(document, "%s, %s", line->method, report_counted(report, line->states, "state")),
      "%s: %s %s for Left", report_title(report), model->has_chance ? "expected value" : "value",
      report_number(report, value_number(findings->value)));
  if (findings->moves.tree.terminal)
    document_paragraph(document, "Play has ended already.");
  else if (!show_play(report, position, findings))
    return false;
  if (model->symmetry_count && !session_settings(report->session)->verify)
    document_note(document, "This answer rests on the game's `symmetry`; --verify checks it.");
  return true;
}

static bool find_out(Report *report, Value position, Findings *findings) {
  findings->value = ask(report, BUILTIN_VALUE, position, VALUE_NONE);
  if (value_is_none(findings->value)) return false;
  findings->best = ask(report, BUILTIN_BEST, position, VALUE_NONE);
  return !value_is_none(findings->best) &&
         moves_list(report->machine, report->span, position, &findings->moves) &&
         minimax_main_line(report->session, report->span, position, &findings->line);
}

bool report_minimax(Report *report, Value subject) {
  Findings findings = {0};
  bool ok = find_out(report, subject, &findings);
  if (ok && report->options.json)
    add_fields(report, subject, &findings);
  else if (ok)
    ok = add_blocks(report, subject, &findings);
  value_release(findings.value);
  value_release(findings.best);
  moves_free(&findings.moves);
  main_line_free(&findings.line);
  return ok;
}
