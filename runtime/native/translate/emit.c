#include "runtime/native/translate/emit.h"

#include <inttypes.h>
#include <math.h>

/* The compiler's time grows with the lines, and it counts against what the kernel saves. */
enum { MOST_LINES_UNROLLED = 2000, MOST_LINES = 20000, MOST_TABLE_ENTRIES = 1 << 23 };
/* Arrays lie on the stack, and no kernel checks how much of it is left. */
enum { MOST_CELLS_IN_ALL = 1 << 18 };

/* Declares `text`, the formatted arguments. */
#define FORMAT_TEXT(format)                                                                                  \
  va_list arguments;                                                                                         \
  va_start(arguments, format);                                                                               \
  const char *text = arena_vformat(&t->arena, format, arguments);                                            \
  va_end(arguments)

const char *code(Translator *t, const char *format, ...) {
  FORMAT_TEXT(format);
  return text;
}

const char *code_of_int(Translator *t, int64_t integer) {
  if (integer == INT64_MIN) return "(-9223372036854775807L - 1)";
  return integer < 0 ? code(t, "(%" PRId64 "L)", integer) : code(t, "%" PRId64 "L", integer);
}

const char *code_name(Translator *t) {
  return code(t, "v%u", ++t->names);
}

static CodeLine *insert_line(Translator *t, CodeLine line) {
  line.next = t->piece->last->next;
  return t->piece->last = t->piece->last->next = arena_copy(&t->arena, &line, 1, sizeof line);
}

static void count_line(Translator *t) {
  t->abandoned |= ++t->lines > (t->unroll_limit > 1 ? MOST_LINES_UNROLLED : MOST_LINES);
}

static void add_line(Translator *t, const char *text) {
  insert_line(t, (CodeLine){CODE_TEXT, .text = text});
  count_line(t);
}

void emit(Translator *t, const char *format, ...) {
  FORMAT_TEXT(format);
  t->open_jump.first = NULL;
  add_line(t, text);
}

static const char *declare(Translator *t, const char *type, const char *text) {
  const char *name = code_name(t);
  add_line(t, code(t, "%s %s = %s;", type, name, text));
  return name;
}

const char *emit_value(Translator *t, const char *format, ...) {
  FORMAT_TEXT(format);
  return declare(t, "i64", text);
}

const char *emit_word(Translator *t, const char *text) {
  return declare(t, "u64", text);
}

const char *emit_array(Translator *t, size_t cells) {
  const char *name = code_name(t);
  emit(t, "i64 %s[%zu];", name, cells ? cells : 1);
  t->abandoned |= (t->cells += cells) > MOST_CELLS_IN_ALL;
  return name;
}

void emit_decline_if(Translator *t, const char *format, ...) {
  FORMAT_TEXT(format);
  t->declines++;
  emit(t, "if (RARE(%s)) goto decline;", text);
}

const Term *emit_decline(Translator *t) {
  t->declines++;
  emit(t, "goto decline;");
  return NULL;
}

const Term *emit_untranslated_as(Translator *t, const char *reason) {
  if (!t->source->obstacle.source) {
    t->source->obstacle = t->expr ? t->expr->span : t->model->span;
    t->source->reason = reason;
  }
  return emit_decline(t);
}

const Term *emit_untranslated(Translator *t) {
  return emit_untranslated_as(t, NULL);
}

Piece *emit_later(Translator *t) {
  Piece aside = {insert_line(t, (CodeLine){.kind = CODE_BLANK})};
  insert_line(t, (CodeLine){.kind = CODE_BLANK});
  t->open_jump.first = NULL;
  return arena_copy(&t->arena, &aside, 1, sizeof aside);
}

Piece *emit_into(Translator *t, Piece *piece) {
  Piece *left = t->piece;
  t->piece = piece;
  t->open_jump.first = NULL;
  return left;
}

const Term *emit_know(Translator *t, const Term **place, const Term *term) {
  ARRAY_PUSH(&t->known, {place, ++t->known_serial});
  return *place = term;
}

static void forget_after(Translator *t, size_t serial) {
  while (t->known.count && ARRAY_LAST(&t->known).serial > serial) *ARRAY_POP(&t->known).place = NULL;
}

JumpLabel label_new(Translator *t) {
  return (JumpLabel){.number = ++t->names};
}

static bool has_open_jump(const Translator *t) {
  enum { MOST_LINES_JOINED = 8 };
  return t->open_jump.first && t->lines - t->open_jump.first_line < MOST_LINES_JOINED;
}

/* Moves its lines to the present place, and gives the first. */
static CodeLine *move_here(Translator *t, const OpenJump *jump) {
  const CodeLine *before = t->piece->last;
  CodeLine *line = jump->first;
  for (size_t i = 0; i < jump->tests; i++, line = line->next) {
    insert_line(t, *line);
    line->kind = CODE_BLANK;
  }
  return before->next;
}

static bool use_label(Translator *t, JumpLabel *label) {
  if (label->used) return false;
  label->used = true;
  label->known_at_first_jump = t->known_serial;
  t->forks++;
  return true;
}

/* An open jump to the same label is moved down to this one, so that they share a branch. The lines between
   them are safe to run: whatever could fail has a check that declines, and that closes the jump. */
