/* For --explain: a model's functional equation, in the words of its own source. */
#include "runtime/report/model/model.h"

#include <ctype.h>

/* The equation is written as plain text and as LaTeX at once. Pieces of the source stay as they are
   in both. */
typedef struct Formula {
  const IrModel *model;
  Buffer text, latex;
} Formula;

static void put(Formula *formula, const char *text, const char *latex) {
  buffer_add(&formula->text, text);
  buffer_add(&formula->latex, latex ? latex : text);
}

static void put_words(Formula *formula, const char *words) {
  put(formula, words, "\\text{");
  latex_escape(&formula->latex, words);
  buffer_add(&formula->latex, "}");
}

static void put_code(Formula *formula, const char *code) {
  put(formula, code, "\\texttt{");
  latex_escape(&formula->latex, code);
  buffer_add(&formula->latex, "}");
}

/* On one line, and without comments. */
static void put_source(Formula *formula, Span span) {
  Buffer line = {0};
  bool in_text = false, in_comment = false;
  for (size_t at = span.start; span.source && at < span.end; at++) {
    const char *byte = &span.source->text[at];
    in_comment = in_comment ? *byte != '\n' : *byte == '#' && !in_text;
    if (in_comment) continue;
    in_text ^= *byte == '"';
    size_t length = in_text && *byte == '\\' ? 2 : 1;
    if (in_text || !isspace((unsigned char)*byte))
      buffer_add_bytes(&line, byte, length);
    else if (line.length && line.bytes[line.length - 1] != ' ')
      buffer_add_char(&line, ' ');
    at += length - 1;
  }
  put_code(formula, buffer_string(&line));
  buffer_free(&line);
}

/* A line without the keyword that it starts with. */
static Span after_keyword(Span line) {
  while (line.start < line.end && isalpha((unsigned char)line.source->text[line.start])) line.start++;
  return line;
}

static void new_line(Formula *formula, size_t indent) {
  put(formula, "\n", " \\\\ &");
  for (size_t i = 0; i < indent; i++) put(formula, "    ", "\\qquad");
  put(formula, "", " ");
}

static void put_best(Formula *formula, bool greatest) {
  put(formula, greatest ? "max" : "min", greatest ? "\\max" : "\\min");
}

/* ---- f of the present and the next state ---- */

/* Whether a `next` line is written into f(...), and so needs no line of its own. */
static bool is_substituted(const IrStep *step) {
  for (uint32_t i = 0; i < step->assignment_count; i++)
    if (step->clauses.count || step->assignments[i].index_count) return false;
  return true;
}

static void put_next_value(Formula *formula, const IrDecision *decision, uint32_t state) {
  for (uint32_t s = 0; decision && s < decision->step_count; s++) {
    const IrStep *step = &decision->steps[s];
    for (uint32_t i = 0; i < step->assignment_count; i++) {
      if (step->assignments[i].state != state) continue;
      if (is_substituted(step)) {
        put_source(formula, step->assignments[i].value->span);
      } else {
        put_code(formula, formula->model->states[state]->name);
        put(formula, "'", NULL);
      }
      return;
    }
  }
  put_code(formula, formula->model->states[state]->name);
}

/* `decision` is NULL for the present state. */
static void put_f(Formula *formula, const IrDecision *decision) {
  put(formula, "f(", NULL);
  for (uint32_t state = 0; state < formula->model->state_count; state++) {
    if (state) put(formula, ", ", NULL);
    put_next_value(formula, decision, state);
  }
  put(formula, ")", NULL);
}

static void put_parts(Formula *formula, const IrExpr *sum) {
  if (sum->op == IR_ADD) {
    put_parts(formula, sum->operands[0]);
    put(formula, " + ", NULL);
    put_parts(formula, sum->operands[1]);
    return;
  }
  put(formula, "f(", NULL);
  put_source(formula, sum->span);
  put(formula, ")", NULL);
}

