#include "runtime/native/translate/moves.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/iterate.h"
#include "runtime/native/translate/operations.h"
#include "runtime/native/translate/shape.h"
#include "runtime/native/translate/term.h"

static bool run_steps(Translator *t, DecisionEffects effects);

static bool go_on(Translator *t, void *context) {
  DecisionEffects effects = *(const DecisionEffects *)context;
  effects.step++;
  return run_steps(t, effects);
}

/* ---- cost, reward and next ---- */

static bool charge(Translator *t, DecisionEffects *effects) {
  const IrStep *step = effects->step;
  const IrObjective *objective = &t->model->objective;
  /* Except in a sum, a step without an amount differs from one with 0; that is not known now if there are
     clauses. */
  if (step->clauses.count && objective->total != IR_TOTAL_SUM && objective->total != IR_TOTAL_AVERAGE)
    return emit_untranslated(t);
  IrExpr *term = step->expr;
  IrExpr sum = {.op = IR_LOOP,
                .reducer = IR_REDUCE_SUM,
                .clauses = step->clauses,
                .operands = &term,
                .operand_count = 1,
                .span = step->span};
  const Term *total = translate_reduction(t, &sum);
  bool adds = (step->kind == IR_STEP_COST) == (objective->amount == IR_AMOUNT_COST);
  effects->amount = term_operate(t, adds ? IR_ADD : IR_SUBTRACT,
                                 effects->amount ? effects->amount : term_of_int(t, 0), total);
  return effects->amount;
}

static bool pass_next(Translator *t, void *context) {
  const DecisionEffects *effects = context;
  for (size_t i = 0; i < effects->step->assignment_count; i++)
    if (!state_assign(t, &effects->next, &effects->step->assignments[i])) return false;
  return true;
}

/* ---- chance and adversary ---- */

typedef struct DrawTerms {
  DecisionEffects effects;
  const Term *uniform; /* the probability of each element, if none is given */
  Gathering probabilities;
} DrawTerms;

static bool follow_branch(Translator *t, DrawTerms *draw, const Term *probability) {
  DecisionEffects effects = draw->effects;
  return (effects.probability = term_number_bits(t, probability)) && go_on(t, &effects);
}

static bool visit_chance(Translator *t, DrawTerms *draw, const Element *element, JumpLabel *skip) {
  const IrExpr *with = draw->effects.step->expr;
  const Term *probability = with              ? translate(t, with)
                            : element->mapped ? element->mapped
                                              : draw->uniform,
             *zero = term_of_int(t, 0);
  if (!probability) return false;
  if (term_value_kind(probability) != VALUE_NUMBER) return emit_untranslated(t);
  if (probability == draw->uniform) return follow_branch(t, draw, probability);
  const Term *negative = term_operate(t, IR_LESS, probability, zero);
  if (!negative || !gathering_add(t, &draw->probabilities, probability)) return false;
  emit_decline_if(t, "%s", term_truth(t, negative));
  return term_jump(t, term_operate(t, IR_EQUAL, probability, zero), true, skip) &&
         follow_branch(t, draw, probability);
}

static bool visit_branch(Translator *t, const Element *element, void *context) {
  DrawTerms *draw = context;
  const IrStep *step = draw->effects.step;
  JumpLabel skip = label_new(t);
  t->frame.slots[step->clause.slot] = element->term;
  bool runs_on = translate_bindings(t, step->clauses);
  if (runs_on && step->kind == IR_STEP_CHANCE)
    runs_on = visit_chance(t, draw, element, &skip);
  else if (runs_on)
    runs_on = (!step->expr || translate_jump(t, step->expr, false, &skip)) &&
              follow_branch(t, draw, term_of_int(t, 1));
  return emit_label(t, &skip, runs_on);
}

static bool run_draw(Translator *t, DecisionEffects effects) {
  const IrStep *step = effects.step;
  const Term *collection = translate(t, step->clause.expr);
  if (!collection) return false;
  bool by_chance = step->kind == IR_STEP_CHANCE,
       is_uniform = by_chance && !step->expr && term_value_kind(collection) != VALUE_MAP;
  DrawTerms draw = {.effects = effects};
  if (is_uniform) {
    draw.uniform = term_operate(t, IR_DIVIDE, term_of_int(t, 1), term_call(t, BUILTIN_LEN, &collection, 1));
    if (!draw.uniform) return false;
  }
  const char *node = leaves_add_outcome(t, &effects, by_chance ? OUTCOME_CHANCE : OUTCOME_ADVERSARY);
  draw.probabilities = gathering_start(t);
  const Term *total =
      gathering_reduce(t, &draw.probabilities, IR_REDUCE_SUM, iterate(t, collection, visit_branch, &draw));
  const char *wrong = !total ? NULL
                      : by_chance && !is_uniform
                          ? term_truth(t, term_operate(t, IR_NOT_EQUAL, total, term_of_int(t, 1)))
                          : "0";
  if (!wrong) return false;
  emit_decline_if(t, "%s || outcome_count == %s + 1", wrong, node);
  emit(t, "outcomes[%s].size = outcome_count - %s;", node, node);
  return true;
}

