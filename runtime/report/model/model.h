/* What the parts of the report on a model share. Each function that gives a bool gives false on an error. */
#ifndef ORMSC_RUNTIME_REPORT_MODEL_MODEL_H
#define ORMSC_RUNTIME_REPORT_MODEL_MODEL_H

#include "runtime/model/moves.h"
#include "runtime/report/report.h"

/* ---- The answer ---- */

/* A table of the plan's steps, or a tree if positions split. For JSON it adds the fields `plan`, with the
   decisions, and unless they split `steps`, with the amount and the position after each (plan.c). */
bool report_plan(Report *report, const Solution *solution, Json *fields);
/* "steps", "cost" or "reward". */
const char *plan_amount_name(IrObjective objective);

/* For a feasible model with nature: the best first decisions, and the optimal policy (policy.c). It sets
   `*two_way` if that went into two-way tables. */
bool report_policy(Report *report, const Solution *solution, Json *fields, bool *two_way);
/* Also false, with no error and nothing added, if the tree would be large or endless (policy_tree.c). */
bool policy_tree(Report *report, const Solution *solution);

/* ---- Estimates (estimate.c) ---- */

/* "0.001", "1e-6". */
const char *report_error(Document *document, double error);
/* "0.7 ± 1e-6". It also adds the fields `within`, `lower` and `upper`. */
const char *report_estimate(Report *report, Number estimate, double error, Json *fields);
/* What the ± means for the policy, and for the work, how it was proven. */
void report_estimate_note(Report *report, const Solution *solution);
void report_estimate_work(Report *report, const Solution *solution);

/* ---- The working ---- */

void report_equation(Report *report, Value position);
/* The tables of a dynamic program (stages.c). `two_way`: the answer has shown the two-way tables already. */
bool report_stages(Report *report, const Solution *solution, bool two_way);
/* Only those, if the states make any. */
bool report_two_way(Report *report, const Solution *solution);

/* These show a method at work, where it is the one that was used or asked for. They then set `*shown`, unless
   the table of the solution should follow. */
bool report_labels(Report *report, const Solution *solution, bool *shown); /* Dijkstra and A* (labels.c) */
bool report_rounds(Report *report, const Solution *solution, bool *shown); /* the iterations (rounds.c) */

/* The method that the settings name. */
Method report_asked_method(const Report *report);

#endif
