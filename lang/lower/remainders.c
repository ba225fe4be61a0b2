/* Warns of `a + b mod n` where `(a + b) mod n` was meant. The first is often right, as in `1 + i mod n` and
   `n div 10 + n mod 10`, so the warning needs a further sign. */
#include "lang/lower/context.h"

static bool ends_in(const Node *node, IrOp op) {
  return node->kind == NODE_CHAIN && node->items.tail->op == op;
}

static bool is_bare_remainder(const Node *link) {
  return (link->op == IR_ADD || link->op == IR_SUBTRACT) && ends_in(link->first, IR_MODULO) &&
         !link->first->parenthesized;
}

/* Whether an operand or a link of a chain has a `mod` or a `div`. */
static bool divides(const Node *node) {
  if (node->kind == NODE_LINK)
    return node->op == IR_MODULO || node->op == IR_FLOOR_DIVIDE || divides(node->first);
  if (node->kind != NODE_CHAIN) return false;
  NODES_EACH (link, node->items)
    if (divides(link)) return true;
  return divides(node->first);
}

/* Whether it is a number that `mod` would leave as it is. If the divisor is not a literal, only 0 and 1
 * count. */
static bool is_below(const Node *number, const Node *divisor) {
  return number->kind == NODE_NUMBER &&
         strtod(number->text, NULL) < (divisor->kind == NODE_NUMBER ? strtod(divisor->text, NULL) : 2);
}

static void warn(CodeFrame *frame, const Node *sum, const Node *remainder) {
  const Node *divisor = remainder->items.tail->first, *last = remainder->first;
  NODES_EACH (link, remainder->items)
    if (link->next) last = link->first;
  Span dividend = span_join(remainder->first->span, last->span),
       whole = span_join(sum->first->span, last->span);
  diagnostic_help(problems_warning(frame->compiler->problems, remainder->span,
                                   "this `mod` takes the remainder of `%.*s` alone, not of `%.*s`",
                                   BRIEF_TEXT(dividend), BRIEF_TEXT(whole)),
                  "write `(%.*s) mod %.*s`; if it is right as it is, write `(%.*s)`", BRIEF_TEXT(whole),
                  BRIEF_TEXT(divisor->span), BRIEF_TEXT(remainder->span));
}

/* i + 1 mod n */
void remainders_check_chain(CodeFrame *frame, const Node *chain) {
  NODES_EACH (link, chain->items) {
    const Node *remainder = link->first;
    if (is_bare_remainder(link) && remainder->items.count == 1 &&
        is_below(remainder->first, remainder->items.tail->first))
      warn(frame, chain, remainder);
  }
}

/* a + b mod 2 == 1, and a + b mod 2 == c mod 2 */
static void check_side(CodeFrame *frame, const Node *sum, const Node *other) {
  if (sum->kind != NODE_CHAIN || !is_bare_remainder(sum->items.tail)) return;
  const Node *remainder = sum->items.tail->first, *divisor = remainder->items.tail->first;
  if (sum->first->kind == NODE_NUMBER || divides(sum->first) ||
      span_same_text(sum->first->span, remainder->first->span))
    return;
  NODES_EACH (link, sum->items)
    if (link->next && divides(link)) return;
  bool is_alike = ends_in(other, IR_MODULO) && span_same_text(other->items.tail->first->span, divisor->span);
  if (is_alike || is_below(other, divisor)) warn(frame, sum, remainder);
}

void remainders_check_comparison(CodeFrame *frame, const Node *comparison) {
  const Node *link = comparison->items.head;
  if (link->next || (link->op != IR_EQUAL && link->op != IR_NOT_EQUAL)) return;
  check_side(frame, comparison->first, link->first);
  check_side(frame, link->first, comparison->first);
}
