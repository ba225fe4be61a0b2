#include "runtime/tools/play/play.h"

static bool is_hopeless(const Match *match, Player mover, Number optimum) {
  return match->rules.is_combinatorial ? match_prefers(match, mover, NUMBER_ZERO, optimum)
                                       : rules_is_infeasible(&match->rules, optimum);
}

/* The move's number and name. NULL on an error. */
static const char *suggestion(Report *report, const MatchHistory *history, Agent agent) {
  size_t move;
  const LegalMoves *legal = match_state_moves(&history->now, history->match);
  if (!legal || !agent_choose(history->match, &agent, &history->now, &move)) return NULL;
  return document_format(report->document, "%s, number %zu", legal_move_name(report, history, legal, move),
                         move + 1);
}

static void hint_at_mix(Report *report, const MatchHistory *history) {
  Match *match = history->match;
  MatrixSolution solution;
  const LegalMoves *legal = match_state_moves(&history->now, match);
  if (!legal || !matrices_solution(match->session, match->span, match->start, &solution)) return;
  Buffer mix = {0};
  for (size_t move = 0; move < legal->count; move++)
    if (number_sign(solution.strategy[legal->mover][move]))
      buffer_format(&mix, "%s%s with probability %s", mix.length ? ", " : "",
                    report_value(report, legal_decision(legal, move)),
                    report_fraction(report, solution.strategy[legal->mover][move]));
  document_paragraph(report->document, "Hint: play %s. The value of the game is %s.",
                     document_take(report->document, &mix), report_number(report, solution.value));
  matrix_solution_free(&solution);
}

static void hint_at_move(Report *report, const MatchHistory *history, Number optimum) {
  const Match *match = history->match;
  if (optimum_is_infeasible(match, history->now.position, optimum)) {
    document_paragraph(report->document, "Hint: no way of playing is sure to reach the end from here.%s",
                       history->entries.count ? " Try `undo`." : "");
    return;
  }
  const char *move = suggestion(report, history, (Agent){AGENT_OPTIMAL, .name = NULL});
  if (!move) return;
  if (match->rules.is_combinatorial && is_hopeless(match, history->now.mover, optimum))
    document_paragraph(report->document, "Hint: every move loses against best play. You might try %s.", move);
  else
    document_paragraph(report->document, "Hint: %s. With best play: %s.", move,
                       wording_optimum(report, match, optimum));
}

static bool hint_by_search(Report *report, const MatchHistory *history, const char *reason) {
  if (!match_can_search(history->match)) {
    document_paragraph(report->document, "There is no hint: %s.", reason);
    return true;
  }
  const char *move = suggestion(report, history, USUAL_SEARCHER);
  if (!move) return false;
  document_paragraph(report->document, "Hint: %s.", move);
  document_note(report->document, "That is the move of %s, and may not be best: %s.", USUAL_SEARCHER.name,
                reason);
  return true;
}

bool show_hint(Report *report, const MatchHistory *history, double patience) {
  if (match_has_pairs(history->match)) {
    pairs_advise(report, history, false);
    return true;
  }
  TimeBox box = time_box_start(report->machine, patience);
  Number optimum = history->match->hidden ? NUMBER_NONE : optimum_now(history->match, &history->now);
  if (history->match->hidden)
    hint_at_situation(report, history);
  else if (!number_is_none(optimum) && history->match->rules.kind == PLAY_MATRIX)
    hint_at_mix(report, history);
  else if (!number_is_none(optimum))
    hint_at_move(report, history, optimum);
  number_release(optimum);
  return time_box_finish(&box) && (!box.reason || hint_by_search(report, history, box.reason));
}

/* ---- Values ---- */

/* Under `average` the moves of a state mostly share one value, and differ by this: the step's amount less the
   average, and the bias of where it leads. NUMBER_NONE if that is not known, as after an adversary's draw. */
static Number bias_of_outcome(const Match *match, const Outcome *outcome, Number average) {
  Number bias = NUMBER_ZERO;
  if (outcome->kind == OUTCOME_CERTAIN) {
    bias_of_position(match->session, match->span, match_successor(match, outcome), &bias);
    if (number_is_none(bias)) return bias;
    number_replace(&bias, number_add(bias, outcome->amount));
    number_replace(&bias, number_subtract(bias, average));
    return bias;
  }
  EACH_BRANCH (branch, outcome) {
    Number own = outcome->kind == OUTCOME_CHANCE ? bias_of_outcome(match, branch, average) : NUMBER_NONE;
    if (number_is_none(own)) {
      number_release(bias);
      return own;
    }
    number_add_product(&bias, branch->probability, own);
    number_release(own);
  }
  return bias;
}

static void add_bias(Report *report, const Match *match, const Outcome *outcome, MoveJudgement judgement,
                     Table *table) {
  bool keeps_average = number_equal(judgement.best, judgement.chosen) && !number_is_infinite(judgement.best);
  Number bias = keeps_average ? bias_of_outcome(match, outcome, judgement.best) : NUMBER_NONE;
  table_cell(table, "%s", number_is_none(bias) ? "" : report_number(report, bias));
  number_release(bias);
}

static void add_move_value(Report *report, const MatchHistory *history, const LegalMoves *legal, size_t move,
                           MoveJudgement judgement, Table **table) {
  const Match *match = history->match;
  if (!*table) {
    *table = document_table(report->document);
    table_column(*table, ALIGN_RIGHT, "");
    table_column(*table, ALIGN_LEFT, "move");
    table_column(*table, ALIGN_LEFT,
                 match->rules.kind == PLAY_MATRIX ? "against the optimal mix"
                 : match->hidden                  ? "on average, against the optimal strategy"
                                                  : "with best play");
    if (match_is_average(match)) table_column(*table, ALIGN_LEFT, "bias");
  }
  table_text_row(*table, document_format(report->document, "%zu.", move + 1),
                 legal_move_name(report, history, legal, move),
                 wording_optimum(report, match, judgement.chosen), NULL);
  if (match_is_average(match)) add_bias(report, match, legal_outcome(legal, move), judgement, *table);
  if (judgement.optimal && !is_hopeless(match, legal->mover, judgement.best)) table_mark(*table);
}

bool show_move_values(Report *report, const MatchHistory *history, double patience) {
  if (match_has_pairs(history->match)) {
    pairs_advise(report, history, true);
    return true;
  }
  const LegalMoves *legal = match_state_moves(&history->now, history->match);
  if (!legal) return false;
  TimeBox box = time_box_start(report->machine, patience);
  Table *table = NULL;
  bool judged = true;
  for (size_t move = 0; judged && move < legal->count; move++) {
    MoveJudgement judgement;
    judged = judge_move(history->match, &history->now, move, &judgement);
    if (judged && number_is_none(judgement.chosen)) {
      document_paragraph(report->document,
                         "The moves have no values here: an optimal opponent never lets play come to this.");
      break;
    }
    if (judged) add_move_value(report, history, legal, move, judgement, &table);
    judgement_free(&judgement);
  }
  if (!time_box_finish(&box)) return false;
  if (table && match_is_average(history->match))
    document_note(report->document,
                  "A move's bias is the total %s that it leads to, in excess of the average.",
                  rules_amount_name(&history->match->rules));
  if (box.reason)
    document_paragraph(report->document, "The %svalues are not known: %s.", table ? "other " : "",
                       box.reason);
  return true;
}
