/* The lines of a decision, and of a `terminal` block, become steps. */
#include "lang/lower/lower.h"

typedef struct StepBuilder {
  CodeFrame frame;
  IrModel *model;
  ARRAY(IrStep) steps;
  Wordings wordings;
  const Node *nature;    /* the first `chance` or `adversary` */
  const Node *successor; /* the first `next`, `become` or `finish` */
} StepBuilder;

typedef ARRAY(IrAssignment) Assignments;

static StepBuilder open_body(const CodeFrame *outer, bool in_decision) {
  StepBuilder body = {.frame = {outer->compiler, outer->file, outer->model, .in_decision = in_decision},
                      .model = outer->model->ir};
  scope_enter(&body.frame);
  return body;
}

/* ---- What may stand where ---- */

static const char *why_not_in(IrModelKind kind, NodeKind line) {
  bool is_combinatorial = kind == IR_IMPARTIAL || kind == IR_PARTIZAN;
  if (is_combinatorial && (line == NODE_COST || line == NODE_REWARD))
    return "here only the last move counts; a game with a score is a `minimax game`";
  if (is_combinatorial && line == NODE_CHANCE) return "a game with dice or cards is a `minimax game`";
  if (kind != IR_MODEL && line == NODE_ADVERSARY)
    return "the other player is the adversary: give that player a decision";
  if (kind == IR_MINIMAX && line == NODE_BECOME) return "give the next state with `next` lines";
  return NULL;
}

static void check_objective(StepBuilder *body, const Node *line) {
  IrObjective objective = body->model->objective;
  bool is_amount = line->kind == NODE_COST || line->kind == NODE_REWARD;
  bool is_additive = objective.total == IR_TOTAL_SUM || objective.total == IR_TOTAL_AVERAGE;
  if (is_amount ? objective.amount != IR_AMOUNT_STEPS : line->kind != NODE_CHANCE || is_additive) return;
  Diagnostic *error = REPORT(&body->frame, line->span, "a `%s` line cannot be used with `%.*s`", line->text,
                             BRIEF_TEXT(objective.span));
  if (is_amount)
    diagnostic_help(error, "with `steps` every decision counts 1: remove this line, or write `%s`",
                    line->kind == NODE_COST ? "minimize cost" : "maximize reward");
  else
    diagnostic_help(
        error, "under chance, amounts are added: keep the running total in a `state`, and pay it at the end");
  diagnostic_place(error, objective.span, "the objective is here");
}

static void check_order(StepBuilder *body, const Node *line) {
  const Node *nature = body->nature, *successor = body->successor;
  bool is_successor = line->kind == NODE_NEXT || line->kind == NODE_BECOME || line->kind == NODE_FINISH;
  if (line->kind == NODE_WHEN && nature) {
    Diagnostic *error = REPORT(&body->frame, line->span, "`when` cannot come after `%s`", nature->text);
    diagnostic_help(
        error,
        "a decision is chosen before its outcome is known: move this line up, or leave the outcome "
        "out of the `%s` line",
        nature->text);
    diagnostic_place(error, nature->span, "the outcome is drawn here");
  } else if (is_successor && successor && (line->kind != NODE_NEXT || successor->kind != NODE_NEXT)) {
    Diagnostic *error =
        REPORT(&body->frame, line->span, "this decision has a `%s` line, so it cannot have %s `%s`",
               successor->text, line->kind == successor->kind ? "another" : "a", line->text);
    diagnostic_help(error,
                    "a decision leads on in one way: by `next` lines, by one `become`, or by `finish`");
    diagnostic_place(error, successor->span, "the `%s` is here", successor->text);
  }
  if (!nature && (line->kind == NODE_CHANCE || line->kind == NODE_ADVERSARY)) body->nature = line;
  if (!successor && is_successor) body->successor = line;
}

static void check_line(StepBuilder *body, const Node *line) {
  const char *advice = why_not_in(body->model->kind, line->kind);
  if (advice) {
    diagnostic_help(REPORT(&body->frame, line->span, "`%s` cannot be used in %s", line->text,
                           model_kind_phrase(body->model->kind)),
                    "%s", advice);
    return;
  }
  check_objective(body, line);
  check_order(body, line);
}

/* ---- Steps ---- */

