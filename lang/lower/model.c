/* The lines of a model or game other than its variables and functions, and the rules on how they combine. */
#include "lang/lower/lower.h"

const char *model_kind_phrase(IrModelKind kind) {
  static const char *const phrases[] = {[IR_MODEL] = "a model",
                                        [IR_IMPARTIAL] = "an impartial game",
                                        [IR_PARTIZAN] = "a partizan game",
                                        [IR_MINIMAX] = "a minimax game"};
  return phrases[kind];
}

/* ---- The objective ---- */

static const char *const TOTALS[] = {[IR_TOTAL_SUM] = "",
                                     [IR_TOTAL_MAX] = "max",
                                     [IR_TOTAL_MIN] = "min",
                                     [IR_TOTAL_PRODUCT] = "product",
                                     [IR_TOTAL_AVERAGE] = "average"};
static const char *const AMOUNTS[] = {
    [IR_AMOUNT_STEPS] = "steps", [IR_AMOUNT_COST] = "cost", [IR_AMOUNT_REWARD] = "reward"};

static int position_of(const char *word, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(word, words[i]) == 0) return (int)i;
  return -1;
}

static void report_objective(CodeFrame *frame, const Node *line) {
  Diagnostic *error = REPORT(frame, line->span, "`%.*s` is not an objective", BRIEF_TEXT(line->span));
  const char *meant = spelling_nearest(line->items.tail->text, AMOUNTS, COUNT_OF(AMOUNTS));
  if (meant) diagnostic_help(error, "did you mean `%s`?", meant);
  const char *first = line->items.head->text;
  if (strcmp(first, "expected") == 0 || strcmp(first, "total") == 0)
    diagnostic_help(error, "leave out `%s`: an objective is always about the expected total", first);
  if (strcmp(first, "probability") == 0 || strcmp(first, "chance") == 0)
    diagnostic_help(error,
                    "a probability is the expected reward when success pays 1: `terminal c { reward 1 }`");
  diagnostic_help(
      error, "write `minimize steps`, `minimize cost`, `maximize reward` or `maximize steps`, and give the "
             "amounts on `cost` or `reward` lines");
  diagnostic_help(error, "`max`, `min`, `product` or `average` may come before `cost` and `reward`");
}

static bool read_objective(const Node *line, IrObjective *objective) {
  int amount = position_of(line->items.tail->text, AMOUNTS, COUNT_OF(AMOUNTS));
  int total =
      line->items.count == 1 ? IR_TOTAL_SUM : position_of(line->items.head->text, TOTALS, COUNT_OF(TOTALS));
  if (amount < 0 || total < 0 || line->items.count > 2) return false;
  *objective = (IrObjective){line->kind == NODE_MAXIMIZE, (IrTotal)total, (IrAmount)amount, line->span};
  return amount != IR_AMOUNT_STEPS || total == IR_TOTAL_SUM;
}

static bool is_objective(const Node *line) {
  return line->kind == NODE_MINIMIZE || line->kind == NODE_MAXIMIZE;
}

/* The objective is lowered first, since decisions are checked against it. The default allows every kind of
 * line, so a missing objective causes no further errors. */
static void lower_objective(CodeFrame *frame, const Node *statement) {
  IrModel *model = frame->model->ir;
  model->objective = (IrObjective){model->kind == IR_MINIMAX, IR_TOTAL_SUM, IR_AMOUNT_REWARD, model->span};
  NODES_EACH (line, statement->items) {
    if (!is_objective(line)) continue;
    IrObjective objective;
    if (read_objective(line, &objective))
      model->objective = objective;
    else
      report_objective(frame, line);
    return;
  }
  if (model->kind == IR_MODEL && !frame->model->has_broken_line)
    diagnostic_help(
        REPORT(frame, model->span, "`%s` has no objective", model->name),
        "add a line that says what is best: `minimize steps`, `minimize cost` or `maximize reward`");
}

/* ---- Other lines ---- */

static void lower_discount(CodeFrame *frame, const Node *line) {
  IrModel *model = frame->model->ir;
  model->discount = lower_code(frame, line->first);
  if (model->objective.total == IR_TOTAL_SUM) return;
  Diagnostic *error =
      REPORT(frame, line->span, "`discount` cannot be used with `%.*s`", BRIEF_TEXT(model->objective.span));
  diagnostic_help(error, "only a sum can be discounted: remove this line, or the `%s`",
                  TOTALS[model->objective.total]);
  diagnostic_place(error, model->objective.span, "the objective is here");
}

