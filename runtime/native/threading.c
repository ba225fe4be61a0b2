/* Jump threading. Unrolled moves often start with the same tests, as when a disc must be free to go to any
   peg. If one of those fails, the jump can pass all these moves at once. The C compiler does not see this,
   since the translator adds tests up to save branches.

   Tests of one small number against many others also become one test of a set of bits, which the compiler
   then shares between the moves.

   It reads the lines that jump_if() writes. Their tests have no effects, and are safe in any order. */
#include <stdio.h>

#include "runtime/native/kernel.h"

/* Fewer shared tests than fill a branch would add one that is hard to predict. */
enum { TESTS_A_BRANCH = 3, MOST_GUARD_TESTS = 64 };

typedef struct Snippet {
  const char *start;
  int length;
} Snippet;

/* Lines in a row of the form `if ((a) + (b)) goto l7;`, with one label. */
typedef struct MoveGuard {
  Snippet tests[MOST_GUARD_TESTS], label;
  size_t count;
  const char *end;
} MoveGuard;

static bool same_text(Snippet a, Snippet b) {
  return a.length == b.length && !memcmp(a.start, b.start, (size_t)a.length);
}

static bool skip(const char **at, const char *text) {
  bool found = !strncmp(*at, text, strlen(text));
  if (found) *at += strlen(text);
  return found;
}

/* Takes in the line at the guard's end, if that belongs to it. */
static bool extend(MoveGuard *guard) {
  const char *at = guard->end;
  size_t count = guard->count;
  if (!skip(&at, "if (")) return false;
  do {
    const char *start = at;
    if (*at++ != '(' || count == MOST_GUARD_TESTS) return false;
    for (int depth = 1; depth; at++) depth += (*at == '(') - (*at == ')');
    guard->tests[count++] = (Snippet){start, (int)(at - start)};
  } while (skip(&at, " + "));
  if (!skip(&at, ") goto l")) return false;
  Snippet label = {at, (int)strspn(at, "0123456789")};
  at += label.length;
  if (!skip(&at, ";\n") || (guard->count && !same_text(label, guard->label))) return false;
  guard->label = label;
  guard->count = count;
  guard->end = at;
  return true;
}

static void read_guard(MoveGuard *guard, const char *line) {
  guard->count = 0;
  guard->end = line;
  while (extend(guard)) continue;
}

/* Reads the guard that stands where this one jumps to. It may be empty. */
static void follow(MoveGuard *guard) {
  char line[32];
  snprintf(line, sizeof line, "\nl%.*s:;\n", guard->label.length, guard->label.start);
  const char *target = strstr(guard->end - 1, line);
  read_guard(guard, target ? target + strlen(line) : "");
}

/* Of the chosen tests of `guard`, those that `other` has too. */
static uint64_t tests_also_in(const MoveGuard *guard, uint64_t chosen, const MoveGuard *other) {
  uint64_t shared = 0;
  for (size_t i = 0; i < guard->count; i++)
    for (size_t j = 0; chosen >> i & 1 && j < other->count; j++)
      shared |= (uint64_t)same_text(guard->tests[i], other->tests[j]) << i;
  return shared;
}

/* The operands of a test that jumps if two numbers below 64 are equal. */
static bool read_equality(Snippet test, Snippet operands[2]) {
  const char *at = test.start;
  if (!skip(&at, "(!DIFFER(") && !skip(&at, "(SAME(")) return false;
  for (int side = 0; side < 2; side++) {
    const char *start = at;
    for (int depth = 0; depth || (*at != ',' && *at != ')'); at++) depth += (*at == '(') - (*at == ')');
    operands[side] = (Snippet){start, (int)(at - start)};
    if (!skip(&at, side ? "))" : ", ")) return false;
  }
  return at == test.start + test.length;
}

/* Of the chosen tests, the equalities that have `shared` on that side. */
static uint64_t equalities_with(const MoveGuard *guard, uint64_t chosen, Snippet shared, int side) {
  uint64_t found = 0;
  Snippet operands[2];
  for (size_t i = 0; i < guard->count; i++)
    if (chosen >> i & 1 && read_equality(guard->tests[i], operands) && same_text(operands[side], shared))
      found |= (uint64_t)1 << i;
  return found;
}

/* Constants come last, so that the sets of several moves start alike. */
static void write_set_test(Buffer *text, const MoveGuard *guard, uint64_t equalities, int side,
                           Snippet label) {
  Snippet operands[2] = {0};
  buffer_add(text, "if ((0");
  for (int constants = 0; constants < 2; constants++)
    for (size_t i = 0; i < guard->count; i++)
      if (equalities >> i & 1 && read_equality(guard->tests[i], operands) &&
          (strspn(operands[!side].start, "0123456789") > 0) == constants)
        buffer_format(text, " | 1UL << (%.*s)", operands[!side].length, operands[!side].start);
  buffer_format(text, ") >> (%.*s) & 1) goto l%.*s;\n", operands[side].length, operands[side].start,
                label.length, label.start);
}

/* Gives the tests that are left. */
static uint64_t write_set_tests(Buffer *text, const MoveGuard *guard, uint64_t chosen, Snippet label) {
  Snippet operands[2];
  for (size_t i = guard->count; i--;)
    for (int side = 0; side < 2 && chosen >> i & 1 && read_equality(guard->tests[i], operands); side++) {
      uint64_t equalities = equalities_with(guard, chosen, operands[side], side);
      if (__builtin_popcountll(equalities) < TESTS_A_BRANCH) continue;
      write_set_test(text, guard, equalities, side, label);
      chosen &= ~equalities;
    }
  return chosen;
}

static void write_tests(Buffer *text, const MoveGuard *guard, uint64_t chosen, Snippet label) {
  chosen = write_set_tests(text, guard, chosen, label);
  while (chosen) {
    for (int i = 0; chosen && i < TESTS_A_BRANCH; i++, chosen &= chosen - 1) {
      Snippet test = guard->tests[__builtin_ctzll(chosen)];
      buffer_format(text, "%s%.*s", i ? " + " : "if (", test.length, test.start);
    }
    buffer_format(text, ") goto l%.*s;\n", label.length, label.start);
  }
}

/* False if it is too short to gain. */
static bool write_threaded(Buffer *text, const MoveGuard *guard) {
  if (guard->count < TESTS_A_BRANCH) return false;
  const uint64_t all = UINT64_MAX >> (MOST_GUARD_TESTS - guard->count);
  uint64_t shared = all;
  Snippet farthest = {0};
  for (MoveGuard next = *guard;; farthest = next.label) {
    follow(&next);
    uint64_t still_shared = tests_also_in(guard, shared, &next);
    if (__builtin_popcountll(still_shared) < TESTS_A_BRANCH) break;
    shared = still_shared;
  }
  if (!farthest.length) shared = 0;
  write_tests(text, guard, shared, farthest);
  write_tests(text, guard, all & ~shared, guard->label);
  return true;
}

void kernel_thread_jumps(Buffer *source) {
  Buffer text = {0};
  MoveGuard guard;
  for (const char *line = buffer_string(source), *end; *line; line = end) {
    read_guard(&guard, line);
    end = guard.count ? guard.end : strchr(line, '\n') + 1;
    if (!write_threaded(&text, &guard)) buffer_add_bytes(&text, line, (size_t)(end - line));
  }
  buffer_free(source);
  *source = text;
}
