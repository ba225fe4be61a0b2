#include "runtime/report/game/games.h"

#include "runtime/model/moves.h"
#include "runtime/report/picture.h"
#include "runtime/value/text.h"
#include "support/utf8.h"

enum { LONGEST_PARAMETER = 16, LONGEST_STATE = 60, LONGEST_SUM = 100, MOST_PICTURES = 4 };

const char *report_game(Report *report, const Game *game) {
  Value value = value_of_game(game);
  const char *text = report_value(report, value);
  value_release(value);
  return text;
}

static void write_argument(Report *report, Buffer *out, Value position, const IrVariable *argument) {
  size_t start = out->length;
  Value value = position_argument(position, argument);
  value_write(out, value);
  bool is_drawn = argument->is_state && picture_exists(position) && value_is_collection(value);
  bool can_spare = is_drawn || !argument->is_state;
  size_t most = is_drawn ? 0 : can_spare ? LONGEST_PARAMETER : LONGEST_STATE;
  if (report->options.full || out->length - start <= most) return;
  report->shortened = true;
  buffer_truncate(out, start);
  if (can_spare)
    buffer_add(out, "…");
  else
    value_write_briefly(out, value, LONGEST_STATE);
}

static void write_position(Report *report, Buffer *out, Value position) {
  const IrModel *model = position_model(position);
  buffer_add(out, model->name);
  for (size_t i = 0; i < model->argument_count; i++) {
    buffer_add(out, i ? ", " : "(");
    write_argument(report, out, position, model->arguments[i]);
  }
  if (model->argument_count) buffer_add_char(out, ')');
}

const char *report_game_position(Report *report, Value game) {
  if (!value_has_positions(game) || sum_is_empty(game)) return report_value(report, game);
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  Buffer out = {0};
  for (size_t i = 0; i < count; i++) {
    if (out.length > LONGEST_SUM && !report->options.full) {
      report->shortened = true;
      buffer_add(&out, " + …");
      break;
    }
    bool negative = value_kind(parts[i]) == VALUE_NEGATIVE;
    buffer_add(&out, i ? (negative ? " - " : " + ") : negative ? "-" : "");
    if (value_has_positions(parts[i]))
      write_position(report, &out, sum_unsigned_part(parts[i]));
    else
      buffer_add(&out, report_value(report, parts[i]));
  }
  return document_take(report->document, &out);
}

const char *report_game_part(Report *report, const WrittenPart *part) {
  if (!part->differs) return report_game_position(report, part->game);
  Buffer out = {0};
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    buffer_add(&out, side == SIDE_LEFT ? "{" : "|");
    for (size_t i = 0; i < part->options[side].count; i++)
      buffer_format(&out, "%s%s", i ? ", " : "", report_game(report, part->options[side].items[i]));
  }
  buffer_add_char(&out, '}');
  return document_take(report->document, &out);
}

const char *report_game_sum(Report *report, const WrittenGame *written) {
  Buffer out = {0};
  ARRAY_EACH (part, &written->parts) {
    const char *name = report_game_part(report, part);
    if (!out.length || (*name != '-' && *name != '+'))
      buffer_format(&out, "%s%s", out.length ? " + " : "", name);
    else if (value_has_positions(part->game))
      buffer_format(&out, " - %s", name + 1);
    else
      buffer_format(&out, " + (%s)", name);
  }
  return out.length ? document_take(report->document, &out) : "0";
}

/* A value that has become 0 keeps its place. */
WrittenGame written_game_after(const WrittenGame *written, const GameMove *move) {
  WrittenGame after = {0};
  size_t count;
  const Value *pieces = sum_parts(&move->result, &count);
  if (!value_has_positions(written->parts.items[move->part].game)) count = 1;
  for (size_t i = 0; i < written->parts.count; i++) {
    if (i != move->part) ARRAY_PUSH(&after.parts, written->parts.items[i]);
    for (size_t piece = 0; i == move->part && piece < count; piece++)
      ARRAY_PUSH(&after.parts, {.game = pieces[piece]});
  }
  return after;
}

/* A heap that cannot be moved in, such as one of 2 in Grundy's game, is still there to be seen. */
static Value unless_gone(Machine *machine, Span span, Value part) {
  bool has_size = value_is_stored_as(part, VALUE_POSITION) && position_model(part)->state_count;
  for (uint32_t i = 0; has_size && i < position_model(part)->state_count; i++) {
    Value size = value_compound(part)->items[i];
    has_size = value_is_small(size) && value_small(size) > 0;
  }
  return has_size ? value_retain(part) : moves_unless_ended(machine, span, part);
}

Value game_trimmed(Report *report, Value game) {
  if (!value_is_stored_as(game, VALUE_SUM) || sum_is_empty(game)) return value_retain(game);
  Value live = sum_map(report->machine, report->span, game, unless_gone);
  if (!value_is_none(live) && sum_is_empty(live))
    value_replace(&live, value_retain(value_compound(game)->items[0]));
  return live;
}

const char *report_game_move(Report *report, const GameMove *move) {
  if (value_kind(move->decision) == VALUE_DECISION) return report_value(report, move->decision);
  return document_format(report->document, "to %s", report_value(report, move->result));
}

/* ---- Pictures ---- */

static const char *side_by_side(Document *document, const char *left, const char *right) {
  Buffer out = {0};
  size_t width = lines_width(left);
  for (bool first = true; *left || *right;
       left = line_after(left), right = line_after(right), first = false) {
    if (!first) buffer_add_char(&out, '\n');
    buffer_add_bytes(&out, left, line_length(left));
    if (!line_length(right)) continue;
    buffer_repeat(&out, " ", width - line_width(left));
    buffer_add(&out, first ? "  +  " : "     ");
    buffer_add_bytes(&out, right, line_length(right));
  }
  return document_take(document, &out);
}

bool report_game_picture(Report *report, Value game, Picture **sum) {
  size_t count;
  const Value *parts = sum_parts(&game, &count);
  *sum = NULL;
  for (size_t i = 0; i < count; i++)
    if (count > MOST_PICTURES || !picture_exists(sum_unsigned_part(parts[i]))) return true;
  for (size_t i = 0; i < count; i++) {
    Picture *picture;
    if (!report_picture(report, sum_unsigned_part(parts[i]), &picture)) return false;
    if (!picture) continue;
    picture->negated = value_kind(parts[i]) == VALUE_NEGATIVE;
    picture->before = *sum;
    if (picture->negated) picture->lines = document_format(report->document, "minus\n%s", picture->lines);
    if (*sum) picture->lines = side_by_side(report->document, (*sum)->lines, picture->lines);
    *sum = picture;
  }
  return true;
}

bool report_game_row_picture(Report *report, Table *table, Value game) {
  Picture *picture;
  if (!report_game_picture(report, game, &picture)) return false;
  table_picture(table, picture);
  return true;
}
