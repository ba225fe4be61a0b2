#include "tests/helpers/random_model.h"

#include <string.h>

/* A grammar. In a rule, `$` and a letter stand for one of that letter's rules; `$x` is a loop variable that
   is in scope, and `$[` and `$]` open and close the scope of a new one, named by `$v`. The first few rules of
   each letter end the recursion. */
typedef struct Rules {
  char letter;
  size_t leaves;
  const char *const *rules;
} Rules;

static const char *const INTEGERS[] = {"a",
                                       "a",
                                       "$x",
                                       "$x",
                                       "step",
                                       "1",
                                       "2",
                                       "(-3)",
                                       "0",
                                       "twice",
                                       "len(queue)",
                                       "len(bag)",
                                       "wide",
                                       "xs[2]",
                                       "($i + $i)",
                                       "($i - $i)",
                                       "($i * $i)",
                                       "($i div $i)",
                                       "($i mod $i)",
                                       "($i div (-2))",
                                       "($i mod (-3))",
                                       "(-$i)",
                                       "($i)^2",
                                       "abs($i)",
                                       "sign($i)",
                                       "min($i, $i)",
                                       "max($i, $i, $i)",
                                       "gcd($i, $i)",
                                       "xor(abs($i), abs($i))",
                                       "($e + $i)",
                                       "($e * $i)",
                                       "(($e - $i) div $i)",
                                       "(($e * $i) mod 7)",
                                       "(wide * wide * $i)",
                                       "(if $b then $i else $i)",
                                       "xs[$k]",
                                       "xs[$i]",
                                       "queue[$k]",
                                       "table[$k]",
                                       "square[$k, $k]",
                                       "prices[mark]",
                                       "len($l)",
                                       "len($s)",
                                       "($l)[$k]",
                                       "last($l)",
                                       "index($l, $i)",
                                       "floor($n)",
                                       "ceil($n)",
                                       "round($n)",
                                       "($p)[1]",
                                       "helper($i, $i)",
                                       "helper($i)",
                                       "fib($k)",
                                       "seen($i)",
                                       "sum($l)",
                                       "sum($s)",
                                       "product($l)",
                                       "min($l)",
                                       "max($s)",
                                       "first($l)",
                                       "mex($l)",
                                       "mex($[abs($i) for $v in $c if $b$])",
                                       "argmin($[$n for $v in $c$])",
                                       "argmax($[$i for $v in $c if $b$])",
                                       "argmin($[$p for $v in $c$])",
                                       "last($i..$i)",
                                       "($i..$i by -2)[$k]",
                                       "len($p)",
                                       "sum(p * q for (p, q) in zip($l, $l))",
                                       "product([$p])[1]",
                                       "len(xs[$c])",
                                       "len(xs[if $b then $c else $c])",
                                       "sum($[$i for $v in $c$])",
                                       "count($[$b for $v in $c$])",
                                       "max($[$i for $v in $c if $b$])",
                                       "sum($[$i for $v in $c if $b$])",
                                       "first($[$i for $v in $c if $b$])",
                                       "xor($[abs($i) for $v in $c$])",
                                       "sum(r * c for (r, c) in cells)",
                                       "len($g)",
                                       "sum(len(some) * sum(some) for some in subsets($s))",
                                       "max(subsets($s, $k)[$k])",
                                       "sort([$p, $p, $p])[$k][2]",
                                       "sort($g)[$k][1]",
                                       "floor(sort([$n, part])[1])",
                                       "len($t)",
                                       "index($t, \"a\")",
                                       "($M)[$k]",
                                       "sum(values($M))",
                                       "sum(k * 5 + ($M)[k] for k in keys($M))",
                                       "{(p, q): p * $i + q for p in 1..2 for q in 1..2}[$k, $k]",
                                       "sum([$p, $p, $p])[2]",
                                       "sum($[$i for $v in 1..20 if $v mod 7 == a and $b$])",
                                       "count($[$b for $v in 0..299 if $v div 3 == twice$])",
                                       "index(nibbles, $i)",
                                       "len($h)",
                                       "sum(r * 7 + c * a for (r, c) in $g)",
                                       "sum(6 div (r - c) for (r, c) in $g)",
                                       "sum($h)",
                                       "count(k mod 3 == a for k in $h)",
                                       "sum(len(area) * first(area)[2] for area in regions($g))",
                                       "min(($k, $k, a), (a, 1, $k), (2, a, $k))[$k]",
                                       "max([xs, reverse(xs)], [sort(xs), xs])[$k, $k]",
                                       "count(grid[r, c] for r in 1..2 for c in 1..2)",
                                       NULL};