bool resolve_state(CodeFrame *frame, const Node *name, const char *keyword, uint32_t *state) {
  const IrModel *model = frame->model->ir;
  bool failed;
  const Symbol *symbol = scope_get(&frame->model->scope, NAMESPACE_VALUES, name->text);
  if (!symbol) symbol = scope_resolve(frame, name, NAMESPACE_VALUES, &failed);
  if (symbol) analysis_resolve(ANALYSIS(frame), name->span, symbol->span);
  *state = symbol ? symbol->use.index : 0;
  if (symbol && symbol->use.op == IR_STATE && *state < model->state_count) return true;
  if (unknown_is_excused(frame, name->text)) return false;
  Diagnostic *error = REPORT(frame, name->span, "`%s` needs a `state` of `%s`, but `%s` is %s", keyword,
                             model->name, name->text, symbol ? symbol_role(symbol) : "not declared");
  Spelling spelling = {.word = name->text};
  for (uint32_t i = 0; i < model->state_count; i++) spelling_offer(&spelling, model->states[i]->name);
  if (symbol && symbol->use.op == IR_STATE)
    diagnostic_help(error, "in a partizan game the players always alternate; a minimax game may set `turn`");
  else if (spelling.best && !symbol)
    diagnostic_help(error, "did you mean `%s`?", spelling.best);
  else
    diagnostic_help(error, "only the state changes during play: declare it in the model as `state %s = …`",
                    name->text);
  if (symbol && symbol->use.op != IR_STATE)
    diagnostic_place(error, symbol->span, "`%s` is declared here", name->text);
  return false;
}

static void refuse_second_line(CodeFrame *frame, const char *word, const Node *variable, Span first,
                               Span second, const char *help) {
  Diagnostic *error = REPORT(frame, second, "`%s` has two `%s` lines", variable->text, word);
  diagnostic_help(error, "%s", help);
  diagnostic_place(error, first, "the first is here");
}

static void lower_symmetry(CodeFrame *frame, const Node *line) {
  IrModel *model = frame->model->ir;
  IrSymmetry symmetry = {.value = lower_code(frame, line->second), .span = line->span};
  if (!resolve_state(frame, line->first, "symmetry", &symmetry.state)) return;
  for (uint32_t i = 0; i < model->symmetry_count; i++) {
    if (model->symmetries[i].state != symmetry.state) continue;
    refuse_second_line(frame, "symmetry", line->first, model->symmetries[i].span, line->span,
                       "make them one, which picks a single form among all the equal ones");
    return;
  }
  model->symmetries[model->symmetry_count++] = symmetry;
}

static void lower_preference(CodeFrame *frame, const Node *line) {
  IrModel *model = frame->model->ir;
  IrPreference preference = {.more = node_is_name(line->first, "more"), .span = line->span};
  if (!preference.more && !node_is_name(line->first, "less")) {
    diagnostic_help(
        REPORT(frame, line->first->span, "`prefer` needs `less` or `more`, but this is `%s`",
               line->first->text),
        "write `prefer less time` if, with the other variables equal, less `time` is never worse");
    return;
  }
  if (!resolve_state(frame, line->second, "prefer", &preference.state)) return;
  for (uint32_t i = 0; i < model->preference_count; i++) {
    if (model->preferences[i].state != preference.state) continue;
    refuse_second_line(frame, "prefer", line->second, model->preferences[i].span, line->span,
                       "it can have only one: remove the other");
    return;
  }
  model->preferences[model->preference_count++] = preference;
}

static void lower_sees(CodeFrame *frame, const Node *line) {
  const Node *whose = line->first, *seen = line->second;
  IrSees sees = {lower_code(frame, seen), NEW(frame->compiler, Span, seen->items.count + 1),
                 .span = line->span};
  if (seen->kind == NODE_TUPLE && seen->items.count > 1) {
    NODES_EACH (item, seen->items) sees.parts[sees.part_count++] = item->span;
  } else if (sees.value.expr->op > IR_MEMBER) {
    sees.parts[sees.part_count++] = seen->span;
  }
  IrSees *place = &frame->model->ir->sees[node_is_name(whose, "Right")];
  if (!node_is_name(whose, "Left") && !node_is_name(whose, "Right")) {
    diagnostic_help(
        REPORT(frame, whose->span, "`sees` needs a player, `Left` or `Right`, but this is `%s`", whose->text),
        "write a line for each player who does not see everything, as in `sees Left = (my_card, bids)`");
  } else if (place->value.expr) {
    Diagnostic *error = REPORT(frame, line->span, "%s has two `sees` lines", whose->text);
    diagnostic_help(error, "make them one, as in `sees %s = (this, that)`", whose->text);
    diagnostic_place(error, place->span, "the first is here");
  } else {
    *place = sees;
  }
}

