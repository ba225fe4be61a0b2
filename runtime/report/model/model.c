/* What `solve` says about a model's position, or a sum of them. */
#include "runtime/report/model/model.h"

#include "lang/passes/story.h"
#include "runtime/model/model_space.h"
#include "runtime/report/chain/chain.h"

/* "6 steps", "largest cost 4", "expected discounted cost 11", "worst-case number of steps 3". */
static const char *describe_value(Report *report, const Solution *solution, Json *fields) {
  static const char *const amounts[] = {"number of steps", "cost", "reward"};
  static const char *const before[] = {"", "largest ", "smallest ", "product of ", "average "};
  static const char *const after[] = {"", "", "", "s", " per step"};
  IrObjective objective = position_model(solution->subject)->objective;
  Number value = solution->result.lower;
  if (!solution->result.feasible) return "infeasible";
  if (!solution->has_nature && objective.amount == IR_AMOUNT_STEPS && number_is_small(value))
    return report_counted(report, (uint64_t)number_small(value), "step");
  return document_format(
      report->document, "%s%s%s%s%s%s %s", solution->has_adversary ? "worst-case " : "",
      solution->has_chance && objective.total != IR_TOTAL_AVERAGE ? "expected " : "",
      number_less(position_instance(solution->subject)->discount, NUMBER_ONE) ? "discounted " : "",
      before[objective.total], amounts[objective.amount], after[objective.total],
      solution->result.error > 0 ? report_estimate(report, value, solution->result.error, fields)
                                 : report_number(report, value));
}

static void write_value_fields(const Result *result, Json *fields) {
  json_number(fields, "value", result->lower);
  json_bool(fields, "feasible", result->feasible);
  json_text(fields, "method", method_title(result->method));
  json_count(fields, "states", result->state_count);
}

static void write_assumptions(Report *report, const Solution *solution, Json *fields) {
  Json *assumed = json_array(fields, "rests_on");
  unsigned rests_on = solution->result.rests_on;
  if (solution->verified == VERIFIED_NOTHING && symmetry_is_for_show(position_model(solution->subject)))
    rests_on &= ~(unsigned)RESTS_ON_SYMMETRY;
  if (!rests_on) return;
  const char *lines = aids_phrase(report->machine, rests_on, "and");
  if (solution->verified == VERIFIED_EVERYWHERE) {
    document_note(report->document, "Verified: the model's %s held in every state that can be reached.",
                  lines);
  } else if (solution->verified == VERIFIED_ANSWER) {
    document_note(report->document,
                  "Verified: the answer is the same without the model's %s. Only the states of an optimal "
                  "plan could be checked one by one.",
                  lines);
  } else {
    document_note(report->document, "This rests on the model's %s, which %s %s.", lines,
                  machine_word(report->machine, ORMSC_WORD_VERIFY),
                  solution->verified == VERIFIED_NEARBY ? "could not check in full" : "checks");
    if (rests_on & RESTS_ON_BOUND) json_text(assumed, NULL, "bound");
    if (rests_on & RESTS_ON_PREFERENCE) json_text(assumed, NULL, "prefer");
    if (rests_on & RESTS_ON_SYMMETRY) json_text(assumed, NULL, "symmetry");
  }
}

static const char *describe_infeasible(Document *document, Infeasibility why) {
  return why.example ? document_format(document, "%s. %s", why.reason, why.example) : why.reason;
}

static bool write_infeasible(Report *report, const char *title, const Solution *solution, Json *fields) {
  Document *document = report->document;
  Infeasibility why = solution->why;
  Picture *picture = NULL;
  const char *reason = describe_infeasible(document, why);
  if (!solution->has_nature && !report_picture(report, solution->subject, &picture)) return false;
  document_show(document, picture);
  size_t first_answer = document->blocks.count;
  document_paragraph(document, "%s%s", solution->has_nature ? "It has no solution: " : "", reason);
  if (why.advice) document_paragraph(document, "%s", why.advice);
  document_answers_from(document, first_answer);
  json_text(fields, "reason", reason);
  machine_warn(report->machine, report->span, "%s is infeasible: %s", title,
               solution->has_nature ? why.reason : "no plan reaches the end");
  return true;
}

/* The plan, the policy or why there is none. A Markov chain has no decisions to show, but may have a tree. */
static bool write_answer(Report *report, const char *title, const Solution *solution, bool is_chain,
                         Json *fields, bool *two_way) {
  if (is_chain && solution->result.feasible && !report->options.json &&
      report_has_one_decision(position_model(solution->subject))) {
    Picture *picture;
    if (!report_picture(report, solution->subject, &picture)) return false;
    document_show(report->document, picture);
    return policy_tree(report, solution) || !report->machine->error;
  }
  bool has_plan = !value_is_none(solution->plan),
       has_policy = solution->has_nature && (!has_plan || report->options.json);
  return !solution->result.feasible ? write_infeasible(report, title, solution, fields)
                                    : (!has_policy || report_policy(report, solution, fields, two_way)) &&
                                          (!has_plan || report_plan(report, solution, fields));
}

