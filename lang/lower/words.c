/* `label`, `say` and `pick` lines. They are kept apart from the steps, and leave their block's frame as large
   as it was, so that a model is solved in the same way with them and without. */
#include "lang/lower/lower.h"
#include "lang/passes/passes.h"

IrPattern lower_pattern(Compiler *compiler, const Node *pattern) {
  if (pattern->kind == NODE_NAME)
    return (IrPattern){.name = node_is_name(pattern, "_") ? NULL : pattern->text};
  IrPattern *parts = NEW(compiler, IrPattern, pattern->items.count);
  uint32_t count = 0;
  NODES_EACH (part, pattern->items) parts[count++] = lower_pattern(compiler, part);
  return (IrPattern){NULL, parts, count};
}

/* ---- A move is named and picked before nature draws ---- */

typedef struct DrawSearch {
  const IrStep **sources; /* for each shared slot, the draw that its value depends on, or NULL */
  uint32_t slot_count;
  const IrExpr *use; /* the first that was found of such a slot */
} DrawSearch;

static void find_drawn(void *context, IrExpr *expr) {
  DrawSearch *search = context;
  bool is_shared = (expr->op == IR_LOCAL || expr->op == IR_LAZY) && expr->index < search->slot_count;
  if (!search->use && is_shared && search->sources[expr->index]) search->use = expr;
}

static void trace_draws(DrawSearch *search, const IrStep *step) {
  if (step->pattern) {
    search->sources[step->clause.slot] = step;
    for (uint32_t i = 0; i < step->clauses.count; i++) search->sources[step->clauses.items[i].slot] = step;
  } else if (step->kind == IR_STEP_CLAUSE && step->clause.kind != IR_CLAUSE_IF) {
    walk_expression(step->clause.expr, find_drawn, search);
    if (search->use) search->sources[step->clause.slot] = search->sources[search->use->index];
    search->use = NULL;
  }
}

static void refuse_draws(CodeFrame *frame, const Node *line, IrWording *wording, const IrStep *above,
                         size_t above_count) {
  DrawSearch search = {memory_zeroed(wording->shared_slots, sizeof(IrStep *)), wording->shared_slots, NULL};
  for (size_t i = 0; i < above_count; i++) trace_draws(&search, &above[i]);
  walk_in_wordings((IrWordings){wording, 1}, find_drawn, &search);
  if (search.use) {
    Diagnostic *error = REPORT(frame, search.use->span, "`%s` cannot use `%.*s`, which depends on a draw",
                               line->text, BRIEF_TEXT(search.use->span));
    diagnostic_help(error, "a decision is chosen before its outcome is known: tell that on a `say` line");
    diagnostic_place(error, search.sources[search.use->index]->span, "the outcome is drawn here");
  }
  free(search.sources);
}

/* ---- Lines ---- */

_Static_assert(NODE_PICK - NODE_LABEL == IR_WORDING_PICK - IR_WORDING_LABEL, "the two lists go in step");

IrWording lower_wording(CodeFrame *frame, const Node *line, const IrStep *above, size_t above_count) {
  IrWording wording = {(IrWordingKind)(line->kind - NODE_LABEL), .expr_count = line->first->items.count,
                       .shared_slots = frame->slot_count, .span = line->span};
  for (size_t i = 0; i < above_count; i++) wording.draws_above += above[i].pattern != NULL;
  scope_enter(frame);
  wording.clauses = lower_clauses(frame, line->items);
  wording.exprs = lower_each(frame, line->first->items);
  scope_leave(frame, line);
  wording.slot_count = frame->slot_count;
  frame->slot_count = wording.shared_slots;
  if (wording.draws_above && line->kind != NODE_SAY) refuse_draws(frame, line, &wording, above, above_count);
  return wording;
}

void lower_goal(const CodeFrame *outer, const Node *statement) {
  CodeFrame frame = {outer->compiler, outer->file, .model = outer->model};
  Wordings lines = {0};
  NODES_EACH (line, statement->items)
    if (line->kind == NODE_SAY) ARRAY_PUSH(&lines, lower_wording(&frame, line, NULL, 0));
  KEEP(outer->compiler, lines, outer->model->ir->goal.items, outer->model->ir->goal.count);
}