static const char *const EDGES[] = {"4611686018427387903", "(-4611686018427387904)",
                                    "9223372036854775807", "(-9223372036854775808)",
                                    "3037000500",          "2147483648",
                                    "1073741823",          NULL};
static const char *const INDICES[] = {"1", "2", "3", "(1 + $i mod 3)", "(1 + $i mod 2)", NULL};
static const char *const NUMBERS[] = {"a",
                                      "1/2",
                                      "0.35",
                                      "part",
                                      "$i",
                                      "$i",
                                      "($i / $i)",
                                      "($n + $n)",
                                      "($n - $n)",
                                      "($n * $n)",
                                      "($n / $n)",
                                      "($n div $n)",
                                      "($n mod $n)",
                                      "abs($n)",
                                      "min($n, $n)",
                                      "max($n, $n)",
                                      "(if $b then $n else $n)",
                                      "(if $b then inf else $n)",
                                      "sum($[$n for $v in $c$])",
                                      "min($[$n for $v in $c$])",
                                      "(2^$k / 3)",
                                      "sqrt(a + 4)",
                                      "(2.49 * wide + $n)",
                                      "sum(sqrt(r * c) for (r, c) in $g)",
                                      NULL};
static const char *const BOOLS[] = {"flag",
                                    "true",
                                    "grid[1, 2]",
                                    "(a > 0)",
                                    "(mark == \"x\")",
                                    "($x != 1)",
                                    "(not $b)",
                                    "($b and $b)",
                                    "($b or $b)",
                                    "($i == $i)",
                                    "($i < $i)",
                                    "($i >= $i)",
                                    "($n <= $n)",
                                    "($n != $n)",
                                    "($i < $i <= $i)",
                                    "($m == $m)",
                                    "($m != $i)",
                                    "($i in $c)",
                                    "($i not in $c)",
                                    "($n in $l)",
                                    "(wide in $s)",
                                    "($l == $l)",
                                    "($l != $l)",
                                    "($l < $l)",
                                    "($l >= $l)",
                                    "($s == $s)",
                                    "($s <= $s)",
                                    "($s > $s)",
                                    "($p in cells)",
                                    "($p in $g)",
                                    "($t == $t)",
                                    "($t < $t)",
                                    "(\"b\" in $t)",
                                    "(($t)[$k] == $m)",
                                    "($t != $m)",
                                    "($M == $M)",
                                    "($i in $M)",
                                    "($i in squares)",
                                    "((wide, $i) in [(k mod 17, k mod 19 - 5) for k in 0..299])",
                                    "(nibbles == [1, 2, $k])",
                                    "($g <= $g)",
                                    "($g == $g)",
                                    "($i in $h)",
                                    "($h < $h)",
                                    "any(r == a and c > 5 for (r, c) in $g)",
                                    "all(k != 40 * a for k in $h)",
                                    "($p == $p)",
                                    "($p < $p)",
                                    "grid[$p]",
                                    "grid[$k][$k]",
                                    "all($[$b for $v in $c$])",
                                    "any($[$b for $v in $c if $b$])",
                                    "($b == $b)",
                                    "($m in [\"x\", Left])",
                                    "(transpose(grid) == grid)",
                                    "($l == $i)",
                                    NULL};
static const char *const MARKS[] = {
    "mark", "\"x\"", "Left", "\"long symbol\"", "(if $b then $m else $m)", "[\"x\", Left, 0][$k]", NULL};
static const char *const PAIRS[] = {
    "(1, 2)", "(a, 1)", "($k, $k)", "($p + $p)", "($i * $p)", "($p - (0, 1))", "(if $b then $p else $p)",
    NULL};
static const char *const LISTS[] = {"xs",
                                    "queue",
                                    "table",
                                    "[]",
                                    "[$i, $i, $i]",
                                    "($l + $l)",
                                    "($l + [$i])",
                                    "[$[$i for $v in $c$]]",
                                    "[$[$i for $v in $c if $b$]]",
                                    "($l)[$k..$k]",
                                    "sort($l)",
                                    "reverse($l)",
                                    "replace($l, $k, $i)",
                                    "list($s)",
                                    "sort($s)",
                                    "fill($i, $k)",
                                    "fill($i, $k, $i)[1]",
                                    "($c)[$k..$k]",
                                    "xs[$c]",
                                    "[p - q for (p, q) in zip(xs, a..a + 2)]",
                                    "square[$k]",
                                    "min($l, $l)",
                                    "sort([$l, $l, $l])[$k]",
                                    "replace([$l, xs, $l], $p, $i)[$k]",
                                    "transpose([$l, $l])[$k]",
                                    "merged($l)",
                                    "(if $b then $l else $l)",
                                    NULL};