static const IrStep *find_step(const IrDecision *decision, IrStepKind kind) {
  for (uint32_t i = 0; i < decision->step_count; i++)
    if (decision->steps[i].kind == kind) return &decision->steps[i];
  return NULL;
}

static void put_rest(Formula *formula, const IrDecision *decision) {
  const IrStep *become = find_step(decision, IR_STEP_BECOME);
  if (formula->model->discount.expr) {
    put_source(formula, formula->model->discount.expr->span);
    put(formula, " * ", " \\cdot ");
  }
  bool needs_brackets = become && become->expr->op == IR_ADD && formula->model->discount.expr;
  if (needs_brackets) put(formula, "(", NULL);
  if (become)
    put_parts(formula, become->expr);
  else
    put_f(formula, decision);
  if (needs_brackets) put(formula, ")", NULL);
}

/* ---- Amounts ---- */

static bool is_amount(const IrStep *step) {
  return step->kind == IR_STEP_COST || step->kind == IR_STEP_REWARD;
}

static size_t count_amounts(const IrStep *steps, uint32_t count) {
  size_t amounts = 0;
  for (uint32_t i = 0; i < count; i++) amounts += is_amount(&steps[i]);
  return amounts;
}

static void put_amounts(Formula *formula, const IrStep *steps, uint32_t count) {
  IrObjective objective = formula->model->objective;
  bool first = true;
  for (const IrStep *step = steps; step < steps + count; step++) {
    if (!is_amount(step)) continue;
    bool subtracted = (step->kind == IR_STEP_COST) != (objective.amount == IR_AMOUNT_COST);
    IrOp op = step->expr->op;
    bool is_sum = op == IR_ADD || op == IR_SUBTRACT || op == IR_NEGATE;
    bool bracketed =
        step->clauses.count || op == IR_IF || (is_sum && (subtracted || objective.total == IR_TOTAL_PRODUCT));
    put(formula, subtracted ? first ? "-" : " - " : first ? "" : " + ", NULL);
    if (step->clauses.count && step->clauses.items[0].kind == IR_CLAUSE_FOR) put_words(formula, "sum");
    if (bracketed) put(formula, "(", NULL);
    put_source(formula, after_keyword(step->span));
    if (bracketed) put(formula, ")", NULL);
    first = false;
  }
}

static void put_no_amount(Formula *formula) {
  switch (formula->model->objective.total) {
  case IR_TOTAL_MAX: put(formula, "-inf", "-\\infty"); break;
  case IR_TOTAL_MIN: put(formula, "inf", "\\infty"); break;
  case IR_TOTAL_PRODUCT: put(formula, "1", NULL); break;
  default: put(formula, "0", NULL);
  }
}

/* The step's amount, combined with f of what follows. */
static void put_total(Formula *formula, const IrDecision *decision) {
  IrObjective objective = formula->model->objective;
  size_t amounts =
      objective.amount == IR_AMOUNT_STEPS ? 1 : count_amounts(decision->steps, decision->step_count);
  bool goes_on = !find_step(decision, IR_STEP_FINISH), joins = amounts && goes_on;
  bool is_extreme = objective.total == IR_TOTAL_MAX || objective.total == IR_TOTAL_MIN;
  bool is_product = objective.total == IR_TOTAL_PRODUCT;
  if (joins && is_extreme) put_best(formula, objective.total == IR_TOTAL_MAX);
  if (joins && (is_extreme || (is_product && amounts > 1))) put(formula, "(", NULL);
  if (objective.amount == IR_AMOUNT_STEPS) put(formula, "1", NULL);
  put_amounts(formula, decision->steps, decision->step_count);
  if (joins && is_product) put(formula, amounts > 1 ? ") * " : " * ", amounts > 1 ? ") \\cdot " : " \\cdot ");
  if (joins && !is_product) put(formula, is_extreme ? ", " : " + ", NULL);
  if (goes_on) put_rest(formula, decision);
  if (joins && is_extreme) put(formula, ")", NULL);
  if (!goes_on && !amounts) put_no_amount(formula);
}

/* ---- Lines ---- */

