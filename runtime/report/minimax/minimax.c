/* What `solve` says about a minimax game. */
#include "runtime/report/model/model.h"

#include "runtime/engine/position_graph.h"
#include "runtime/engine/replay.h"
#include "runtime/report/picture.h"
#include "runtime/report/words.h"

enum { MOST_STEPS = 30, MOST_DECISIONS = 20, MOST_LISTED = 8, MOST_POSITIONS = 20 };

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

static const char *name_move(Report *report, Value position, Value decision) {
  return report_move(report, (NamedMove){position, decision, minimax_mover(position)});
}

/* ---- The main line ---- */

static bool add_step(Report *report, Table *table, const ReplaySteps *steps, size_t index, bool with_rewards,
                     bool speaks) {
  const ReplayStep *step = &steps->items[index];
  table_row(table);
  table_cell(table, "%zu", index);
  table_cell(table, "%s", index ? player_name(minimax_mover(step[-1].position)) : "");
  table_cell(table, "%s", index ? report_move(report, step_move(step)) : "");
  if (speaks) table_cell(table, "%s", index ? report_said(report, step_move(step)) : "");
  if (with_rewards) table_cell(table, "%s", index ? report_fraction(report, step->amount) : "");
  Picture *picture;
  if (!report_picture(report, step->position, &picture)) return false;
  if (picture_exists(steps->items[0].position))
    table_picture(table, picture);
  else
    add_state_cells(report, table, step->position);
  return true;
}

static bool show_line(Report *report, const Solution *solution) {
  Value start = solution->subject;
  Replay replay = replay_start(report->machine, report->span, start);
  ReplaySteps steps = {0};
  bool ok = replay_steps(&replay, &solution->result.plan, collection_count(solution->plan), 0, 0, &steps);
  bool with_rewards = false;
  for (size_t i = 1; i < steps.count; i++) with_rewards |= number_sign(steps.items[i].amount) != 0;
  Table *table = document_table(report->document);
  table_column(table, ALIGN_RIGHT, "move");
  table_column(table, ALIGN_LEFT, "player");
  table_column(table, ALIGN_LEFT, "decision");
  bool speaks = report_steps_speak(report, &steps);
  if (speaks) table_column(table, ALIGN_LEFT, "what happens");
  if (with_rewards) table_column(table, ALIGN_RIGHT, "reward");
  if (!picture_exists(start)) add_state_columns(table, position_model(start));
  Excerpt excerpt = report_excerpt(report, steps.count, MOST_STEPS);
  for (size_t i = 0; ok && i < steps.count; i++)
    if (excerpt_row(excerpt, table, i, "moves"))
      ok = add_step(report, table, &steps, i, with_rewards, speaks);
  if (ok) report_tell(report, report_ending(report, replay.position));
  replay_steps_free(&steps);
  replay_free(&replay);
  return ok;
}

static void say_length(Report *report, const Solution *solution) {
  Document *document = report->document;
  const Plan *line = &solution->result.plan;
  size_t length = collection_count(solution->plan);
  if (line->end == PLAN_REPEATS)
    document_paragraph(
        document,
        "Best play never ends: move %zu brings back the position %s%s. To go round for ever is worth 0.",
        length, line->repeated ? document_format(document, "after move %zu", line->repeated) : "at the start",
        solution->result.rests_on ? ", or one like it" : "");
  else if (line->end == PLAN_ENDS)
    document_paragraph(document, "Best play lasts %s.", report_counted(report, length, "move"));
}

/* ---- The first move ---- */

static void say_best(Report *report, const Solution *solution, const Values *decisions) {
  const char *mover = player_name(minimax_mover(solution->subject));
  const Ordinals *best = &solution->result.best;
  size_t count = best->count, all = decisions->count;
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
                  name_move(report, solution->subject, decisions->items[best->items[i]]));
  if (shown < count) buffer_format(&list, " or one of %zu more", count - shown);
  report->shortened |= shown < count;
  document_paragraph(report->document, "%s moves first, and %s %s.", mover,
                     all > 1 ? "should play" : "must play", document_take(report->document, &list));
}

static bool show_decision_values(Report *report, const Solution *solution, const Values *decisions) {
  Table *table = document_table(report->document);
  table_column(table, ALIGN_LEFT, "first decision");
  table_column(table, ALIGN_RIGHT, "value");
  Excerpt excerpt = report_excerpt(report, decisions->count, MOST_DECISIONS);
  bool ok = true;
  for (uint32_t move = 0; ok && move < decisions->count; move++) {
    if (!excerpt_row(excerpt, table, move, "decisions")) continue;
    Result result;
    ok = solution_look_up(solution, solution->subject, (Request){.wants = WANT_MOVE_VALUE, .move = move},
                          &result);
    table_text_row(table, name_move(report, solution->subject, decisions->items[move]),
                   report_number(report, result.lower), NULL);
    table_answer(table);
    if (solution->result.error > 0 ? move == solution->result.choice
                                   : number_equal(result.lower, solution->result.lower))
      table_mark(table);
    result_free(&result);
  }
  return ok;
}

/* ---- With chance: what to do in each position that best play reaches ---- */

/* Adds the positions that the move may lead to, unless play has ended there. */
static bool add_followers(Report *report, const Moves *moves, size_t move, Pool *reached) {
  LEAVES_EACH (leaf, moves_outcome(moves, move)) {
    bool ended;
    if (!moves_ended(report->machine, report->span, moves_position(moves, leaf), &ended)) return false;
    if (!ended) pool_add(reached, moves_position(moves, leaf));
  }
  return true;
}