static void lower_known(CodeFrame *frame, const Node *line) {
  IrModel *model = frame->model->ir;
  IrKnown known = {lower_code(frame, line->first), lower_code(frame, line->second), line->span};
  if (line->second) known.unless.expr = build_unary(frame, IR_NOT, line->second->span, known.unless.expr);
  model->knowns[model->known_count++] = known;
}

/* Several lines are one call of `beside`. */
static IrCode lower_views(const CodeFrame *outer, Nodes lines) {
  CodeFrame frame = {.compiler = outer->compiler, .file = outer->file, .model = outer->model};
  uint32_t count = 0, total = (uint32_t)nodes_count(lines, NODE_VIEW);
  IrExpr *all = build_builtin(&frame, BUILTIN_BESIDE, outer->model->ir->span, total);
  NODES_EACH (line, lines)
    if (line->kind == NODE_VIEW) all->operands[count++] = lower_expression(&frame, line->first);
  return (IrCode){count > 1 ? all : count ? all->operands[0] : NULL, frame.slot_count};
}

static void lower_line(CodeFrame *frame, const Node *line) {
  IrModel *model = frame->model->ir;
  switch (line->kind) {
  case NODE_DECISION: lower_decision(frame, line, &model->decisions[model->decision_count++]); break;
  case NODE_TERMINAL: lower_terminal(frame, line, &model->terminals[model->terminal_count++]); break;
  case NODE_SYMMETRY: lower_symmetry(frame, line); break;
  case NODE_PREFER: lower_preference(frame, line); break;
  case NODE_SEES: lower_sees(frame, line); break;
  case NODE_KNOWN: lower_known(frame, line); break;
  case NODE_DISCOUNT: lower_discount(frame, line); break;
  case NODE_BOUND: model->bound = lower_code(frame, line->first); break;
  case NODE_ESTIMATE: model->estimate = lower_code(frame, line->first); break;
  case NODE_MISERE: model->misere = true; break;
  default: break;
  }
}

static void refuse_repeats(CodeFrame *frame, const Node *statement, NodeKind kind) {
  const Node *first = NULL;
  NODES_EACH (line, statement->items) {
    if ((is_objective(line) ? NODE_MINIMIZE : line->kind) != kind) continue;
    if (first) {
      Diagnostic *error =
          is_objective(line)
              ? REPORT(frame, line->span, "`%s` has two objectives", statement->first->text)
              : REPORT(frame, line->span, "`%s` has two `%s` lines", statement->first->text, line->text);
      diagnostic_help(error, "it can have only one: remove the other");
      diagnostic_place(error, first->span, "the first is here");
    }
    if (!first) first = line;
  }
}

void lower_model(CodeFrame *frame, const Node *statement) {
  static const NodeKind single[] = {NODE_MINIMIZE, NODE_DISCOUNT, NODE_BOUND, NODE_ESTIMATE, NODE_MISERE};
  IrModel *model = frame->model->ir;
  model->decisions = NEW(frame->compiler, IrDecision, nodes_count(statement->items, NODE_DECISION));
  model->terminals = NEW(frame->compiler, IrTerminal, nodes_count(statement->items, NODE_TERMINAL));
  model->symmetries = NEW(frame->compiler, IrSymmetry, nodes_count(statement->items, NODE_SYMMETRY));
  model->preferences = NEW(frame->compiler, IrPreference, nodes_count(statement->items, NODE_PREFER));
  model->knowns = NEW(frame->compiler, IrKnown, nodes_count(statement->items, NODE_KNOWN));
  for (size_t i = 0; i < COUNT_OF(single); i++) refuse_repeats(frame, statement, single[i]);
  lower_objective(frame, statement);
  NODES_EACH (line, statement->items) lower_line(frame, line);
  model->view = lower_views(frame, statement->items);
  lower_goal(frame, statement);
  if (ir_has_secrets(model) && model->symmetry_count)
    diagnostic_help(
        REPORT(frame, model->symmetries[0].span, "`symmetry` cannot be used in a game with `sees`"),
        "remove this line: where players do not know the position, it has no value of its own that another "
        "could share");
  if (model->misere && model->known_count)
    diagnostic_help(REPORT(frame, model->knowns->span,
                           "`known` cannot be used with `misere`: such a position has no value"),
                    "under misère play no nimber can stand for a position in every sum: remove this line");
  if (model->kind == IR_MINIMAX && !model->terminal_count && !model->has_finish &&
      !frame->model->has_broken_line)
    diagnostic_help(REPORT(frame, model->span, "the minimax game `%s` has no `terminal` line", model->name),
                    "say where play ends and what Left gets there, as in `terminal stuck { reward 1 }`");
}
