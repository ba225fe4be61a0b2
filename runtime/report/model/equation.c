/* For --explain: a model's functional equation, and what its f means. */
#include "runtime/report/equation/equation.h"
#include "runtime/report/model/model.h"

/* In ems, with a little to spare: a whole document has our margins, and a fragment may go into any article.
 */
enum { OUR_PAGE = 43, NARROWEST_PAGE = 32 };

static void write_meaning(Report *report, const IrModel *model) {
  static const char *const amounts[] = {"number of steps", "cost", "reward"};
  static const char *const totals[] = {"total ", "value of the largest ", "value of the smallest ",
                                       "product of each step's "};
  IrObjective objective = model->objective;
  const char *best = objective.maximize ? "greatest" : "least";
  if (objective.total == IR_TOTAL_AVERAGE) {
    document_paragraph(report->document,
                       "Let g be the %s average %s per step, and f what a state is worth beside the others.",
                       best, amounts[objective.amount]);
    return;
  }
  document_paragraph(
      report->document, "Let f be the %s %s%s%s%s%s from a state onwards.", best,
      model->has_adversary ? "worst-case " : "", model->has_chance ? "expected " : "",
      model->discount.expr ? "discounted " : "",
      objective.amount == IR_AMOUNT_STEPS && objective.total == IR_TOTAL_SUM ? "" : totals[objective.total],
      amounts[objective.amount]);
}

void report_equation(Report *report, Value position) {
  const IrModel *model = position_model(position);
  document_heading(report->document, "The functional equation");
  write_meaning(report, model);
  const OrmscOptions *settings = session_settings(report->session);
  bool has_own_page = settings->standalone || settings->format == ORMSC_HTML;
  Arena arena = {0};
  Equation equation = equation_write(&arena, report->machine, position, report->style, report->options.full,
                                     has_own_page ? OUR_PAGE : NARROWEST_PAGE);
  ARRAY_EACH (display, &equation.displays)
    document_formula(report->document, display == equation.displays.items ? equation.text : "", *display);
  if (model->has_chance && (model->objective.total == IR_TOTAL_MAX || model->objective.total == IR_TOTAL_MIN))
    document_note(
        report->document,
        "Under chance, the state must also hold the %s amount so far; the equation leaves that out.",
        model->objective.total == IR_TOTAL_MAX ? "largest" : "smallest");
  report->shortened |= equation.shortened;
  ARRAY_FREE(&equation.displays);
  arena_free(&arena);
}