/* Gives the slot of the first step, which holds the whole value if the clause has a pattern. */
static uint32_t add_clause_steps(StepBuilder *body, const Node *clause) {
  Clauses clauses = {0};
  lower_clause(&body->frame, &clauses, clause);
  ARRAY_EACH (each, &clauses) ARRAY_PUSH(&body->steps, (IrStep){IR_STEP_CLAUSE, *each, .span = clause->span});
  uint32_t slot = clauses.items[0].slot;
  ARRAY_FREE(&clauses);
  return slot;
}

static void mark_as_outcomes(IrExpr *expr) {
  for (; expr->op == IR_IF; expr = expr->operands[2]) mark_as_outcomes(expr->operands[1]);
  bool merges = expr->op == IR_LOOP && (expr->reducer == IR_REDUCE_MAP || expr->reducer == IR_REDUCE_SET);
  if (merges || expr->op == IR_MAP) expr->index = 1;
}

static IrStep lower_nature(StepBuilder *body, const Node *line) {
  CodeFrame *frame = &body->frame;
  bool is_chance = line->kind == NODE_CHANCE;
  *(is_chance ? &body->model->has_chance : &body->model->has_adversary) = true;
  IrExpr *outcomes = lower_expression(frame, line->second);
  if (is_chance) mark_as_outcomes(outcomes);
  Clauses clauses = {0};
  clause_bind(frame, &clauses, IR_CLAUSE_FOR, line->first, outcomes);
  IrPattern pattern = lower_pattern(frame->compiler, line->first);
  IrClauses all = build_clauses(frame, &clauses);
  return (IrStep){is_chance ? IR_STEP_CHANCE : IR_STEP_ADVERSARY,
                  all.items[0],
                  {all.items + 1, all.count - 1},
                  .expr = line->third ? lower_expression(frame, line->third) : NULL,
                  .pattern = arena_copy(frame->compiler->arena, &pattern, 1, sizeof pattern)};
}

static IrStep lower_amount(CodeFrame *frame, const Node *line) {
  IrStep step = {.kind = line->kind == NODE_COST ? IR_STEP_COST : IR_STEP_REWARD};
  scope_enter(frame);
  step.clauses = lower_clauses(frame, line->items);
  step.expr = lower_expression(frame, line->first);
  scope_leave(frame, line);
  return step;
}

static bool is_one_position(const IrExpr *expr) {
  if (expr->op == IR_IF) return is_one_position(expr->operands[1]) && is_one_position(expr->operands[2]);
  return expr->op == IR_POSITION;
}

static IrStep lower_become(StepBuilder *body, const Node *line) {
  IrStep step = {IR_STEP_BECOME, .expr = lower_expression(&body->frame, line->first)};
  body->model->has_become = true;
  body->model->may_split |= !is_one_position(step.expr);
  return step;
}

/* ---- next ---- */

static void refuse_slice(CodeFrame *frame, const Node *index) {
  if (index->kind == NODE_RANGE)
    diagnostic_help(REPORT(frame, index->span, "`next` sets single elements, not a slice"),
                    "write it as in `next x[i] = … for i in %.*s`", BRIEF_TEXT(index->span));
}

static void assign_place(CodeFrame *frame, Assignments *assignments, const Node *target, IrExpr *value) {
  IrAssignment assignment = {.value = value, .span = target->span};
  const Node *name = target;
  for (; name->kind == NODE_INDEX; name = name->first) assignment.index_count += name->items.count;
  assignment.indices = NEW(frame->compiler, IrExpr *, assignment.index_count);
  IrExpr **end = assignment.indices + assignment.index_count;
  for (const Node *level = target; level != name; level = level->first) {
    IrExpr **place = end -= level->items.count;
    NODES_EACH (index, level->items) {
      refuse_slice(frame, index);
      *place++ = lower_expression(frame, index);
    }
  }
  if (name->kind != NODE_NAME && name->kind != NODE_BROKEN)
    diagnostic_help(REPORT(frame, target->span, "`next` cannot set `%.*s`", BRIEF_TEXT(target->span)),
                    "it sets a `state`, as in `next x = …`, a part of one, `next x[i] = …`, or several, "
                    "`next (x, y) = …`");
  if (name->kind == NODE_NAME && resolve_state(frame, name, "next", &assignment.state))
    ARRAY_PUSH(assignments, assignment);
}

