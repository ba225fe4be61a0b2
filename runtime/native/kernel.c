#include "runtime/native/kernel.h"

#include "runtime/native/translate/emit.h"
#include "runtime/native/translate/expression.h"
#include "runtime/native/translate/moves.h"
#include "runtime/native/translate/numbers.h"
#include "runtime/native/translate/term.h"
#include "runtime/number/inline.h"

/* What every kernel starts with. It includes no header, which would take longer to read than the kernel. */
static const char TYPES[] =
    "typedef long i64;\n"
    "typedef unsigned long u64;\n"
    "typedef __int128 wide;\n"
    "struct Move { unsigned outcome, player; };\n"
    "struct Outcome { unsigned kind, size; i64 probability, amount; unsigned first_part, part_count; };\n"
    "struct Output { u64 *successors; i64 *amounts; struct Move *moves; struct Outcome *outcomes;\n"
    "  i64 room, move_count, outcome_count, part_count, terminal_amount, mover; u64 *unreduced; };\n"
    "#define RARE(x) __builtin_expect(!!(x), 0)\n"
    "#define TOUCH(flags, bit) if (RARE(flags >> (bit & 63) & 1)) goto decline; flags |= 1UL << (bit & 63)\n";

#ifndef __wasm__ /* which loads no kernels */
_Static_assert(sizeof(Move) == 8 && sizeof(Outcome) == 32 && offsetof(Outcome, first_part) == 24 &&
                   sizeof(KernelOutput) == 88,
               "the prelude declares these too");
#endif

