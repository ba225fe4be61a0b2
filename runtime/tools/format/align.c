/* What the author has lined up stays lined up.

   Tokens of successive lines that stand one above the other form a run. Each keeps the spaces that it has
   beyond the usual ones, less those that the whole run has. So a table keeps its shape, while a token that
   lines up with nothing, or only by chance, loses its padding. */
#include <limits.h>

#include "runtime/tools/format/pieces.h"

/* An element of more tokens is not taken for a cell of a table. */
enum { LONGEST_CELL = 8 };

static bool ends_cell(const FormatPiece *piece) {
  return piece->kind == ',' || format_closes(piece->kind);
}

static bool follows_separator(const FormatPiece *piece) {
  return piece[-1].kind == ',' || piece[-1].kind == ':' || format_opens(piece[-1].kind);
}

static bool starts_cell(const FormatPiece *piece) {
  return !piece->starts_statement && piece->kind != ';' && follows_separator(piece) && !ends_cell(piece);
}

static bool starts_number(const FormatPiece *piece) {
  return (piece->kind == TOKEN_NUMBER || piece->kind == '-') && starts_cell(piece);
}

/* The comma or closer after the cell that starts here, or NULL. */
static const FormatPiece *end_of_cell(const FormatPiece *piece) {
  for (int i = 0; i < LONGEST_CELL && !format_opens(piece[i].kind) && !piece[i + 1].starts_line; i++)
    if (ends_cell(&piece[i + 1])) return &piece[i + 1];
  return NULL;
}

/* The one that starts in the column, among those from `line` up to `end`, or NULL. */
static const FormatPiece *piece_in_column(const FormatPiece *line, const FormatPiece *end, int column) {
  while (line < end) {
    const FormatPiece *middle = line + (end - line) / 2;
    if (middle->start == column) return middle;
    if (middle->start < column)
      line = middle + 1;
    else
      end = middle;
  }
  return NULL;
}

static const FormatPiece *cell_ending_above(const FormatPiece *line, const FormatPiece *end,
                                            const FormatPiece *piece) {
  const FormatPiece *own_end = starts_cell(piece) ? end_of_cell(piece) : NULL;
  const FormatPiece *other_end = own_end ? piece_in_column(line, end, own_end->start) : NULL;
  for (int i = 1; other_end && i <= LONGEST_CELL && i <= other_end - line; i++)
    if (starts_cell(other_end - i)) return end_of_cell(other_end - i) == other_end ? other_end - i : NULL;
  return NULL;
}

static bool may_be_padded(const FormatPiece *piece) {
  return piece->starts_line ? starts_number(piece) : !piece->is_heading && !ends_cell(piece);
}

/* The piece of the line above that this one lines up with, at the right or at the left; or NULL. */
static const FormatPiece *partner_above(const FormatPiece *line, const FormatPiece *end,
                                        const FormatPiece *piece) {
  if (!may_be_padded(piece)) return NULL;
  const FormatPiece *other = cell_ending_above(line, end, piece);
  if (other) return may_be_padded(other) ? other : NULL;
  other = piece_in_column(line, end, piece->start);
  if (!other || other->starts_line || piece->starts_line || !may_be_padded(other)) return NULL;
  return other->kind == piece->kind || (starts_cell(other) && starts_cell(piece)) ? other : NULL;
}

/* `margin` is where lines start in the innermost bracket. Only a number may have less than the usual space:
   in
   `[ 1,-2]`, the sign has taken it. */
static int padding_of(const FormatPiece *piece, int margin) {
  if (piece->starts_line) return piece->start - margin;
  int padding = piece->start - piece[-1].end - piece->space;
  return padding > 0 || starts_number(piece) ? padding : 0;
}

/* The file or a bracket. */
typedef struct AlignLevel {
  int margin;
  int commas; /* so far in this line */
} AlignLevel;

typedef struct AlignedPiece {
  size_t run, depth;
  int padding, commas;
  const FormatPiece *piece, *line;
} AlignedPiece;

