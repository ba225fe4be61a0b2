/* Warns of `a + b mod n` where `(a + b) mod n` was meant. The first is often right, as in `1 + i mod n` and
   `n div 10 + n mod 10`, so the warning needs a further sign. */
#include <math.h>

#include "lang/lower/lower.h"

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

static double number_or(const Node *node, double otherwise) {
  return node->kind == NODE_NUMBER ? strtod(node->text, NULL) : otherwise;
}

/* Whether it is a number below the limit, or a list of such. */
static bool is_below(const Node *node, double limit) {
  if (node->kind != NODE_LIST && node->kind != NODE_SET) return number_or(node, limit) < limit;
  NODES_EACH (item, node->items)
    if (!is_below(item, limit)) return false;
  return node->items.count;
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
        is_below(remainder->first, number_or(remainder->items.tail->first, 2)))
      warn(frame, chain, remainder);
  }
}

/* The other side looks like a remainder: a + b mod 2 == 1, or a + b mod 2 == c mod 2. */
static void check_side(CodeFrame *frame, const Node *sum, const Node *other, bool is_order) {
  if (sum->kind != NODE_CHAIN || !is_bare_remainder(sum->items.tail)) return;
  const Node *remainder = sum->items.tail->first, *divisor = remainder->items.tail->first;
  if (divides(sum->first) || span_same_text(sum->first->span, remainder->first->span)) return;
  NODES_EACH (link, sum->items)
    if (link->next && divides(link)) return;
  bool is_alike = ends_in(other, IR_MODULO) && span_same_text(other->items.tail->first->span, divisor->span);
  /* `1 + i mod n` counts from 1, so there only a smaller number is a sign. */
  double limit = fmin(number_or(divisor, is_order ? 2 : INFINITY), number_or(sum->first, INFINITY));
  if (sum->first->kind == NODE_NUMBER && sum->items.tail->op == IR_SUBTRACT) return;
  if ((is_alike && sum->first->kind != NODE_NUMBER) || is_below(other, limit)) warn(frame, sum, remainder);
}

void remainders_check_comparison(CodeFrame *frame, const Node *comparison) {
  const Node *link = comparison->items.head;
  if (link->next) return;
  bool is_order = link->op >= IR_LESS && link->op <= IR_GREATER_EQUAL;
  check_side(frame, comparison->first, link->first, is_order);
  check_side(frame, link->first, comparison->first, is_order);
}
