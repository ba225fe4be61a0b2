#include "runtime/native/translate/lines.h"

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

/* Some of a guard's tests, a bit for each. */
typedef uint64_t GuardTests;

typedef struct JumpGuard {
  const CodeLine *tests[8 * sizeof(GuardTests)], *end;
  size_t count;
  unsigned label;
} JumpGuard;

/* The one that starts at this line. It may be empty. */
static void read_guard(JumpGuard *guard, const CodeLine *line) {
  for (guard->count = 0; line && guard->count < COUNT_OF(guard->tests); line = line->next) {
    if (line->kind == CODE_BLANK) continue;
    if (line->kind != CODE_JUMP_IF || (guard->count && line->label != guard->label)) break;
    guard->label = line->label;
    guard->tests[guard->count++] = line;
  }
  guard->end = line;
}

/* Fewer tests would add a branch that is hard to predict. */
static bool fill_a_branch(GuardTests tests) {
  return __builtin_popcountll(tests) >= TESTS_A_BRANCH;
}

/* ---- Sets of bits ---- */

/* Of the chosen tests, the equalities that have `shared` on that side. */
static GuardTests equalities_with(const JumpGuard *guard, GuardTests chosen, const char *shared, int side) {
  GuardTests found = 0;
  for (size_t i = 0; i < guard->count; i++) {
    const SmallEquality *equality = guard->tests[i]->equality;
    if (equality && !strcmp(equality->sides[side], shared)) found |= (GuardTests)1 << i;
  }
  return found & chosen;
}

/* Constants come last, so that the sets of several moves start alike. */
static void write_set(Buffer *text, const JumpGuard *guard, GuardTests equalities, int side) {
  buffer_add(text, "(0");
  for (int constants = 0; constants < 2; constants++)
    for (size_t i = 0; i < guard->count; i++)
      if (equalities >> i & 1 && guard->tests[i]->equality->is_constant[side] == constants)
        buffer_format(text, " | 1UL << (%s)", guard->tests[i]->equality->sides[side]);
  buffer_add(text, ")");
}

/* Gives the tests that are left. */
static GuardTests write_set_tests(Buffer *text, const JumpGuard *guard, GuardTests chosen, unsigned label) {
  for (size_t i = guard->count; i--;)
    for (int side = 0; side < 2 && chosen >> i & 1 && guard->tests[i]->equality; side++) {
      const char *shared = guard->tests[i]->equality->sides[side];
      GuardTests equalities = equalities_with(guard, chosen, shared, side);
      if (!fill_a_branch(equalities)) continue;
      buffer_add(text, "if (");
      write_set(text, guard, equalities, !side);
      buffer_format(text, " >> (%s) & 1) goto l%u;\n", shared, label);
      chosen &= ~equalities;
    }
  return chosen;
}

/* The conditions are added, as the compiler would take `|` apart again. */
static void write_tests(Buffer *text, const JumpGuard *guard, GuardTests chosen, unsigned label) {
  for (chosen = write_set_tests(text, guard, chosen, label); chosen;) {
    for (int i = 0; chosen && i < TESTS_A_BRANCH; i++, chosen &= chosen - 1)
      buffer_format(text, "%s(%s)", i ? " + " : "if (", guard->tests[__builtin_ctzll(chosen)]->text);
    buffer_format(text, ") goto l%u;\n", label);
  }
}

/* ---- Threading ---- */

static GuardTests tests_also_in(const JumpGuard *guard, GuardTests chosen, const JumpGuard *other) {
  GuardTests shared = 0;
  for (size_t i = 0; i < guard->count; i++)
    for (size_t j = 0; chosen >> i & 1 && j < other->count; j++)
      shared |= (GuardTests)!strcmp(guard->tests[i]->text, other->tests[j]->text) << i;
  return shared;
}

/* `targets` has the line after each label. */
static void write_guard(Buffer *text, const JumpGuard *guard, const CodeLine *const *targets) {
  const GuardTests all = UINT64_MAX >> (COUNT_OF(guard->tests) - guard->count);
  GuardTests shared = all;
  unsigned farthest = guard->label;
  for (JumpGuard next;; farthest = next.label) {
    read_guard(&next, targets[farthest]);
    GuardTests still_shared = tests_also_in(guard, shared, &next);
    if (!fill_a_branch(still_shared)) break;
    shared = still_shared;
  }
  write_tests(text, guard, shared, farthest);
  write_tests(text, guard, all & ~shared, guard->label);
}

void code_lines_write(Buffer *text, const CodeLine *first, unsigned last_label) {
  const CodeLine **targets = memory_zeroed((size_t)last_label + 1, sizeof *targets);
  for (const CodeLine *line = first; line; line = line->next)
    if (line->kind == CODE_LABEL) targets[line->label] = line->next;
  for (const CodeLine *line = first, *next; line; line = next) {
    next = line->next;
    if (line->kind == CODE_TEXT) buffer_format(text, "%s\n", line->text);
    if (line->kind == CODE_LABEL) buffer_format(text, "l%u:;\n", line->label);
    if (line->kind != CODE_JUMP_IF) continue;
    JumpGuard guard;
    read_guard(&guard, line);
    next = guard.end;
    bool passes_nothing = next && next->kind == CODE_LABEL && next->label == guard.label;
    if (!passes_nothing) write_guard(text, &guard, targets);
  }
  free((void *)targets);
}