/* In a table, what stands in one column plays the same part in each line. */
static bool play_the_same_part(const AlignedPiece *upper, const AlignedPiece *lower) {
  const FormatPiece *a = upper->piece, *b = lower->piece;
  if (upper->depth != lower->depth || upper->commas != lower->commas) return false;
  if (lower->depth > 1 && lower->line->starts_statement && upper->line->kind != lower->line->kind)
    return false;
  if (!starts_cell(a) || !starts_cell(b))
    return a[-1].kind == b[-1].kind || (token_ends_value(a[-1].kind) && token_ends_value(b[-1].kind));
  /* The first in a bracket is padded only to make it end where the other does. */
  if (!format_opens(a[-1].kind) && !format_opens(b[-1].kind)) return true;
  return end_of_cell(a) && end_of_cell(b) && end_of_cell(a)->start == end_of_cell(b)->start;
}

void format_align(FormatPieces *code) {
  AlignedPiece *aligned = memory_new(code->count, sizeof *aligned);
  ARRAY(int) least = {0}; /* of the paddings in each run */
  ARRAY(AlignLevel) levels = {0};
  ARRAY_PUSH(&levels, (AlignLevel){0});
  const FormatPiece *above = code->items, *line = code->items;
  for (size_t i = 0; i < code->count; i++) {
    const FormatPiece *piece = &code->items[i];
    AlignLevel *level = &ARRAY_LAST(&levels);
    if (piece->starts_line) {
      above = line;
      line = piece;
      level->commas = 0;
    }
    AlignedPiece *own = &aligned[i];
    *own = (AlignedPiece){least.count,   levels.count, padding_of(piece, level->margin),
                          level->commas, piece,        line};
    const FormatPiece *partner = partner_above(above, line, piece);
    if (partner && play_the_same_part(&aligned[partner - code->items], own))
      own->run = aligned[partner - code->items].run;
    else
      ARRAY_PUSH(&least, INT_MAX);
    if (own->padding < least.items[own->run]) least.items[own->run] = own->padding;
    level->commas += piece->kind == ',';
    if (format_opens(piece->kind))
      ARRAY_PUSH(&levels,
                 (AlignLevel){.margin = piece[1].starts_line ? line->start + FORMAT_INDENT : piece->end});
    if (format_closes(piece->kind)) levels.count--;
  }
  for (size_t i = 0; i < code->count; i++)
    code->items[i].space += aligned[i].padding - least.items[aligned[i].run];
  ARRAY_FREE(&levels);
  ARRAY_FREE(&least);
  free(aligned);
}

/* ---- Comments ---- */

enum { USUAL_COMMENT_GAP = 4 };

/* Puts the comment where it would be if it lined up with no other: as far from its line's code as it was, or
   on a line of its own above the code that follows. */
static void place_alone(FormatPiece *comment, const FormatPiece *next) {
  if (comment->starts_line) {
    bool is_inside = format_closes(next->kind) || next->kind == TOKEN_BLOCK_END;
    comment->column = next->column - next->space + (is_inside ? FORMAT_INDENT : 0);
    return;
  }
  int gap = comment->start - next[-1].end;
  comment->space = gap ? gap : USUAL_COMMENT_GAP;
  comment->column = format_end(next - 1) + comment->space;
}

/* Comments after code stay in one column if they were, as do the lines that go on with one of them. Gives the
   comment after those. */
static FormatPiece *place_together(FormatPiece *first, const FormatPiece *end) {
  int widest = 0, least_gap = INT_MAX;
  FormatPiece *after = first;
  for (; after < end && after->start == first->start; after++) {
    if (after->starts_line && after->line != after[-1].line + 1) break;
    if (after->starts_line) continue;
    if (after->column - after->space > widest) widest = after->column - after->space;
    if (after->space < least_gap) least_gap = after->space;
  }
  for (FormatPiece *comment = first; comment < after; comment++) comment->column = widest + least_gap;
  return after;
}

void format_place_comments(FormatLayout *layout) {
  const FormatPiece *next = layout->code.items;
  ARRAY_EACH (comment, &layout->comments) {
    while (next->span.start < comment->span.start) next++;
    place_alone(comment, next);
  }
  if (!layout->comments.count) return;
  for (FormatPiece *comment = layout->comments.items, *end = comment + layout->comments.count; comment < end;)
    comment = comment->starts_line ? comment + 1 : place_together(comment, end);
}
