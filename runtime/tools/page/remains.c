/* The solved graph drops the parts of a sum in which nobody can move. A picture still needs them: a lone free
   square of Domineering is not covered, and an empty pile keeps its place. */
#include "runtime/tools/page/page.h"

static bool write_remains(Buffer *out, const PositionGraph *graph, Value result, BoardSize board) {
  size_t count, start = out->length;
  const Value *parts = sum_parts(&result, &count);
  bool ok = true, some_ended = false;
  buffer_add(out, "\"remains\":[");
  for (size_t i = 0; ok && i < count; i++) {
    bool ended;
    if (i) buffer_add(out, "\n,");
    ok = moves_ended(graph->machine, graph->span, parts[i], &ended);
    some_ended |= ok && ended;
    if (ok && ended)
      ok = views_write_part(out, graph, parts[i], board);
    else
      buffer_add(out, "null");
  }
  buffer_add(out, "]\n,");
  if (!some_ended) buffer_truncate(out, start);
  return ok;
}

bool remains_write(Buffer *out, const PositionGraph *graph, Value position, const PositionMove *move,
                   BoardSize board) {
  if (!graph->rules.is_combinatorial) return true;
  bool in_sum = value_kind(position) == VALUE_SUM;
  size_t count, index = in_sum ? (size_t)value_small(collection_at(move->decision, 0)) - 1 : 0;
  Value part = sum_parts(&position, &count)[index];
  if (!value_has_positions(part)) return true;
  Value decision = in_sum ? collection_at(move->decision, 1) : value_retain(move->decision);
  Moves moves = {0};
  MoveFilter filter = {.decision = decision, .for_both_players = true};
  bool ok = moves_filter(graph->machine, graph->span, part, filter, &moves);
  for (size_t i = 0; ok && i < moves.decisions.count; i++) {
    if (moves.tree.moves.items[i].player != move->player) continue;
    ok = write_remains(out, graph, moves_position(&moves, moves_outcome(&moves, i)), board);
    break;
  }
  moves_free(&moves);
  value_release(decision);
  return ok;
}