static const char *const SETS[] = {"bag",
                                   "{1, 2}",
                                   "{}",
                                   "{$k}",
                                   "{$k, a}",
                                   "{wide}",
                                   "($s + $s)",
                                   "($s - $s)",
                                   "intersection($s, $s)",
                                   "min($s, $s)",
                                   "set($l)",
                                   "{$[$k for $v in $c if $b$]}",
                                   "(if $b then $s else $s)",
                                   NULL};
static const char *const CELLS[] = {"cells",
                                    "cells",
                                    "{$p, $p}",
                                    "($g - $g)",
                                    "($g + $g)",
                                    "min($g, $g)",
                                    "max($g, $g, $g)",
                                    "{(c, 7 - r) for (r, c) in $g}",
                                    "{cell + (a, 0) for cell in $g}",
                                    "{(r, c) for (r, c) in $g if c > a}",
                                    "{cell for cell in $g if cell + (0, 1) in cells}",
                                    "home($g)",
                                    "min(images($g))",
                                    "mirrors($g)[$k]",
                                    "last(regions($g))",
                                    "{(r, c) for (r, c) in cells if r < 3}",
                                    NULL};
static const char *const TEXTS[] = {"\"ab\"",
                                    "join([\"abc\"[x + 1] for x in xs + queue + xs])",
                                    "join([\"abcd\"[x] for x in nibbles + nibbles + nibbles])",
                                    "($t + $t)",
                                    "reverse($t)",
                                    "($t)[$k..$i]",
                                    "replace($t, $k, \"b\")",
                                    "min($t, $t)",
                                    "join([$t, $t])",
                                    "join(sort($t))",
                                    "transpose([$t, $t])[$k]",
                                    "(if $b then $t else $t)",
                                    NULL};
static const char *const MAPS[] = {"{1: a, 2: wide, 3: 0}", "{k: xs[k] for k in 1..3}",
                                   "{1: 0, 2: 1, 3: 2}",    "{$[$v: $i for $v in 1..3$]}",
                                   "replace($M, $k, $i)",   NULL};
/* Sets of several words. */
static const char *const LARGE_SETS[] = {"{4 * r * c + a for (r, c) in cells}",
                                         "{6 * r + c + k for (r, c) in cells for k in [0, 60, 130]}",
                                         "($h + $h)",
                                         "($h - $h)",
                                         "($h + {50 * $k, a})",
                                         "min($h, $h)",
                                         "max($h, $h + {200})",
                                         "{k + 70 for k in $h if k > wide}",
                                         "{(7 * k) mod 150 for k in $h}",
                                         "intersection($h, $s)",
                                         NULL};
static const char *const COLLECTIONS[] = {
    "1..3",   "xs",        "bag",           "0..a",
    "$l",     "$s",        "$k..$k",        "(a..-1 by -2)",
    "0..150", "1..$k / 2", "(a..110 by 3)", "(if $b then 1..2 else [1, 2])",
    NULL};
static const char *const CHANGES[] = {"next a = $i mod 5",
                                      "next a = $i",
                                      "next wide = $i",
                                      "next flag = $b",
                                      "next mark = $m",
                                      "next xs[$k] = $i mod 3",
                                      "next xs = reverse(xs)",
                                      "next nibbles[$k] = $k",
                                      "next $[xs[$v] = $i mod 3 for $v in 1..$k if $b$]",
                                      "next queue = ($l)[1..$k - 1]",
                                      "next queue = queue + [$i mod 3] if len(queue) < 3",
                                      "next queue[$k] = 1 if len(queue) > 1",
                                      "next bag = $s",
                                      "next bag = bag + {$k}",
                                      "next grid[$p] = $b",
                                      "next grid[$k] = [$b, $b]",
                                      "next grid = min(images(grid))",
                                      "next cells = cells - {$p}",
                                      "next cells = $g",
                                      "next cells = cells + {(1 + $i mod 2, $k)}",
                                      "next (a, flag) = (0, $b)",
                                      "next part = $k / 4",
                                      "when $b",
                                      NULL};
