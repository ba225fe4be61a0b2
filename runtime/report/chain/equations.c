/* The linear equations of a Markov chain, for --explain. */
#include "runtime/report/chain/chain.h"

#include <string.h>

/* An equation as it is being written, in text and in LaTeX. */
typedef struct ChainEquation {
  Buffer text, latex;
  bool has_terms; /* on its present side */
} ChainEquation;

static void add_plain(ChainEquation *equation, const char *both, bool is_term) {
  const char *plus = is_term && equation->has_terms ? " + " : "";
  buffer_format(&equation->text, "%s%s", plus, both);
  buffer_format(&equation->latex, "%s%s", plus, both);
  equation->has_terms = is_term;
}

/* Takes the factor. `unknown` has the letter in text and in LaTeX; without one, the term is a constant. */
static void add_term(ChainReport *out, ChainEquation *equation, Number factor, const char *const *unknown,
                     const char *label) {
  if (number_sign(factor)) add_plain(equation, "", true);
  if (number_sign(factor) && (!unknown || !number_equal(factor, NUMBER_ONE))) {
    const char *shown = chain_show_term(out, factor), *bar = strchr(shown, '/');
    buffer_format(&equation->text, "%s%s", shown, unknown ? " " : "");
    if (bar)
      buffer_format(&equation->latex, "\\frac{%.*s}{%s}", (int)(bar - shown), shown, bar + 1);
    else
      buffer_format(&equation->latex, "%s\\,", shown);
  }
  if (number_sign(factor) && unknown) {
    buffer_format(&equation->text, *label == '(' ? "%s%s" : "%s(%s)", unknown[0], label);
    buffer_format(&equation->latex, "%s_{\\text{", unknown[1]);
    latex_escape(&equation->latex, label);
    buffer_add(&equation->latex, "}}");
  }
  number_release(factor);
}

static void end_equation(ChainReport *out, ChainEquation *equation) {
  Document *document = out->report->document;
  if (!equation->has_terms) add_plain(equation, "0", true);
  document_formula(document, document_take(document, &equation->text),
                   document_take(document, &equation->latex));
  document_answer(document);
}

void chain_write_balance(ChainReport *out, const ChainClass *class) {
  static const char *const PI[] = {"π", "\\pi"};
  document_paragraph(out->report->document,
                     "The steady-state equations π = πP%s%s, with probabilities that add up to 1:",
                     out->classes.count > 1 ? " in the class " : "",
                     out->classes.count > 1 ? chain_show_class(out, class) : "");
  ChainEquation whole = {0};
  ARRAY_EACH (to, &class->members) {
    ChainEquation balance = {0};
    add_term(out, &whole, NUMBER_ONE, PI, out->rows[*to].label);
    add_term(out, &balance, NUMBER_ONE, PI, out->rows[*to].label);
    add_plain(&balance, " = ", false);
    ARRAY_EACH (from, &class->members)
      add_term(out, &balance, chain_transition(out, out->rows[*from].id, out->rows[*to].id), PI,
               out->rows[*from].label);
    end_equation(out, &balance);
  }
  add_plain(&whole, " = ", false);
  add_plain(&whole, "1", true);
  end_equation(out, &whole);
}

void chain_write_first_steps(ChainReport *out, const char *letter, const Number *constants) {
  const char *const unknown[] = {letter, letter};
  for (const ChainState *from = out->rows; from < out->rows + out->count; from++) {
    if (chain_class_at(out, from->id)->is_recurrent) continue;
    ChainEquation equation = {0};
    add_term(out, &equation, NUMBER_ONE, unknown, from->label);
    add_plain(&equation, " = ", false);
    add_term(out, &equation, number_retain(constants[from->id]), NULL, NULL);
    for (const ChainState *to = out->rows; to < out->rows + out->count; to++)
      if (!chain_class_at(out, to->id)->is_recurrent)
        add_term(out, &equation, chain_transition(out, from->id, to->id), unknown, to->label);
    end_equation(out, &equation);
  }
}

void chain_write_value_equations(ChainReport *out) {
  static const char *const GAIN[] = {"g", "g"}, *const BIAS[] = {"h", "h"}, *const VALUE[] = {"v", "v"};
  Value start = out->solution->subject;
  bool is_average = position_model(start)->objective.total == IR_TOTAL_AVERAGE;
  const char *const *unknown = is_average ? BIAS : VALUE;
  document_paragraph(
      out->report->document,
      is_average ? "By the first step, the average g and the bias h, whose mean in a steady state is 0:"
                 : "By the first step, the value v of all steps:");
  for (const ChainState *from = out->rows; from < out->rows + out->count; from++) {
    Number ending = out->chain->endings.items[from->id];
    ChainEquation equation = {0};
    if (is_average && out->recurrent_count == 1) add_plain(&equation, "g", true);
    if (is_average && out->recurrent_count > 1) add_term(out, &equation, NUMBER_ONE, GAIN, from->label);
    add_term(out, &equation, NUMBER_ONE, unknown, from->label);
    add_plain(&equation, " = ", false);
    add_term(out, &equation,
             number_retain(number_is_none(ending) ? out->chain->steps.constants.items[from->id] : ending),
             NULL, NULL);
    for (const ChainState *to = out->rows; number_is_none(ending) && to < out->rows + out->count; to++) {
      Number weight = chain_transition(out, from->id, to->id);
      add_term(out, &equation, number_multiply(weight, position_instance(start)->discount), unknown,
               to->label);
      number_release(weight);
    }
    end_equation(out, &equation);
  }
}
