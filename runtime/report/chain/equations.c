/* The linear equations of a Markov chain, for --explain. */
#include "runtime/report/chain/chain.h"

#include <string.h>

enum { LINE_LENGTH = 56 }; /* in bytes of text, after which the next term starts a new line */

/* Equations as they are being written, in text and in LaTeX. */
typedef struct ChainSystem {
  ChainReport *out;
  Buffer text, latex;
  size_t line_start;
  bool is_on_right, has_terms; /* the present side */
} ChainSystem;

/* A letter, in text and in LaTeX. */
typedef struct ChainUnknown {
  const char *text, *latex;
} ChainUnknown;

static void add(ChainSystem *system, const char *text, const char *latex) {
  buffer_add(&system->text, text);
  buffer_add(&system->latex, latex);
}

static void start_term(ChainSystem *system) {
  if (system->is_on_right && system->text.length - system->line_start > LINE_LENGTH) {
    system->line_start = system->text.length;
    add(system, "\n     ", " \\\\ &\\quad");
  }
  if (system->has_terms) add(system, " + ", " + ");
  system->has_terms = true;
}

static void add_number(ChainSystem *system, Number number) {
  const char *shown = chain_show_term(system->out, number), *bar = strchr(shown, '/');
  add(system, shown, bar ? "" : shown);
  if (bar) buffer_format(&system->latex, "\\frac{%.*s}{%s}", (int)(bar - shown), shown, bar + 1);
}

static void add_constant(ChainSystem *system, Number constant) {
  if (!number_sign(constant)) return;
  start_term(system);
  add_number(system, constant);
}

/* Takes the factor. */
static void add_term(ChainSystem *system, Number factor, ChainUnknown unknown, const ChainState *state) {
  if (!number_sign(factor)) return;
  start_term(system);
  if (!number_equal(factor, NUMBER_ONE)) {
    add_number(system, factor);
    add(system, " ", "\\,");
  }
  buffer_format(&system->text, *state->label == '(' ? "%s%s" : "%s(%s)", unknown.text, state->label);
  buffer_format(&system->latex, "%s_{\\text{", unknown.latex);
  latex_escape(&system->latex, state->label);
  buffer_add(&system->latex, "}}");
  number_release(factor);
}

static void end_side(ChainSystem *system, const char *text, const char *latex) {
  if (!system->has_terms) add(system, "0", "0");
  add(system, text, latex);
  system->has_terms = system->is_on_right = false;
  system->line_start = system->text.length;
}

static void start_equation(ChainSystem *system) {
  if (system->text.length)
    end_side(system, "\n", " \\\\\n");
  else
    add(system, "", "\\begin{aligned}\n");
}

static void add_equals(ChainSystem *system) {
  end_side(system, " = ", " &= ");
  system->is_on_right = true;
}

static void end_system(ChainSystem *system) {
  Document *document = system->out->report->document;
  end_side(system, "", "\n\\end{aligned}");
  document_formula(document, document_take(document, &system->text), document_take(document, &system->latex));
  document_answer(document);
}

void chain_write_balance(ChainReport *out, const ChainClass *class) {
  static const ChainUnknown PI = {"π", "\\pi"};
  document_paragraph(out->report->document,
                     "The steady-state equations π = πP, with probabilities that add up to 1:");
  ChainSystem system = {.out = out};
  ARRAY_EACH (to, &class->members) {
    start_equation(&system);
    add_term(&system, NUMBER_ONE, PI, &out->rows[*to]);
    add_equals(&system);
    ARRAY_EACH (from, &class->members)
      add_term(&system, chain_transition(out, out->rows[*from].id, out->rows[*to].id), PI, &out->rows[*from]);
  }
  start_equation(&system);
  add_constant(&system, NUMBER_ONE);
  add_equals(&system);
  ARRAY_EACH (member, &class->members) add_term(&system, NUMBER_ONE, PI, &out->rows[*member]);
  end_system(&system);
}

void chain_write_first_steps(ChainReport *out, const char *letter, const Number *constants) {
  ChainUnknown unknown = {letter, letter};
  ChainSystem system = {.out = out};
  for (const ChainState *from = out->rows; from < out->rows + out->count; from++) {
    if (chain_class_at(out, from->id)->is_recurrent) continue;
    start_equation(&system);
    add_term(&system, NUMBER_ONE, unknown, from);
    add_equals(&system);
    add_constant(&system, constants[from->id]);
    for (const ChainState *to = out->rows; to < out->rows + out->count; to++)
      if (!chain_class_at(out, to->id)->is_recurrent)
        add_term(&system, chain_transition(out, from->id, to->id), unknown, to);
  }
  end_system(&system);
}

void chain_write_value_equations(ChainReport *out) {
  Value start = out->solution->subject;
  bool is_average = position_model(start)->objective.total == IR_TOTAL_AVERAGE;
  ChainUnknown unknown = is_average ? (ChainUnknown){"h", "h"} : (ChainUnknown){"v", "v"};
  document_paragraph(
      out->report->document,
      is_average ? "By the first step, the average g and the bias h, whose mean in a steady state is 0:"
                 : "By the first step, the value v of all steps:");
  ChainSystem system = {.out = out};
  for (const ChainState *from = out->rows; from < out->rows + out->count; from++) {
    Number ending = out->chain->endings.items[from->id];
    start_equation(&system);
    if (is_average && out->recurrent_count == 1) add(&system, "g + ", "g + ");
    if (is_average && out->recurrent_count > 1) add_term(&system, NUMBER_ONE, (ChainUnknown){"g", "g"}, from);
    add_term(&system, NUMBER_ONE, unknown, from);
    add_equals(&system);
    add_constant(&system, number_is_none(ending) ? out->chain->steps.constants.items[from->id] : ending);
    for (const ChainState *to = out->rows; number_is_none(ending) && to < out->rows + out->count; to++) {
      Number weight = chain_transition(out, from->id, to->id);
      add_term(&system, number_multiply(weight, position_instance(start)->discount), unknown, to);
      number_release(weight);
    }
  }
  end_system(&system);
}
