/* A model's own words (model/words.h) as reports and tools write them. The texts live as long as the report's
   document. Where a line fails, each gives what it would without that line, and leaves the error in the
   machine: whoever finishes the document must look there. */
#ifndef ORMSC_RUNTIME_REPORT_WORDS_H
#define ORMSC_RUNTIME_REPORT_WORDS_H

#include <string.h>

#include "runtime/engine/position_graph.h"
#include "runtime/engine/replay.h"
#include "runtime/model/words.h"
#include "runtime/report/report.h"

/* The label, or else "pour(from = 1, to = 2)". In a sum, " in part 2" follows. */
const char *report_move(Report *report, NamedMove move);
/* NULL unless the model gives one. */
const char *report_label(Report *report, NamedMove move);

static inline bool report_same_label(const char *a, const char *b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

/* These join the sentences, and give "" if there are none. The last has no full stop of its own. */
const char *report_sentences(Report *report, const Values *texts);
/* What is said of a move that is certain. */
const char *report_said(Report *report, NamedMove move);
const char *report_ending(Report *report, Value position);
const char *report_goal(Report *report, Value position);
/* For each node of the move's tree of outcomes, what is said once it is reached and before the next draw. If
   the move says nothing, and `or_draws`, it is what was drawn there: "die = 4". */
const char *const *report_said_at_nodes(Report *report, NamedMove move, const Outcome *root, bool or_draws);

/* A step of a model's or a minimax game's plan, other than its start. */
static inline NamedMove step_move(const ReplayStep *step) {
  return (NamedMove){step->before, step->decision, PLAYER_LEFT};
}

/* Whether a table of the steps needs a column for what is said. */
bool report_steps_speak(Report *report, const ReplaySteps *steps);
/* The least and the most that a move itself can cost or pay, borrowed. False if that is not worth a mention.
 */
bool report_own_amounts(const PlayRules *rules, const Outcome *root, Number *least, Number *most);

/* Adds the sentences as a paragraph, unless there are none. */
void report_tell(Report *report, const char *sentences);

#endif