/* ---- A decision's lines ---- */

static bool run_effect(Translator *t, DecisionEffects *effects) {
  switch (effects->step->kind) {
  case IR_STEP_COST:
  case IR_STEP_REWARD: return charge(t, effects);
  case IR_STEP_NEXT:
    /* A run of `next` lines shares one copy. */
    if (!effects->next.touched || effects->step[-1].kind != IR_STEP_NEXT)
      effects->next = state_fork(t, effects->next);
    return iterate_clauses(t, effects->step->clauses, pass_next, effects);
  default: effects->ending = effects->step; return true;
  }
}

/* Those in a row are taken together, so that their tests can be joined. */
static bool run_clauses(Translator *t, DecisionEffects effects) {
  IrClauses clauses = {translator_new(t, (size_t)(effects.end - effects.step), sizeof(IrClause)), 0};
  for (const IrStep *step = effects.step; step != effects.end && step->kind == IR_STEP_CLAUSE; step++)
    clauses.items[clauses.count++] = step->clause;
  effects.step += clauses.count - 1;
  return iterate_clauses(t, clauses, go_on, &effects);
}

static bool run_steps(Translator *t, DecisionEffects effects) {
  if (t->abandoned) return false;
  const IrStep *step = effects.step;
  bool draws = step != effects.end && step_is_draw(step);
  if (effects.available && (draws || step == effects.end)) {
    emit_jump(t, NULL, effects.available);
    return false;
  }
  if (step == effects.end) return leaves_finish(t, &effects);
  if (step->clause.expr || step->expr) t->expr = step->clause.expr ? step->clause.expr : step->expr;
  if (draws) return run_draw(t, effects);
  if (step->kind == IR_STEP_CLAUSE) return run_clauses(t, effects);
  return (effects.available || run_effect(t, &effects)) && go_on(t, &effects);
}

static bool run_lines(Translator *t, DecisionEffects effects, const IrStep *steps, size_t count) {
  effects.step = steps;
  effects.end = count ? steps + count : steps;
  return run_steps(t, effects);
}

static bool run_decisions(Translator *t, DecisionEffects effects) {
  TermFrame outer = t->frame;
  bool runs_on = true;
  for (size_t i = 0; i < t->model->decision_count && runs_on; i++) {
    const IrDecision *decision = &t->model->decisions[i];
    frame_enter(t, decision->slot_count);
    runs_on = run_lines(t, effects, decision->steps, decision->step_count);
  }
  t->frame = outer;
  return runs_on;
}

bool moves_jump_if_any(Translator *t, JumpLabel *label) {
  if (t->model->kind == IR_PARTIZAN) return emit_untranslated(t);
  return run_decisions(t, (DecisionEffects){.available = label});
}

static bool run_for_players(Translator *t, DecisionEffects effects) {
  if (t->model->kind != IR_PARTIZAN) return run_decisions(t, effects);
  for (; effects.player <= PLAYER_RIGHT; effects.player++) {
    t->scope.state[t->model->state_count] = term_constant(t, value_of_member(&IR_PLAYERS[effects.player]));
    t->scope.lets = translator_new(t, t->model->let_count, sizeof(Term *));
    if (!run_decisions(t, effects)) return false;
  }
  return true;
}

static bool run_terminal(Translator *t, const IrTerminal *terminal) {
  JumpLabel not_ended = label_new(t);
  frame_enter(t, terminal->slot_count);
  if (translate_jump(t, terminal->condition, false, &not_ended))
    run_lines(t, (DecisionEffects){.in_terminal = true}, terminal->steps, terminal->step_count);
  return emit_label(t, &not_ended, false);
}

void moves_translate(Translator *t) {
  const IrModel *model = t->model;
  DecisionEffects effects = {.next = {.digits = state_unpack(t, "state"), .words = "state"}};
  if (!effects.next.digits) return;
  emit(t, "output->mover = %s;", model->kind == IR_MINIMAX ? "state[0] & 1" : "0");
  for (size_t i = 0; i < model->terminal_count; i++)
    if (!run_terminal(t, &model->terminals[i])) return;
  if (!run_for_players(t, effects)) return;
  if (model->kind == IR_MINIMAX) emit_decline_if(t, "!move_count");
  emit(t, "output->move_count = move_count, output->outcome_count = outcome_count, output->part_count = "
          "part_count;");
  emit(t, "return %d;", KERNEL_DONE);
}
