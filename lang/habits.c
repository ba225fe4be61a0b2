#include "lang/habits.h"

#include "support/memory.h"
#include "support/spelling.h"

typedef struct Habit {
  const char *words; /* separated by spaces */
  const char *advice;
} Habit;

static const Habit STATEMENTS[] = {
    {"minimise min", "write `minimize`, as in `minimize cost`"},
    {"maximise max", "write `maximize`, as in `maximize reward`"},
    {"objective", "write `minimize steps`, `minimize cost` or `maximize reward`"},
    {"game", "say which kind: `impartial game`, `partizan game` or `minimax game`"},
    {"class problem puzzle", "write `model Name { … }`"},
    {"action move", "write `decision name { … }`"},
    {"goal until", "write `terminal`, as in `terminal n == 0`"},
    {"stop halt quit exit", "play ends by `finish` in a decision, or by a line such as `terminal n == 0`"},
    {"require requires constraint pre precondition guard", "write `when condition`, inside a decision"},
    {"var variable int float const constant",
     "write `let` for a fixed value, or `state` for one that decisions change"},
    {"parameter", "write `param`, as in `param n = 8`"},
    {"set update", "write `next`, as in `next n = n - 1`, inside a decision"},
    {"function func fn fun define", "write `def`, as in `def square(x) = x * x`"},
    {"from include use", "write `import name` or `import \"file.orms\"`"},
    {"while repeat do",
     "there are no loops of statements: use a comprehension, or a `def` that calls itself"},
    {"elif elsif elseif", "write `else if`"},
    {"end", "a block ends with `}`"},
    {"random draw", "write `chance`, as in `chance die in 1..6`"},
    {"run compute calculate find show output",
     "write `solve Name` for a worked answer, or `print x` for a value"},
    {"misère", "write `misere`"},
};

static const Habit OPERATORS[] = {
    {"elif elsif elseif", "write `else if`"},
    {"is equals", "write `==` or `!=` to compare"},
    {"to", "a range is written `1..5`"},
    {"step", "write `by`, as in `0..10 by 2`"},
    {"xor", "write `xor(a, b)`"},
    {"where when", "a condition is added with `if`, as in `[x for x in xs if x > 0]`, or on a `when` line"},
    {"AND And", "write `and`, in small letters"},
    {"OR Or", "write `or`, in small letters"},
    {"MOD Mod rem", "write `mod`, in small letters"},
    {"x", "to multiply, write `*`"},
    {"union", "write `a + b` for the union of two sets"},
    {"contains", "write `x in xs`"},
};

static const Habit PREFIXES[] = {
    {"lambda", "give the function a name, as in `def square(x) = x * x`"},
    {"NOT Not", "write `not`, in small letters"},
    {"If IF", "write `if`, in small letters"},
    {"f", "join texts with `+`, as in `\"n = \" + text(n)`"},
    {"forall exists", "write `all(c for x in xs)` or `any(c for x in xs)`"},
    {"probability prob", "the probability follows `with` directly, as in `with 1/2`"},
    {"return", "leave out `return` after `=`"},
};

static const Habit VALUES[] = {
    {"True TRUE", "write `true`, in small letters"},
    {"False FALSE", "write `false`, in small letters"},
    {"None null nil NULL", "there is no empty value: use a text such as \"none\", or a member of an `enum`"},
    {"infinity Infinity Inf INF oo", "write `inf`"},
    {"self this", "a model's own `param` and `state` are used by their names alone"},
    {"math", "functions such as `sqrt` and `floor` are built in, and are used by their names alone"},
    {"steps cost reward", "the best total is `value(p)`, and the decisions that get it are `plan(p)`"},
    {"finish",
     "`finish` is a line of its own, and takes no condition: give it a decision with a `when` line"},
    {"stuck", "`stuck` is known only inside a model or game"},
    {"turn", "`turn` is known only inside a partizan or minimax game"},
    {"student", "`student` is known only in a file with `test` blocks"},
};

static const Habit FUNCTIONS[] = {
    {"range", "write `1..n`, which includes both ends; `range(n)` is `0..n - 1`"},
    {"length size", "write `len(xs)` for the number of elements"},
    {"sorted", "write `sort(xs)`"},
    {"reversed", "write `reverse(xs)`"},
    {"type typeof isinstance", "`kind(x)` gives a text such as \"number\" or \"list\""},
    {"str string", "write `text(x)`"},
    {"int", "write `floor(x)` or `round(x)` for a whole number"},
    {"float", "numbers are exact; `decimal(x, 3)` shows one with three decimal places"},
    {"pow power", "write `a^b`"},
    {"log", "write `ln(x)`; to base 2, `ln(x) / ln(2)`"},
    {"minimum", "write `min(a, b)` or `min(xs)`"},
    {"maximum", "write `max(a, b)` or `max(xs)`"},
    {"average avg", "write `sum(xs) / len(xs)`"},
    {"ceiling", "write `ceil(x)`"},
    {"winner wins",
     "`outcome(p)` says who wins an impartial or partizan game, and `value(p)` a minimax game"},
    {"nimber nimvalue sg", "write `grundy(p)`; the nimber itself is `*3`"},
    {"moves actions", "`decisions(p)` lists the available ones, and `best(p)` the optimal ones"},
    {"prod", "write `product(xs)`"},
    {"enumerate", "write `for i in 1..len(xs)`, and `xs[i]`"},
    {"append push", "nothing is changed in place: `xs + [x]` is the longer list"},
    {"add union", "write `s + {x}` or `a + b` for a larger set"},
    {"remove discard", "nothing is changed in place: `s - {x}` is the smaller set"},
    {"items", "write `for key in m`, and `m[key]`"},
    {"map filter", "write a comprehension, as in `[f(x) for x in xs if x > 0]`"},
    {"comb choose", "write `binomial(n, k)`"},
    {"combinations", "write `subsets(xs, k)`"},
    {"random rand randint", "chance belongs in a decision, as in `chance die in 1..6`"},
    {"solve", "`solve` starts a line; inside an expression, ask for `value(p)` or `plan(p)`"},
};

const char *habit_advice(WordUse use, const char *word) {
  static const struct {
    const Habit *habits;
    size_t count;
  } tables[] = {
      [AS_STATEMENT] = {STATEMENTS, COUNT_OF(STATEMENTS)}, [AS_OPERATOR] = {OPERATORS, COUNT_OF(OPERATORS)},
      [AS_PREFIX] = {PREFIXES, COUNT_OF(PREFIXES)},        [AS_VALUE] = {VALUES, COUNT_OF(VALUES)},
      [AS_FUNCTION] = {FUNCTIONS, COUNT_OF(FUNCTIONS)},
  };
  for (size_t i = 0; i < tables[use].count; i++)
    if (word_is_among(word, tables[use].habits[i].words)) return tables[use].habits[i].advice;
  return NULL;
}