static const char FUNCTIONS[] =
    "static inline i64 floor_div(i64 a, i64 b) { return a / b - (a % b && (a ^ b) < 0); }\n"
    "static inline i64 floor_mod(i64 a, i64 b) { i64 r = a % b; return r && (r ^ b) < 0 ? r + b : r; }\n"
    "static inline i64 count_bits(u64 x) {\n"
    "  x -= x >> 1 & ~0UL / 3; x = (x & ~0UL / 5) + (x >> 2 & ~0UL / 5);\n"
    "  return ((x + (x >> 4)) & ~0UL / 17) * (~0UL / 255) >> 56; }\n"
    "static inline u64 either(i64 first, u64 a, u64 b) { return first ? a : b; }\n"
    "static inline i64 has_first(u64 a, u64 b) { return (a & (a ^ b) & -(a ^ b)) != 0; }\n"
    "static inline i64 comes_first(u64 a, u64 b, u64 rest_a, u64 rest_b) {\n"
    "  u64 low = (a ^ b) & -(a ^ b);\n"
    "  i64 has = (a & low) != 0;\n"
    "  return has & (b > low | rest_b != 0) | !has & a < low & !rest_a; }\n"
    "static inline u64 home(u64 x, unsigned width, u64 left) {\n"
    "  if (x) for (x >>= __builtin_ctzl(x) / width * width; !(x & left);) x >>= 1;\n"
    "  return x; }\n"
    "static inline u64 first_region(u64 x, int width, u64 left) {\n"
    "  for (u64 old = x & -x, new;; old = new)\n"
    "    if ((new = (old | old << 1 & ~left | (old & ~left) >> 1 | old << width | old >> width) & x) == "
    "old)\n"
    "      return old; }\n"
    "#define EACH_BIT(at, set, words) for (i64 word = 0, at; word < words; word++) \\\n"
    "  for (u64 bits = set[word]; bits && (at = word * 64 + __builtin_ctzl(bits), 1); bits &= bits - 1)\n"
    "static void home_by_cells(i64 *to, const i64 *set, i64 words, const i64 *places, i64 width) {\n"
    "  i64 top = 1L << 30, left = top;\n"
    "  EACH_BIT(at, set, words) {\n"
    "    if (places[2 * at] < top) top = places[2 * at];\n"
    "    if (places[2 * at + 1] < left) left = places[2 * at + 1]; }\n"
    "  EACH_BIT(at, set, words) {\n"
    "    u64 bit = (places[2 * at] - top) * width + places[2 * at + 1] - left;\n"
    "    to[bit / 64] |= 1UL << bit % 64; } }\n"
    "static i64 take_region(i64 *to, i64 *set, i64 words, const i64 *neighbours, i64 *stack) {\n"
    "  i64 count = 0;\n"
    "  for (i64 i = words; i--; to[i] = 0) if (set[i]) count = 1, *stack = i * 64 + __builtin_ctzl(set[i]);\n"
    "  if (!count) return 0;\n"
    "  for (to[*stack >> 6] = 1UL << (*stack & 63); count;)\n"
    "    for (const i64 *at = neighbours + 4 * stack[--count], *end = at + 4; at < end; at++)\n"
    "      if ((set[*at >> 6] & ~to[*at >> 6]) >> (*at & 63) & 1)\n"
    "        to[*at >> 6] |= 1UL << (*at & 63), stack[count++] = *at;\n"
    "  while (words--) set[words] ^= to[words];\n"
    "  return 1; }\n"
    "static void sort(i64 *xs, i64 count) {\n"
    "  for (i64 i = 1, at; i < count; i++) {\n"
    "    i64 x = xs[i]; for (at = i; at && xs[at - 1] > x; at--) xs[at] = xs[at - 1]; xs[at] = x; } }\n"
    /* Binary search among elements that start with `key` cells, first at `at`; -1 if `x` is missing. */
    "static i64 find(const i64 *xs, i64 count, const i64 *x, int key, int width, i64 at) {\n"
    "  if (at >= count) at = 0;\n"
    "  for (i64 low = 0; low < count; at = (low + count) >> 1) {\n"
    "    const i64 *y = xs + at * width;\n"
    "    int i = 0; while (y[i] == x[i]) if (++i == key) return at;\n"
    "    if (y[i] < x[i]) low = at + 1; else count = at; }\n"
    "  return -1; }\n"
    /* Moves the element after the first `count` to its place among them; 0 if one has its key already. */
    "static i64 insert(i64 *xs, i64 count, int key, int width) {\n"
    "  i64 *x = xs + count * width, *at = x;\n"
    "  for (; at > xs; at -= width) {\n"
    "    int i = 0; while (i < key && at[i - width] == x[i]) i++;\n"
    "    if (i == key) return 0;\n"
    "    if (at[i - width] < x[i]) break; }\n"
    "  for (; x > at; x -= width)\n"
    "    for (int i = 0; i < width; i++) { i64 y = x[i]; x[i] = x[i - width]; x[i - width] = y; }\n"
    "  return 1; }\n"
    "static i64 gcd(i64 a, i64 b) { while (b) { i64 r = a % b; a = b; b = r; } return a < 0 ? -a : a; }\n"
    "#define INFINITE(x) ((unsigned)(x) == 2)\n";

/* A kernel's tables start with the addresses of the functions that it calls, so that it is quick to compile
   and links to nothing. Numbers are the inline words of number.h, and 0 is a result that has no such word. */
#define KERNEL_CALLS(X)                                                                                      \
  X(ADD, inline_add(NUMBER(a), 1, NUMBER(b)).bits)                                                           \
  X(SUBTRACT, inline_add(NUMBER(a), -1, NUMBER(b)).bits)                                                     \
  X(MULTIPLY, inline_multiply(NUMBER(a), NUMBER(b)).bits)                                                    \
  X(DIVIDE, inline_divide(NUMBER(a), NUMBER(b)).bits)                                                        \
  X(FLOOR, ((void)b, inline_floor(NUMBER(a)).bits))                                                          \
  X(ORDER, inline_compare(NUMBER(a), NUMBER(b)))                                                             \
  X(OF_RATIO, inline_of_ratio(a, b).bits)                                                                    \
  X(OF_DECIMAL, inline_of_decimal(a, (unsigned)b).bits)