static bool write_position(Report *report, const char *title, const Solution *solution, Json *fields,
                           bool *two_way) {
  bool is_estimate = solution->result.error > 0;
  report->style.decimals |= is_estimate;
  Chain chain = {.gave_up = true}; /* its results are exact, and as slow as the exact value */
  bool ok = is_estimate || report_find_chain(report, solution, &chain), is_chain = ok && !chain.gave_up;
  write_value_fields(&solution->result, fields);
  if (is_chain && report_is_bare_chain(solution, &chain)) {
    json_text(fields, "reason", describe_infeasible(report->document, solution->why));
    document_headline(report->document, report_counted(report, chain.positions.count, "state"),
                      "%s, a Markov chain that never ends", title);
  } else {
    document_headline(report->document, report_method(report, &solution->result), "%s: %s", title,
                      describe_value(report, solution, fields));
    ok = ok && write_answer(report, title, solution, is_chain, fields, two_way);
  }
  ok = ok && (!is_chain || report_chain(report, solution, &chain, fields));
  if (chain.is_too_large)
    document_note(report->document,
                  "Up to %s are shown as a Markov chain; `stationary` and `absorption` take any number.",
                  report_counted(report, CHAIN_MOST_STATES, "state"));
  chain_free(&chain);
  if (is_estimate) report_estimate_note(report, solution);
  write_assumptions(report, solution, fields);
  return ok;
}

Method report_asked_method(const Report *report) {
  const OrmscOptions *settings = session_settings(report->session);
  return settings->method ? method_named(settings->method) : METHOD_AUTOMATIC;
}

/* A Markov chain with cycles has shown its equations, and has no policy to improve. */
static bool write_work(Report *report, const Solution *solution, bool with_equation, bool two_way) {
  if (solution->result.error > 0) {
    if (with_equation) report_equation(report, solution->subject);
    report_estimate_work(report, solution);
    return true;
  }
  Chain chain;
  bool ok = report_find_chain(report, solution, &chain);
  bool has_no_value = ok && !chain.gave_up && report_is_bare_chain(solution, &chain);
  bool is_shown = !chain.gave_up && solution->result.method != METHOD_BACKWARD_INDUCTION &&
                  chain.positions.count <= CHAIN_MOST_COLUMNS && !report_asked_method(report) &&
                  !session_settings(report->session)->start_policy;
  chain_free(&chain);
  if (!ok || has_no_value) return ok;
  if (with_equation) report_equation(report, solution->subject);
  if (is_shown) return true;
  if (!report_labels(report, solution, &is_shown) || !report_rounds(report, solution, &is_shown))
    return false;
  if (!is_shown || report->options.full) return report_stages(report, solution, two_way);
  return solution->has_nature || report_two_way(report, solution);
}

static bool shows_work(const Report *report) {
  return report->options.explain && !report->options.json;
}

/* A Solution keeps its solver's tables, so the parts have theirs one at a time. */
static bool write_sum(Report *report, Value sum, const Value *parts, size_t count) {
  double error;
  Value total = estimates_value_of_sum(report->session, report->span, sum, &error);
  if (value_is_none(total)) return false;
  document_headline(report->document, NULL, "%s: %s, the sum of its parts' values", report_title(report),
                    error > 0 ? report_estimate(report, value_number(total), error, report->document->fields)
                              : report_number(report, value_number(total)));
  json_value(report->document->fields, "value", total);
  value_release(total);
  Json *array = json_array(report->document->fields, "parts");
  Solution solution;
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    ok = solution_find(report->session, report->span, parts[i], &solution) &&
         write_position(report, report_value(report, parts[i]), &solution, json_object(array, NULL),
                        &(bool){false});
    solution_free(&solution);
  }
  for (size_t i = 0; ok && shows_work(report) && i < count; i++) {
    document_heading(report->document, "Part %zu: %s", i + 1, report_value(report, parts[i]));
    ok = solution_find(report->session, report->span, parts[i], &solution) &&
         write_work(report, &solution, !i || position_model(parts[i]) != position_model(parts[i - 1]), false);
    solution_free(&solution);
  }
  return ok;
}

bool report_model(Report *report, Value subject) {
  json_text(report->document->fields, "kind", "model");
  size_t count;
  const Value *parts = sum_parts(&subject, &count);
  if (count != 1) return write_sum(report, subject, parts, count);
  Solution solution;
  bool two_way = false;
  bool ok = solution_find(report->session, report->span, parts[0], &solution) &&
            write_position(report, report_title(report), &solution, report->document->fields, &two_way) &&
            (!shows_work(report) || write_work(report, &solution, true, two_way));
  solution_free(&solution);
  return ok;
}