static const char *const AMOUNTS[] = {"$w $i",     "$w $n", "$w $i if $b", "$w $[$n for $v in $c$]",
                                      "reward $i", NULL};
static const char *const DRAWS[] = {"chance $v in 1..$k",
                                    "chance $v in $l",
                                    "chance $v in {0: 1/3, 2: 2/3}",
                                    "chance $v in {0: part, 1: 1 - part}",
                                    "chance $v in 1..3 with [1/2, 0, 1/2][$v]",
                                    "chance $v in 0..1 with if $v == 0 then $n else 1/2",
                                    "chance $v in {a: 1/4, 1: 3/4}",
                                    "chance $v in 0..a with 1 / (a + 1)",
                                    NULL};

static const Rules GRAMMAR[] = {
    {'i', 14, INTEGERS}, {'e', 7, EDGES},     {'k', 3, INDICES}, {'n', 4, NUMBERS}, {'b', 6, BOOLS},
    {'m', 4, MARKS},     {'p', 2, PAIRS},     {'l', 4, LISTS},   {'s', 3, SETS},    {'c', 4, COLLECTIONS},
    {'N', 0, CHANGES},   {'A', 0, AMOUNTS},   {'D', 0, DRAWS},   {'t', 3, TEXTS},   {'M', 3, MAPS},
    {'g', 2, CELLS},     {'h', 2, LARGE_SETS}};

typedef struct Writer {
  Buffer *out;
  Random *random;
  const char *amount; /* "cost" or "reward" */
  size_t variables;   /* v1, v2, ... are in scope */
} Writer;

static size_t below(Writer *writer, size_t limit) {
  return random_below(writer->random, limit);
}

static const char *pick_rule(Writer *writer, char letter, size_t depth) {
  const Rules *rules = GRAMMAR;
  while (rules->letter != letter) rules++;
  size_t count = 0;
  while (rules->rules[count]) count++;
  return rules->rules[below(writer, rules->leaves && (!depth || !below(writer, 4)) ? rules->leaves : count)];
}

static void expand(Writer *writer, const char *rule, size_t depth) {
  /* A loop's own variable is not in scope in its collection. */
  const char *collection = strstr(rule, "$v in "), *filter = collection ? strchr(collection + 6, ' ') : NULL;
  for (const char *at = rule; *at; at++) {
    if (*at != '$') {
      buffer_add_char(writer->out, *at);
      continue;
    }
    char letter = *++at;
    size_t hidden = collection && at > collection && (!filter || at < filter);
    if (letter == '[' || letter == ']')
      writer->variables += letter == '[' ? 1 : (size_t)-1;
    else if (letter == 'v')
      buffer_format(writer->out, "v%zu", writer->variables);
    else if (letter == 'w')
      buffer_add(writer->out, writer->amount);
    else if (letter == 'x' && writer->variables)
      buffer_format(writer->out, "v%zu", 1 + below(writer, writer->variables));
    else if (letter == 'x')
      buffer_add(writer->out, "a");
    else {
      writer->variables -= hidden;
      expand(writer, pick_rule(writer, letter, depth), depth ? depth - 1 : 0);
      writer->variables += hidden;
    }
  }
}

static void line(Writer *writer, const char *rule) {
  expand(writer, rule, 1 + below(writer, 3));
  buffer_add_char(writer->out, '\n');
}

typedef enum Kind {
  KIND_CERTAIN,
  KIND_UNCERTAIN,
  KIND_MINIMAX,
  KIND_IMPARTIAL,
  KIND_PARTIZAN,
  KIND_COUNT
} Kind;

static void write_ending(Writer *writer, Kind kind) {
  static const char *const ENDINGS[] = {"finish",
                                        "become M(step = step + 1, a = $i mod 3)",
                                        "become M(step = step + 1) + M(step = step + 1, flag = $b)",
                                        "become M(step = step + 1) + 0",
                                        "become if $b then 0 else M(step = step + 1, bag = $s)",
                                        "become sum($[M(step = 3, a = $v mod 2) for $v in $c$])"};
  if (!below(writer, 5)) {
    line(writer, ENDINGS[below(writer, kind == KIND_MINIMAX ? 1 : COUNT_OF(ENDINGS))]);
    return;
  }
  if (kind == KIND_MINIMAX && !below(writer, 3)) line(writer, "next turn = turn if $b");
  line(writer, "next step = step + 1");
  for (size_t i = below(writer, 3); i--;) {
    const char *change = pick_rule(writer, 'N', 1);
    if (strncmp(change, "when", 4) != 0 || kind == KIND_CERTAIN) line(writer, change);
  }
}

