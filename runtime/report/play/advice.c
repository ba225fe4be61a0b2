#include "runtime/report/play/advice.h"

#include "runtime/query/matrices.h"
#include "runtime/query/play/agents.h"
#include "runtime/query/play/attempt.h"
#include "runtime/report/play/scene.h"
#include "runtime/report/play/wording.h"

/* The move's number and name. NULL on an error. */
static const char *suggestion(Report *report, const Record *record, Agent agent) {
  size_t move;
  const Scene *scene = standing_scene(&record->now, record->match);
  if (!scene || !agent_choose(record->match, &agent, &record->now, &move)) return NULL;
  return document_format(
      report->document, "%s, number %zu",
      report_move_name(report, record->match, scene->position, scene_decision(scene, move)), move + 1);
}

static void hint_at_mix(Report *report, const Record *record) {
  Match *match = record->match;
  MatrixSolution solution;
  const Scene *scene = standing_scene(&record->now, match);
  if (!scene || !matrices_solution(match->session, match->span, match->start, &solution)) return;
  Buffer mix = {0};
  for (size_t move = 0; move < scene->count; move++)
    if (number_sign(solution.strategy[scene->mover][move]))
      buffer_format(&mix, "%s%s with probability %s", mix.length ? ", " : "",
                    report_value(report, scene_decision(scene, move)),
                    report_fraction(report, solution.strategy[scene->mover][move]));
  document_paragraph(report->document, "Hint: play %s. The value of the game is %s.",
                     document_take(report->document, &mix), wording_number(report, solution.value));
  matrix_solution_free(&solution);
}

static void hint_at_move(Report *report, const Record *record, Number prospect) {
  const Match *match = record->match;
  if (match->kind == MATCH_MODEL && number_equal(prospect, match_infeasible(match))) {
    document_paragraph(report->document, "Hint: no way of playing is sure to reach the end from here.%s",
                       record->entries.count ? " Try `undo`." : "");
    return;
  }
  const char *move = suggestion(report, record, (Agent){AGENT_OPTIMAL, .name = NULL});
  if (!move) return;
  if (match->kind == MATCH_GAME && match_prefers(match, record->now.mover, NUMBER_ZERO, prospect))
    document_paragraph(report->document, "Hint: every move loses against best play. You might try %s.", move);
  else
    document_paragraph(report->document, "Hint: %s. With best play: %s.", move,
                       wording_prospect(report, match, prospect));
}

static bool hint_by_search(Report *report, const Record *record, const char *reason) {
  if (record->match->kind != MATCH_GAME && record->match->kind != MATCH_MINIMAX) {
    document_paragraph(report->document, "There is no hint: %s.", reason);
    return true;
  }
  const char *move = suggestion(report, record, agent_searcher());
  if (!move) return false;
  document_paragraph(report->document, "Hint: %s.", move);
  document_note(report->document, "That is the move of %s, and may not be best: %s.", agent_searcher().name,
                reason);
  return true;
}

bool report_hint(Report *report, const Record *record, double patience) {
  Attempt attempt = attempt_start(report->machine, patience);
  Number prospect = prospect_now(record->match, &record->now);
  if (!number_is_none(prospect) && record->match->kind == MATCH_MATRIX)
    hint_at_mix(report, record);
  else if (!number_is_none(prospect))
    hint_at_move(report, record, prospect);
  number_release(prospect);
  return attempt_finish(&attempt) && (!attempt.reason || hint_by_search(report, record, attempt.reason));
}

/* ---- Values ---- */

static bool add_move_value(Report *report, const Record *record, size_t move, Sheet **sheet) {
  Match *match = record->match;
  Judgement judgement;
  const Scene *scene =
      prospect_judge(match, &record->now, move, &judgement) ? standing_scene(&record->now, match) : NULL;
  if (scene && !*sheet) {
    *sheet = document_sheet(report->document);
    sheet_column(*sheet, ALIGN_RIGHT, "");
    sheet_column(*sheet, ALIGN_LEFT, "move");
    sheet_column(*sheet, ALIGN_LEFT,
                 match->kind == MATCH_MATRIX ? "against the optimal mix" : "with best play");
  }
  if (scene) {
    bool is_hopeless =
        match->kind == MATCH_GAME
            ? match_prefers(match, scene->mover, NUMBER_ZERO, judgement.best)
            : match->kind == MATCH_MODEL && number_equal(judgement.best, match_infeasible(match));
    sheet_row(*sheet);
    sheet_cell(*sheet, "%zu.", move + 1);
    sheet_cell(*sheet, "%s", report_move_name(report, match, scene->position, scene_decision(scene, move)));
    sheet_cell(*sheet, "%s", wording_prospect(report, match, judgement.chosen));
    if (judgement.optimal && !is_hopeless) sheet_mark(*sheet);
  }
  judgement_free(&judgement);
  return scene;
}

bool report_move_values(Report *report, const Record *record, double patience) {
  const Scene *scene = standing_scene(&record->now, record->match);
  if (!scene) return false;
  Attempt attempt = attempt_start(report->machine, patience);
  Sheet *sheet = NULL;
  size_t move = 0, count = scene->count;
  while (move < count && add_move_value(report, record, move, &sheet)) move++;
  if (!attempt_finish(&attempt)) return false;
  if (attempt.reason)
    document_paragraph(report->document, "The %svalues are not known: %s.", move ? "other " : "",
                       attempt.reason);
  return true;
}
