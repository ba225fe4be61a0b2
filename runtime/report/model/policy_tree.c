/* The optimal policy as a decision tree. Each line is a state with its decision, and the lines below it are
   what nature may make of that. */
#include "runtime/report/model/model.h"

enum { MOST_LINES = 60 };

static const char ADVERSARY_LEAD[] = "if ";

typedef struct Drawing {
  Report *report;
  const Solution *solution;
  const IrModel *model;
  size_t line_count;
} Drawing;

/* NULL once the drawing is given up. */
static DocumentTree *add_line(Drawing *drawing, DocumentTree *parent, const char *lead, const char *text) {
  if (drawing->line_count++ == MOST_LINES) return NULL;
  return parent ? document_tree_add(parent, "%s%s", lead, text)
                : document_tree(drawing->report->document, "%s%s", lead, text);
}

/* "cost 5", or nothing for an amount that changes no total. */
static const char *amount_text(const Drawing *drawing, Number amount, const char *before, const char *after) {
  IrObjective objective = drawing->model->objective;
  if (objective.amount == IR_AMOUNT_STEPS || number_equal(amount, model_neutral_amount(drawing->model)))
    return "";
  return document_format(drawing->report->document, "%s%s %s%s", before, plan_amount_name(objective),
                         report_fraction(drawing->report, amount), after);
}

static bool draw_outcome(Drawing *drawing, DocumentTree *parent, const char *lead, const Moves *moves,
                         const Outcome *outcome, bool is_root);

static bool same_leaf(const Moves *moves, const Outcome *a, const Outcome *b) {
  return a->kind == OUTCOME_CERTAIN && b->kind == OUTCOME_CERTAIN && number_equal(a->amount, b->amount) &&
         value_equal(moves_position(moves, a), moves_position(moves, b));
}

/* Equal leaves are drawn once, where the first stands. */
typedef struct Group {
  const Outcome *first;
  Number probability;
} Group;

/* Gives their number; if that is MOST_LINES there may be more, but then they will not fit anyway. */
static size_t group_branches(const Moves *moves, const Outcome *draw, Group groups[MOST_LINES]) {
  size_t count = 0;
  EACH_BRANCH (branch, draw) {
    if (count == MOST_LINES) break;
    size_t at = 0;
    while (at < count && !same_leaf(moves, groups[at].first, branch)) at++;
    if (at == count) groups[count++] = (Group){branch, NUMBER_ZERO};
    number_replace(&groups[at].probability, number_add(groups[at].probability, branch->probability));
  }
  return count;
}

static bool draw_state(Drawing *drawing, DocumentTree *parent, const char *lead, Value position,
                       const Advice *advice) {
  Buffer text = {0};
  policy_write_state(drawing->report, drawing->solution->subject, position, &text);
  const Outcome *root = advice->choice == NO_MOVE ? NULL : moves_outcome(&advice->moves, advice->choice);
  if (root)
    buffer_format(&text, ": %s   (value %s)",
                  report_value(drawing->report, advice->moves.decisions.items[advice->choice]),
                  report_fraction(drawing->report, advice->value));
  else
    buffer_format(&text, ": end%s", amount_text(drawing, advice->value, ", with ", ""));
  DocumentTree *own = add_line(drawing, parent, lead, document_take(drawing->report->document, &text));
  return own && (!root || draw_outcome(drawing, own, "", &advice->moves, root, true));
}

static bool draw_position(Drawing *drawing, DocumentTree *parent, const char *lead, Value position) {
  size_t count;
  const Value *parts = sum_parts(&position, &count);
  if (count != 1) {
    DocumentTree *own = add_line(drawing, parent, lead, count ? "a split" : "end");
    bool going = own;
    for (size_t i = 0; going && i < count; i++) going = draw_position(drawing, own, "", parts[i]);
    return going;
  }
  Advice advice = {0};
  bool going = policy_advise(drawing->report, drawing->solution, position, &advice) &&
               draw_state(drawing, parent, lead, position, &advice);
  policy_free_advice(&advice);
  return going;
}

static bool draw_outcome(Drawing *drawing, DocumentTree *parent, const char *lead, const Moves *moves,
                         const Outcome *outcome, bool is_root) {
  if (outcome->kind == OUTCOME_CERTAIN) {
    /* "if cost 2, then n = 3" would say something else. */
    const char *link = strcmp(lead, ADVERSARY_LEAD) ? ", then " : " and ";
    lead = document_format(drawing->report->document, "%s%s", lead,
                           amount_text(drawing, outcome->amount, "", link));
    return draw_position(drawing, parent, lead, moves_position(moves, outcome));
  }
  Group groups[MOST_LINES];
  size_t count = group_branches(moves, outcome, groups);
  bool by_chance = outcome->kind == OUTCOME_CHANCE, idle = count == 1; /* all branches alike are no draw */
  if (!idle && !is_root)
    parent = add_line(drawing, parent, lead, by_chance ? "chance draws" : "the adversary picks");
  bool going = parent;
  for (size_t i = 0; i < count; i++) {
    if (!idle)
      lead = by_chance ? document_format(drawing->report->document, "[%s] ",
                                         report_fraction(drawing->report, groups[i].probability))
                       : ADVERSARY_LEAD;
    going = going && draw_outcome(drawing, parent, lead, moves, groups[i].first, idle && is_root);
    number_release(groups[i].probability);
  }
  return going;
}

bool policy_tree(Report *report, const Solution *solution) {
  Drawing drawing = {.report = report, .solution = solution, .model = position_model(solution->subject)};
  bool shortened = report->shortened;
  size_t block_count = report->document->blocks.count;
  document_paragraph(report->document, "The optimal policy, as a decision tree:");
  if (draw_position(&drawing, NULL, "", solution->subject)) return true;
  report->shortened = shortened;
  report->document->blocks.count = block_count;
  return false;
}