#define NUMBER(word) ((Number){(uint64_t)(word)})
#define DEFINE_CALL(name, result)                                                                            \
  static int64_t call_##name(int64_t a, int64_t b) {                                                         \
    return (int64_t)(result);                                                                                \
  }
KERNEL_CALLS(DEFINE_CALL)

static void write_calls(Translator *t) {
#define CALL_ROW(name, result) {#name, call_##name},
  static const struct {
    const char *name;
    int64_t (*function)(int64_t a, int64_t b);
  } CALLS[] = {KERNEL_CALLS(CALL_ROW)};
  for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
    emit(t, "#define %s ((i64 (*)(i64, i64))K[%zu])", CALLS[i].name, t->source->tables.count);
    ARRAY_PUSH(&t->source->tables, (int64_t)(intptr_t)CALLS[i].function);
  }
}

static const double SECONDS_TO_TRANSLATE = 1;
enum { FIRST_UNROLL_LIMIT = 108, MOST_LINES_UNFOLDED = 2000 };

/* Whether there is a way through it that does not decline. */
static bool write_reduce(Translator *t) {
  emit(t, "static int reduce(u64 *restrict state, const i64 *restrict K) {");
  bool gets_through = leaves_translate_symmetry(t);
  emit(t, "decline: return 1;\n}");
  return gets_through;
}

static void write_expand(Translator *t) {
  emit(t, "int " KERNEL_EXPAND_NAME
          "(const u64 *restrict state, struct Output *restrict output, const i64 *restrict K) {");
  emit(t, "u64 *restrict successors = output->successors; i64 *restrict amounts = output->amounts;");
  emit(t,
       "struct Move *restrict moves = output->moves; struct Outcome *restrict outcomes = output->outcomes;");
  emit(t, "i64 room = output->room, move_count = 0, outcome_count = 0, part_count = 0;");
  moves_translate(t);
  emit(t, "decline: return %d;\n}", KERNEL_DECLINED);
}

/* The same moves again. In place of writing a part down, it looks its Grundy number up. */
static void write_mark_options(Translator *t) {
  emit(t, "struct Marks { const unsigned *numbers; u64 count, mask; unsigned char *seen; };");
  emit(t, "#define ADD_PART(x) { if (RARE((u64)(x) >= number_count)) goto decline; \\");
  emit(t, "  u64 number = numbers[x]; if (RARE(number > mask)) goto decline; nim_sum ^= number; }");
  emit(t, "#define END_MOVE seen[nim_sum] = 1, nim_sum = 0, move_count++");
  emit(t, "static inline int mark(const u64 *restrict state, struct Output *restrict output,");
  emit(t, "  const struct Marks *marks, const i64 *restrict K) {");
  emit(t, "const unsigned *restrict numbers = marks->numbers; unsigned char *restrict seen = marks->seen;");
  emit(t, "u64 number_count = marks->count, mask = marks->mask, nim_sum = 0;");
  emit(t, "i64 move_count = 0, outcome_count = 0, part_count = 0;");
  t->takes_mex = true;
  moves_translate(t);
  t->takes_mex = false;
  emit(t, "decline: return %d;\n}", KERNEL_DECLINED);
  emit(t, "i64 " KERNEL_MARK_NAME "(const u64 *state, const struct Marks *marks, const i64 *K) {");
  emit(t, "struct Output output; return mark(state, &output, marks, K) == %d ? output.move_count : -1;\n}",
       KERNEL_DONE);
}

/* Games on heaps, whose few states have many moves. A long kernel would take twice as long to compile. */
static bool should_mark_options(const Translator *t) {
  enum { MANY_MOVES = 64, FEW_LINES = 400, FEW_STATES = 1 << 24 };
  uint64_t states = space_of(t->space)->key_count;
  return t->model->kind == IR_IMPARTIAL && t->space->subject != SUBJECT_MISERE && states &&
         states <= FEW_STATES && (t->source->passes >= MANY_MOVES || t->machine->budget->eager) &&
         t->lines <= FEW_LINES;
}