static bool add_advice(Report *report, const Solution *solution, Table *table, Value position,
                       Pool *reached) {
  Result result;
  Moves moves = {0};
  bool ok = solution_look_up(solution, position, (Request){.wants = WANT_CHOICE}, &result) &&
            moves_list(report->machine, report->span, position, &moves) &&
            add_followers(report, &moves, result.choice, reached);
  if (ok) {
    table_row(table);
    add_state_cells(report, table, position);
    table_cell(table, "%s", player_name(minimax_mover(position)));
    table_cell(table, "%s", name_move(report, position, moves.decisions.items[result.choice]));
    table_cell(table, "%s", report_decimal(report, result.lower));
  }
  result_free(&result);
  moves_free(&moves);
  return ok;
}

static bool show_strategies(Report *report, const Solution *solution) {
  Value position = solution->subject;
  document_heading(report->document, "%s play, in the positions that it reaches",
                   solution->result.error > 0 ? "Nearly best" : "Best");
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
    ok = add_advice(report, solution, sheet, reached.values.items[shown], &reached);
  if (shown < reached.values.count) {
    document_note(report->document, "These are the first %zu positions.", shown);
    report->shortened = true;
  }
  pool_free(&reached);
  return ok;
}

/* ---- The report ---- */

static void add_fields(Json *fields, const Solution *solution, const Values *decisions) {
  static const char *const ends[] = {
      [PLAN_ENDS] = "terminal", [PLAN_MEETS_CHANCE] = "chance", [PLAN_REPEATS] = "cycle"};
  const Result *result = &solution->result;
  json_text(fields, "method", method_title(result->method));
  json_count(fields, "states", result->state_count);
  json_text(fields, "turn", player_name(minimax_mover(solution->subject)));
  if (result->error > 0) {
    if (decisions->count) json_value(fields, "decision", decisions->items[result->choice]);
    return;
  }
  const Compound *line = value_compound(solution->plan);
  Json *best = json_array(fields, "best");
  ARRAY_EACH (move, &result->best) json_value(best, NULL, decisions->items[*move]);
  json_values(fields, "plan", line->items, line->count);
  json_text(fields, "plan_ends_in", ends[result->plan.end]);
  if (result->plan.end == PLAN_ENDS)
    json_count(fields, "length", line->count);
  else
    json_text(fields, "length", NULL);
}

static bool show_play(Report *report, const Solution *solution, const Values *decisions) {
  bool is_estimate = solution->result.error > 0;
  bool by_chance = is_estimate || solution->result.plan.end == PLAN_MEETS_CHANCE;
  bool shows_answers = !report->document->is_worksheet;
  if (shows_answers && !is_estimate) {
    say_best(report, solution, decisions);
    say_length(report, solution);
  } else {
    document_paragraph(report->document, "%s moves first, and should play %s.",
                       player_name(minimax_mover(solution->subject)),
                       shows_answers
                           ? name_move(report, solution->subject, decisions->items[solution->result.choice])
                           : DOCUMENT_BLANK);
  }
  bool weighs_decisions = (by_chance || report->options.explain) && decisions->count > 1;
  if (weighs_decisions && !show_decision_values(report, solution, decisions)) return false;
  if (shows_answers && !(by_chance ? show_strategies : show_line)(report, solution)) return false;
  if (!is_estimate) return !report->options.explain || report_minimax_search(report, solution->subject);
  report_estimate_note(report, solution);
  if (report->options.explain) report_estimate_work(report, solution);
  return true;
}

static bool add_blocks(Report *report, const Solution *solution, const Values *decisions, const char *value) {
  Document *document = report->document;
  const Result *result = &solution->result;
  document_headline(document, report_method(report, result), "%s: %s %s for Left", report_title(report),
                    position_model(solution->subject)->has_chance ? "expected value" : "value", value);
  if (!decisions->count)
    document_paragraph(document, "Play has ended already.");
  else if (!show_play(report, solution, decisions))
    return false;
  /* Cards, and one move each, are most often meant to be secret. A handout needs no such advice. */
  if (!report->options.explain && decisions->count &&
      (position_model(solution->subject)->has_chance || collection_count(solution->plan) == 2))
    document_note(document, "Both players see every move and draw. To hide one, add a `sees` line.");
  if (result->rests_on && solution->verified == VERIFIED_NOTHING)
    document_note(document, "This answer rests on the game's `symmetry`; %s checks it.",
                  machine_word(report->machine, ORMSC_WORD_VERIFY));
  return true;
}

bool report_minimax(Report *report, const Solution *solution) {
  Moves moves = {0};
  bool ok = moves_list(report->machine, report->span, solution->subject, &moves);
  json_text(report->document->fields, "kind", "minimax");
  const Result *result = &solution->result;
  report->style.decimals |= result->error > 0;
  json_number(report->document->fields, "value", result->lower);
  const char *value = result->error > 0
                          ? report_estimate(report, result->lower, result->error, report->document->fields)
                          : report_number(report, result->lower);
  if (ok && report->options.json) add_fields(report->document->fields, solution, &moves.decisions);
  ok = ok && (report->options.json || add_blocks(report, solution, &moves.decisions, value));
  moves_free(&moves);
  return ok;
}