/* A line with a pattern has become several steps. */
static bool starts_line(const IrStep *steps, uint32_t index) {
  return !index || steps[index].span.start != steps[index - 1].span.start;
}

static void put_definitions(Formula *formula, const IrStep *steps, uint32_t count, size_t indent) {
  for (uint32_t i = 0; i < count; i++) {
    const IrStep *step = &steps[i];
    bool is_let = step->kind == IR_STEP_CLAUSE &&
                  (step->clause.kind == IR_CLAUSE_LET || step->clause.kind == IR_CLAUSE_BIND);
    bool is_change = step->kind == IR_STEP_NEXT && !is_substituted(step);
    if (!starts_line(steps, i) || !(is_let || is_change)) continue;
    new_line(formula, indent);
    put_words(formula, is_let ? "where " : "with next ");
    put_source(formula, after_keyword(step->span));
  }
}

static void put_choice(Formula *formula, const IrDecision *decision) {
  put_code(formula, decision->name->name);
  size_t arguments = 0, conditions = 0;
  for (uint32_t i = 0; i < decision->step_count; i++) {
    const IrStep *step = &decision->steps[i];
    if (step->kind != IR_STEP_CLAUSE || !starts_line(decision->steps, i)) continue;
    if (step->clause.kind == IR_CLAUSE_FOR) {
      put(formula, arguments++ ? ", " : "(", NULL);
      put_source(formula, step->span);
      if (arguments == decision->argument_count) put(formula, ")", NULL);
    } else if (step->clause.kind == IR_CLAUSE_IF) {
      put_words(formula, conditions++ ? ", and " : ", if ");
      put_source(formula, after_keyword(step->span));
    }
  }
  put(formula, ":", NULL);
}

static void put_decision(Formula *formula, const IrDecision *decision) {
  size_t indent = 1;
  new_line(formula, indent++);
  put_choice(formula, decision);
  for (const IrStep *step = decision->steps; step < decision->steps + decision->step_count; step++) {
    if (step->kind != IR_STEP_CHANCE && step->kind != IR_STEP_ADVERSARY) continue;
    new_line(formula, indent++);
    if (step->kind == IR_STEP_CHANCE)
      put_words(formula, "the mean");
    else
      put_best(formula, !formula->model->objective.maximize);
    put_words(formula, " over ");
    put_source(formula, after_keyword(step->span));
    put_words(formula, " of");
  }
  new_line(formula, indent);
  put_total(formula, decision);
  put_definitions(formula, decision->steps, decision->step_count, indent);
}

static void put_terminal(Formula *formula, const IrTerminal *terminal) {
  put_f(formula, NULL);
  put(formula, " = ", NULL);
  put_amounts(formula, terminal->steps, terminal->step_count);
  if (!count_amounts(terminal->steps, terminal->step_count)) put_no_amount(formula);
  put(formula, "  ", "\\quad");
  put_words(formula, " if ");
  put_source(formula, terminal->condition->span);
  put_definitions(formula, terminal->steps, terminal->step_count, 1);
  new_line(formula, 0);
}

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

void report_equation(Report *report, const IrModel *model) {
  document_heading(report->document, "The functional equation");
  write_meaning(report, model);
  Formula formula = {.model = model};
  put(&formula, "", "\\begin{aligned} & ");
  for (uint32_t i = 0; i < model->terminal_count; i++) put_terminal(&formula, &model->terminals[i]);
  if (model->objective.total == IR_TOTAL_AVERAGE) put(&formula, "g + ", NULL);
  put_f(&formula, NULL);
  put(&formula, " = ", NULL);
  put_best(&formula, model->objective.maximize);
  put_words(&formula,
            model->terminal_count ? ", in any other state, over the decisions" : " over the decisions");
  for (uint32_t i = 0; i < model->decision_count; i++) put_decision(&formula, &model->decisions[i]);
  put(&formula, "", " \\end{aligned}");
  document_formula(report->document, formula.text.bytes, formula.latex.bytes);
  buffer_free(&formula.text);
  buffer_free(&formula.latex);
}