static void write_line(Translator *t, const IrCode *line) {
  emit(t, "i64 " KERNEL_LINE_NAME "(const u64 *restrict state, const i64 *restrict K) {");
  const Term *value = state_unpack(t, "state") ? translate_code(t, line) : NULL;
  if (t->model->kind == IR_MODEL && t->model->objective.maximize) value = numbers_negate(t, value);
  const char *bits = term_number_bits(t, value);
  if (bits) emit(t, "return %s;", bits);
  emit(t, "decline: return 0;\n}");
}

static void write_functions(Translator *t, const Word *sample) {
  const Space *space = space_of(t->space);
  write_calls(t);
  state_find_shapes(t, sample);
  if (t->has_symmetry && !write_reduce(t)) return;
  write_expand(t);
  if (should_mark_options(t)) write_mark_options(t);
  if (space->bound || space->estimate) write_line(t, space->bound ? &t->model->bound : &t->model->estimate);
}

/* Works on a copy of `attempt`. False if it should be made again as it now says. */
static bool make_attempt(Translator *attempt, const Word *sample) {
  CodeLine first = {0};
  Translator t = *attempt;
  KernelSource *source = t.source;
  t.piece = &(Piece){&first};
  write_functions(&t, sample);
  bool too_long = t.abandoned && attempt->unroll_limit > 1 && budget_now(t.machine->budget) < t.deadline;
  bool needs_trees = !t.abandoned && t.lists_parts_only && t.uneven_parts;
  bool needs_unrolling = t.narrowed_unrolled && source->obstacle.source;
  bool needs_folding = t.unfolded_in_part && !too_long && (t.abandoned || t.lines > MOST_LINES_UNFOLDED);
  bool is_worthwhile = t.leaves && !t.abandoned && !needs_trees;
  if (is_worthwhile) {
    buffer_format(&source->text, "%s%s", TYPES, FUNCTIONS);
    code_lines_write(&source->text, &first, t.names);
  }
  source->lines = t.lines;
  source->is_too_long = t.abandoned;
  if (!t.lists_parts_only) source->parts_each = 0;
  if (too_long) attempt->unroll_limit = attempt->unroll_limit > 4 ? attempt->unroll_limit / 3 : 1;
  if (needs_unrolling) attempt->keeps_unrolled = true;
  if (needs_folding) attempt->keeps_folded = true, attempt->unroll_limit = FIRST_UNROLL_LIMIT;
  if (needs_trees) attempt->lists_parts_only = false;
  ARRAY_FREE(&t.known);
  values_free(&t.kept);
  arena_free(&t.arena);
  return !too_long && !needs_trees && !needs_unrolling && !needs_folding;
}

KernelSource kernel_translate(ModelSpace *space, const Word *sample) {
  Machine *machine = space->machine;
  const IrModel *model = space->model;
  KernelSource source = {0};
  Translator attempt = {.machine = machine,
                        .space = space,
                        .model = model,
                        .layout = space->layout,
                        .has_symmetry = model->symmetry_count && !space->options.without_symmetry,
                        .source = &source,
                        .deadline = budget_now(machine->budget) + SECONDS_TO_TRANSLATE,
                        .unroll_limit = FIRST_UNROLL_LIMIT,
                        .lists_parts_only = model->kind == IR_IMPARTIAL && !space_of(space)->simple,
                        .passes = 1};
  while (!make_attempt(&attempt, sample)) kernel_source_free(&source);
  return source;
}

void kernel_source_free(KernelSource *source) {
  buffer_free(&source->text);
  ARRAY_FREE(&source->tables);
  values_free(&source->lent);
  *source = (KernelSource){0};
}