static void assign(CodeFrame *frame, Clauses *clauses, Assignments *assignments, const Node *target,
                   IrExpr *value) {
  if (target->kind != NODE_TUPLE) {
    assign_place(frame, assignments, target, value);
    return;
  }
  bool is_direct = value->op == IR_TUPLE && value->operand_count == target->items.count;
  if (value->op == IR_TUPLE && !is_direct)
    diagnostic_help(REPORT(frame, value->span, "there are %u places on the left, but %u values here",
                           target->items.count, value->operand_count),
                    "give one value for each place");
  IrExpr whole = is_direct ? *value : clause_add(frame, clauses, IR_CLAUSE_BIND, value);
  uint32_t index = 0;
  NODES_EACH (part, target->items) {
    assign(frame, clauses, assignments, part,
           is_direct ? value->operands[index] : build_unpack(frame, whole, target, index));
    index++;
  }
}

static IrStep lower_next(CodeFrame *frame, const Node *line) {
  Clauses clauses = {0};
  Assignments assignments = {0};
  scope_enter(frame);
  NODES_EACH (clause, line->items) lower_clause(frame, &clauses, clause);
  assign(frame, &clauses, &assignments, line->first, lower_expression(frame, line->second));
  scope_leave(frame, line);
  IrStep step = {IR_STEP_NEXT, .clauses = build_clauses(frame, &clauses)};
  KEEP(frame->compiler, assignments, step.assignments, step.assignment_count);
  return step;
}

/* ---- Blocks ---- */

static void lower_line(StepBuilder *body, const Node *line) {
  if (node_is_wording(line)) {
    ARRAY_PUSH(&body->wordings, lower_wording(&body->frame, line, body->steps.items, body->steps.count));
    return;
  }
  check_line(body, line);
  IrStep step = {.kind = IR_STEP_FINISH};
  switch (line->kind) {
  case NODE_LET:
  case NODE_WHEN: add_clause_steps(body, line); return;
  case NODE_CHANCE:
  case NODE_ADVERSARY: step = lower_nature(body, line); break;
  case NODE_COST:
  case NODE_REWARD: step = lower_amount(&body->frame, line); break;
  case NODE_NEXT: step = lower_next(&body->frame, line); break;
  case NODE_BECOME: step = lower_become(body, line); break;
  case NODE_FINISH: body->model->has_finish = true; break;
  default: return;
  }
  step.span = line->span;
  ARRAY_PUSH(&body->steps, step);
}

void lower_decision(const CodeFrame *outer, const Node *statement, IrDecision *decision) {
  StepBuilder body = open_body(outer, true);
  Nodes choices = statement->third->items;
  *decision =
      (IrDecision){dictionary_get(&outer->compiler->decision_names, statement->first->text),
                   statement->first->span, .argument_slots = NEW(outer->compiler, uint32_t, choices.count),
                   .patterns = NEW(outer->compiler, IrPattern, choices.count)};
  NODES_EACH (choice, choices) {
    decision->patterns[decision->argument_count] = lower_pattern(outer->compiler, choice->first);
    decision->argument_slots[decision->argument_count++] = add_clause_steps(&body, choice);
  }
  NODES_EACH (line, statement->items) lower_line(&body, line);
  scope_leave(&body.frame, statement);
  KEEP(outer->compiler, body.steps, decision->steps, decision->step_count);
  KEEP(outer->compiler, body.wordings, decision->wordings.items, decision->wordings.count);
  decision->slot_count = body.frame.slot_count;
}

void lower_terminal(const CodeFrame *outer, const Node *statement, IrTerminal *terminal) {
  StepBuilder body = open_body(outer, false);
  *terminal = (IrTerminal){lower_expression(&body.frame, statement->first), .span = statement->span};
  NODES_EACH (line, statement->items) lower_line(&body, line);
  scope_leave(&body.frame, statement);
  KEEP(outer->compiler, body.steps, terminal->steps, terminal->step_count);
  KEEP(outer->compiler, body.wordings, terminal->wordings.items, terminal->wordings.count);
  terminal->slot_count = body.frame.slot_count;
}