static void write_decision(Writer *writer, Kind kind, size_t number) {
  writer->variables = below(writer, 2);
  buffer_format(writer->out, "decision d%zu", number);
  line(writer, writer->variables ? "($v in $c) {" : " {");
  line(writer, kind == KIND_PARTIZAN ? "when step < 3 and (turn == Left or $b)" : "when step < 3");
  if (below(writer, 2)) line(writer, "when $b");
  for (size_t draws = kind == KIND_UNCERTAIN || kind == KIND_MINIMAX ? below(writer, 3) : 0; draws--;) {
    writer->variables++;
    line(writer, kind == KIND_UNCERTAIN && !below(writer, 3) ? "adversary $v in $c if $b"
                                                             : pick_rule(writer, 'D', 1));
  }
  for (size_t i = kind < KIND_IMPARTIAL ? below(writer, 3) : 0; i--;) line(writer, pick_rule(writer, 'A', 1));
  write_ending(writer, kind);
  line(writer, "}");
  writer->variables = 0;
}

static const char PREAMBLE[] =
    "let table = [2, -1, 5]\n"
    "let square = [[1, 0, 2], [-2, 1, 1], [0, 3, 1]]\n"
    "let squares = [k * k for k in 0..299]\n"
    "let prices = {\"x\": 4, Left: -1}\n"
    "def helper(p, q = 2) { let d = p - q; return if p > 1 then d * d else q div p }\n"
    "def fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\n"
    "def merged(l) = if len(l) < 2 then l else [l[1] + l[2]] + merged(l[3..len(l)])\n";

static const char STATE[] = "state step: 0..3 = 0\n"
                            "state a: -3..5 = 1\n"
                            "state wide: int = 7\n"
                            "state flag: bool = true\n"
                            "state mark: {\"x\", \"long symbol\", Left, 0} = \"x\"\n"
                            "state part: 0..1 by 1/4 = 1/2\n"
                            "state xs: list[3] of 0..2 = [0, 1, 2]\n"
                            "state queue: list[0..3] of 0..2 = [1]\n"
                            "state grid: list[2, 2] of bool = fill(false, 2, 2)\n"
                            "state nibbles: list[3] of 1..4 = [1, 2, 3]\n"
                            "state bag: set of 1..5 = {1, 3}\n"
                            "state cells: set of {(r, c) for r in 1..6 for c in 1..6} = {(1, 2)}\n"
                            "let twice = 2 * xs[1] - a\n"
                            "def seen(k) = count(x == k for x in queue) + a\n";

void random_model_write(Buffer *out, Random *random) {
  static const char *const HEADS[] = {"model", "model", "minimax game", "impartial game", "partizan game"};
  static const char *const OBJECTIVES[] = {"minimize cost", "maximize reward", "minimize max cost",
                                           "maximize product reward"};
  Writer writer = {.out = out, .random = random};
  Kind kind = (Kind)below(&writer, KIND_COUNT);
  size_t objective =
      kind == KIND_MINIMAX ? 1 : below(&writer, kind == KIND_CERTAIN ? COUNT_OF(OBJECTIVES) : 2);
  writer.amount = objective % 2 ? "reward" : "cost";
  buffer_format(out, "%s%s M {\n%s", PREAMBLE, HEADS[kind], STATE);
  for (size_t i = 1 + below(&writer, 2); i--;) write_decision(&writer, kind, i);
  if (kind < KIND_IMPARTIAL) {
    line(&writer, "terminal step == 2 and $b { $w $n }");
    line(&writer, "terminal stuck");
  }
  if (kind < KIND_MINIMAX) line(&writer, OBJECTIVES[objective]);
  if (kind == KIND_CERTAIN && !below(&writer, 2)) line(&writer, "bound $n");
  if (kind == KIND_MINIMAX) line(&writer, "estimate $n");
  if (!below(&writer, 5)) line(&writer, "symmetry xs = sort(xs)\nsymmetry grid = min(images(grid))");
  if (!below(&writer, 8)) line(&writer, "symmetry cells = min(images(cells))");
  buffer_add(out, "}\nprint M\n");
}