void emit_jump_if(Translator *t, const char *condition, const SmallEquality *equality, JumpLabel *label) {
  const OpenJump *open = &t->open_jump;
  OpenJump jump = {.label = label->number,
                   .condition = code(t, "(%s)", condition),
                   .first_line = t->lines,
                   .tests = 1,
                   .is_first = use_label(t, label)};
  if (has_open_jump(t) && open->label == jump.label && open->tests < TESTS_A_BRANCH) {
    jump.first = move_here(t, open);
    jump.condition = code(t, "%s + %s", open->condition, jump.condition);
    jump.first_line = open->first_line;
    jump.tests += open->tests;
    jump.is_first = open->is_first;
  }
  CodeLine *line = insert_line(t, (CodeLine){CODE_JUMP_IF, jump.label, condition, equality, NULL});
  count_line(t);
  if (!jump.first) jump.first = line;
  t->open_jump = jump;
}

Piece *emit_before_jump(Translator *t, OpenJump *jump) {
  if (!has_open_jump(t)) return NULL;
  *jump = t->open_jump;
  Piece *before = emit_later(t);
  jump->first = move_here(t, jump);
  count_line(t);
  return before;
}

void emit_jump(Translator *t, const char *condition, JumpLabel *label) {
  if (condition) {
    emit_jump_if(t, condition, NULL, label);
  } else {
    use_label(t, label);
    emit(t, "goto l%u;", label->number);
  }
}

bool emit_label(Translator *t, const JumpLabel *label, bool runs_on) {
  if (!label->used) return runs_on;
  t->forks--;
  t->open_jump.first = NULL;
  forget_after(t, label->known_at_first_jump);
  insert_line(t, (CodeLine){CODE_LABEL, .label = label->number});
  return true;
}

Loop emit_loop(Translator *t, double most_passes, const char *head) {
  Loop loop = {t->known_serial, t->passes, t->before_loops};
  if (!t->before_loops) t->before_loops = emit_later(t);
  emit(t, "for (%s) {", head);
  t->forks++;
  t->passes *= most_passes;
  t->abandoned |= isinf(t->passes) != 0;
  if (t->passes > t->source->passes)
    t->source->passes = t->passes < KERNEL_FUEL ? (uint32_t)t->passes : KERNEL_FUEL;
  if (t->passes > KERNEL_FUEL) emit_decline_if(t, "!--fuel");
  return loop;
}

void emit_loop_end(Translator *t, Loop loop) {
  emit(t, "}");
  t->forks--;
  t->passes = loop.passes;
  t->before_loops = loop.before_loops;
  forget_after(t, loop.known);
}

static bool is_modest(int64_t integer) {
  return integer > -INT32_MAX && integer < INT32_MAX;
}

static const char *as_line(Translator *t, const char *selector, int64_t first, const int64_t *table,
                           size_t count) {
  if (!is_modest(first) || !is_modest(table[0]) || !is_modest(table[1])) return NULL;
  int64_t slope = table[1] - table[0], intercept = table[0] - slope * first;
  for (size_t i = 2; i < count; i++)
    if (table[i] != table[0] + slope * (int64_t)i) return NULL;
  if (slope == 1 && !intercept) return selector;
  return code(t, "(%s * %s + %s)", selector, code_of_int(t, slope), code_of_int(t, intercept));
}

static const char *as_bit_test(Translator *t, const char *selector, int64_t first, const int64_t *table,
                               size_t count) {
  uint64_t mask = 0;
  for (size_t i = 0; i < count; i++) {
    if (i >= 64 || (uint64_t)table[i] > 1) return NULL;
    mask |= (uint64_t)table[i] << i;
  }
  if (__builtin_popcountll(mask) == 1)
    return code(t, "(i64)(%s == %s)", selector, code_of_int(t, first + __builtin_ctzll(mask)));
  return code(t, "(i64)(%" PRIu64 "UL >> (%s - %s) & 1)", mask, selector, code_of_int(t, first));
}

static const char *as_shift(Translator *t, const char *selector, int64_t first, const int64_t *table,
                            size_t count) {
  for (size_t i = 0; i < count; i++)
    if (i >= 64 || (uint64_t)table[i] != (uint64_t)table[0] << i) return NULL;
  return code(t, "(i64)((u64)%s << (%s - %s))", code_of_int(t, table[0]), selector, code_of_int(t, first));
}

/* The same table is often wanted again at once, as in each pass of an unrolled loop. */
static size_t place_table(Translator *t, const int64_t *table, size_t count) {
  enum { LOOK_BACK = 4096 };
  KernelSource *source = t->source;
  size_t end = source->tables.count;
  for (size_t back = count; back <= end && back < count + LOOK_BACK; back++)
    if (source->tables.items[end - back] == table[0] &&
        !memcmp(source->tables.items + end - back, table, count * sizeof *table))
      return end - back;
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&source->tables, table[i]);
  t->abandoned |= source->tables.count > MOST_TABLE_ENTRIES;
  return end;
}

const char *code_of_table(Translator *t, const int64_t *table, size_t count) {
  return code(t, "(K + %zu)", place_table(t, table, count));
}

const char *code_of_lookup(Translator *t, const char *selector, int64_t first, const int64_t *table,
                           size_t count) {
  size_t same = 1;
  while (same < count && table[same] == table[0]) same++;
  if (same == count) return code_of_int(t, table[0]);
  const char *formula = as_line(t, selector, first, table, count);
  if (!formula) formula = as_bit_test(t, selector, first, table, count);
  if (!formula) formula = as_shift(t, selector, first, table, count);
  return formula
             ? formula
             : code(t, "K[%s + %s]", selector, code_of_int(t, (int64_t)place_table(t, table, count) - first));
}
