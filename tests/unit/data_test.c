/* Files as people save them: each gives the result of its clean form, or a message with its line
   and cause. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "runtime/data/data.h"
#include "runtime/value/text.h"

typedef struct Form {
  const char *name, *text;
  const char *expected; /* the value; or "!", the line and the start of the message. "?" and a line in doubt
                           come first */
} Form;

static void write_game(Buffer *out, Value game) {
  for (size_t i = 0; i < 3; i++) {
    buffer_add(out, i ? " " : "");
    value_write(out, value_compound(game)->items[i]);
  }
}

static bool reads_as_expected(Form form, bool as_game, TableOptions options) {
  Arena arena = {0};
  Budget budget = {0};
  Buffer got = {0};
  DataFile file = {source_new(&arena, form.name, NULL, form.text, strlen(form.text)), .budget = &budget};
  Value value = as_game ? data_read_game(&file) : data_read(&file, options);
  if (file.doubts) buffer_format(&got, "?%zu ", span_line(file.first_doubt));
  if (value_is_none(value))
    buffer_format(&got, "!%zu %s", span_line(file.error->span), file.error->message);
  else if (value_kind(value) == VALUE_MATRIX)
    write_game(&got, value);
  else
    value_write(&got, value);
  bool same = !strncmp(buffer_string(&got), form.expected, strlen(form.expected) + (*form.expected != '!'));
  if (!same)
    print_error("%s:\n%s\ngives  %s\nbut not %s\n", form.name, form.text, buffer_string(&got), form.expected);
  value_release(value);
  diagnostic_free(file.error);
  buffer_free(&got);
  arena_free(&arena);
  return same;
}

static void check_forms(const Form *forms, size_t count, bool as_game) {
  size_t wrong = 0;
  for (size_t i = 0; i < count; i++) wrong += !reads_as_expected(forms[i], as_game, (TableOptions){0});
  assert_int_equal(wrong, 0);
}

#define PAYOFFS "[[-1/2, 2], [3, 0]]"
#define PLAIN PAYOFFS " [1, 2] [1, 2]"
#define NAMED PAYOFFS " [\"up\", \"down\"] [\"a\", \"b\"]"

static void separators_are_found(void **state) {
  (void)state;
  static const Form forms[] = {
      {"g.csv", "-0.5,2\n3,0", PLAIN},
      {"g.CSV", "-0.5, 2,\n\n   \n3, 0,\n,,\n", PLAIN},
      {"g.csv", "\"-0.5\",\"2\"\n\"3\" , \" 0 \"\n", PLAIN},
      {"g.csv", "-0,5;2\n3;0\n", PLAIN},
      {"g.csv", "\"-0,5\",2\n3,0\n", PLAIN},
      {"g.csv", "-0,5\t2\n3\t0\n", PLAIN},
      {"g.csv", "-0.5 2\n3 0\n", PLAIN},
      {"g.csv", "sep=:\n-0.5:2\n3:0\n", PLAIN},
      {"g.csv", ",,\n,-0.5,2\n,3,0\n", PLAIN},
      {"g.tsv", "-0.5\t2\t\n3\t0\t\n", PLAIN},
      {"g.txt", "  -1/2 \t 2\n\t3\u00a00\n", PLAIN},
      {"g.txt", "-0,5 2,0\n3,0 0\n", PLAIN},
      {"g", "-0.5,2\n3,0\n", PLAIN},
      {"g", "```\n# The payoffs, in euros\n-0.5 2\n3 0\n```\n", PLAIN},
      {"g.md", "| | a | b |\n|---|--:|--:|\n| up | -0.5 | 2 |\n| down | 3 | 0 |\n", NAMED},
      {"g.csv", "1,\"2\n3,4\n", "!1 this quote is never closed"},
      {"g.csv", "1,2\n\"3\"x,4\n", "!2 this cell goes on"},
      {"g.csv", "\n,,\n", "!1 the file is empty"},
  };
  check_forms(forms, COUNT_OF(forms), true);
}

static void numbers_are_read_as_shown(void **state) {
  (void)state;
  static const Form forms[] = {
      {"n.csv", "−1,–2,(3),4-,+5,１２,1.5E-3,1 1/2,-1 1/2", "[[-1, -2, -3, -4, 5, 12, 3/2000, 3/2, -3/2]]"},
      {"n.csv", "12.5%,$3,-$3,($3),€ 4,4 €,inf,-∞", "[[1/8, 3, -3, -3, 4, 4, inf, -inf]]"},
      {"n.csv", "\"1,234.5\",\"1,234\",\"1,234,567\",1'234", "[[2469/2, 1234, 1234567, 1234]]"},
      {"n.csv", "1.234,5;1.234;1\u00a0234,5;-0,5 %", "[[2469/2, 1234, 2469/2, -1/200]]"},
      {"n.csv", "1,250;2", "[[5/4, 2]]"},
      {"n.csv", "1.250,2", "[[5/4, 2]]"},
      {"n.csv", "1.250;2.5", "[[5/4, 5/2]]"},
      {"n.csv", "0.125;2", "[[1/8, 2]]"},
      {"n.csv", "1,--1,1-2,-,2024-01-31,1.2.3,\"(1,2)\",()",
       "[[1, \"--1\", \"1-2\", \"-\", \"2024-01-31\", \"1.2.3\", \"(1,2)\", \"()\"]]"},
      {"n.csv", "1;2\n1.250;2", "!2 `1.250` is ambiguous: its point"},
      {"n.csv", "1,2\n\"-1,250\",2", "!2 `-1,250` is ambiguous: its comma"},
      {"n.csv", "1.250E+03;2", "[[1250, 2]]"},
      {"n.tsv", "1.250\t2.000", "[[5/4, 2]]"},
      {"n.tsv", "1.250\t2", "!1 `1.250` is ambiguous: its point"},
      {"n.csv", "0,5;2\n1.5;2", "!2 decimal points and commas are mixed"},
      {"n.csv", "1,2\n#DIV/0!,2", "!2 this cell holds the spreadsheet's error"},
  };
  check_forms(forms, COUNT_OF(forms), false);
}

static void titles_headings_and_labels_are_not_payoffs(void **state) {
  (void)state;
  static const Form forms[] = {
      {"g.csv", ",a,b\nup,-0.5,2\ndown,3,0", NAMED},
      {"g.csv", "Left,a,b\nup,-0.5,2\ndown,3,0", NAMED},
      {"g.csv", "a,b\nup,-0.5,2\ndown,3,0", NAMED},
      {"g.txt", "     a  b\nup -0.5  2\ndown  3  0", NAMED},
      {"g.csv", "Payoffs, in euros\n\n;a;b\nup;-0,5;2\ndown;3;0", NAMED},
      {"g.csv", "Payoffs,,\nby Ann,,\n,a,b\n\nup,-0.5,2\ndown,3,0", NAMED},
      {"g.csv", "Author,Ann\nYear,2020\n\n,a,b\nup,-0.5,2\ndown,3,0", NAMED},
      {"g.csv", ",Right,\n,a,b\nup,-0.5,2\ndown,3,0", NAMED},
      {"g.csv", ",,Right,\n,,a,b\nLeft,up,-0.5,2\n,down,3,0", NAMED},
      {"g.txt", "Payoffs to Left\na b\nup -0.5 2\ndown 3 0", NAMED},
      {"g.txt", "Payoffs to Left\n\n-0.5 2\n3 0", PLAIN},
      {"g.txt", "Exercise 3 of 7\n\n-0.5 2\n3 0", PLAIN},
      {"g.csv", "Payoffs\n-0.5,2\n3,0", PLAIN},
      {"g.csv", "a,b\n-0.5,2\n3,0", PAYOFFS " [1, 2] [\"a\", \"b\"]"},
      {"g.csv", "up,-0.5,2\ndown,3,0", PAYOFFS " [\"up\", \"down\"] [1, 2]"},
      {"g.csv", ",1,2\n1,-0.5,2\n2,3,0", PLAIN},
      {"g.csv", "L\\R,10,20\n5,-0.5,2\n6,3,0", PAYOFFS " [5, 6] [10, 20]"},
      {"g.csv", ",5,10,20\n9,1,1,1\n8,2,2,2\n0,3,3,3",
       "[[1, 1, 1], [2, 2, 2], [3, 3, 3]] [9, 8, 0] [5, 10, 20]"},
      {"g.csv", ",7,3\nup,-0.5,2\ndown,3,0", PAYOFFS " [\"up\", \"down\"] [7, 3]"},
      {"g.csv", "Ann,1,2\nx,-0.5,2\ny,3,0", PAYOFFS " [\"x\", \"y\"] [1, 2]"},
      {"g.csv", "Ann,a,b\n1,-0.5,2\n2,3,0", PAYOFFS " [1, 2] [\"a\", \"b\"]"},
      {"g.csv", ",\"3,0\",\"2,1\"\n\"(1,2)\",-0.5,2\n007,3,0",
       PAYOFFS " [\"(1,2)\", \"007\"] [\"3,0\", \"2,1\"]"},
      {"g.csv", "x,1,2\ny,3,0", "[[1, 2], [3, 0]] [\"x\", \"y\"] [1, 2]"},
      {"g.csv", "Ann,1,2\nup,-0.5,2\ndown,3,0", "!1 the numbers in the first row count upwards"},
      {"g.csv", "Ann,left,right\n1,-0.5,2\n2,3,0", "!2 the numbers in the first column count upwards"},
  };
  check_forms(forms, COUNT_OF(forms), true);
}

#define PAIRS "[[(3, 3), (0, -5)], [(5, 0), (1/2, 1)]]"
#define PLAIN_PAIRS PAIRS " [1, 2] [1, 2]"
#define NAMED_PAIRS PAIRS " [\"up\", \"down\"] [\"a\", \"b\"]"

static void cells_may_hold_pairs(void **state) {
  (void)state;
  static const Form forms[] = {
      {"g.csv", ",a,b\nup,\"(3,3)\",\"(0,-5)\"\ndown,\"(5,0)\",\"(0.5,1)\"", NAMED_PAIRS},
      {"g.csv", ",a,b\nup,(3, 3),(0, -5)\ndown,(5, 0),(1/2, 1)", NAMED_PAIRS},
      {"g.csv", "A title\n\nLeft\\Right;a;b\nup;3, 3;0, -5\ndown;5, 0;0.5, 1", NAMED_PAIRS},
      {"g.csv", "\"3,3\",\"0,-5\"\n\"5,0\",\"1/2,1\"", PLAIN_PAIRS},
      {"g.csv", "(3;3);(0;-5)\n(5;0);(0,5;1)", PLAIN_PAIRS},
      {"g.csv", ",1,2\n1,(3,3),(0,-5)\n2,(5,0),(.5,1)", PLAIN_PAIRS},
      {"g.tsv", "\ta\tb\nup\t3,3\t0,−5\ndown\t5,0\t1/2,1", NAMED_PAIRS},
      {"g.txt", "     a      b\nup   (3, 3) (0, -5)\ndown (5, 0) (1/2, 1)", NAMED_PAIRS},
      {"g.txt", "3,3 0,-5\n5,0 1/2,1", PLAIN_PAIRS},
      {"g.txt", "3, 3    0, -5\n5, 0    1/2, 1", PLAIN_PAIRS},
      {"g.md", "| | a | b |\n|---|---|---|\n| up | 3, 3 | 0, -5 |\n| down | 5, 0 | 0.5, 1 |", NAMED_PAIRS},
      {"g.csv", ",\"(1,2)\",\"(2,1)\"\n\"(0,3)\",1,2", "[[1, 2]] [\"(0,3)\"] [\"(1,2)\", \"(2,1)\"]"},
      {"g.csv", "(3,3),0\n(5,0),(1,1)", "!1 `0` is not a pair"},
      {"g.csv", "(3,3),(0,1,2)\n(5,0),(1,1)", "!1 `(0,1,2)` is not a pair"},
      {"g.csv", "(3,3),(0,5)\n(5,inf),(1,1)", "!2 `(5,inf)` is not a pair"},
      {"g.csv", "(3,3),(0,5)\n(1,1)", "!2 row 2 has 1 cell"},
  };
  check_forms(forms, COUNT_OF(forms), true);
}

static void damaged_games_are_refused(void **state) {
  (void)state;
  static const Form forms[] = {
      {"g.csv", "1,2,3\n4,5\n6,7,8", "!2 row 2 has 2 cells"},
      {"g.csv", "1,2\n\n4,5,6", "!3 row 2 has 3 cells"},
      {"g.csv", "a,1,2\nb,4,5,6\nc,4,5,6", "!2 row 2 has 4 cells"},
      {"g.csv", "1,2,\n4,5,6", "!2 row 2 has 3 cells"},
      {"g.csv", "1,2,3\n4,,6", "!2 the payoff in column 2 is empty"},
      {"g.csv", ",4,2,5\n7,0,8,1\n3,1,4,0", "!1 the payoff in column 1 is empty"},
      {"g.csv", "n/a,4,2\n7,0,8\n3,1,4", "!1 the payoff `n/a` is not a number"},
      {"g.csv", ",9,1\n3,0,4\n7,8,9", "!1 the payoff in column 1 is empty"},
      {"g.csv", "#DIV/0!,9,1\n3,0,4\n7,8,9", "!1 this cell holds the spreadsheet's error"},
      {"g.csv", "1,x,2\n7,0,8", "!1 the payoff `x` is not a number"},
      {"g.csv", "up,x,2\ndown,0,8\nout,1,1", "!1 the payoff `x` is not a number"},
      {"g.csv", "1,inf\n7,0", "!1 the payoff `inf` is not a finite number"},
      {"g.csv", ",a,b\nup,\"(3,3)\",0\ndown,5,1", "!2 the payoff `(3,3)`"},
      {"g.csv", ",a,b\n", "!1 the table has no payoffs"},
      {"g.csv", ",a,a\nup,1,2\ndown,3,0", "!1 two columns have the heading `a`"},
      {"g.csv", ",a,b\nup,1,2\nup,3,0", "!3 two rows have the label `up`"},
      {"g.csv", ",a,b\nup,1,2\ndown,3,0\nTotal,4,2", "!4 the row `Total` holds the totals"},
      {"g.csv", "1,2\n3,0\nTotal,2", "!3 the row `Total` holds the totals"},
      {"g.csv", ",a,b,row min\nup,1,2,1\ndown,3,0,0", "!1 the column `row min` holds the minima"},
      {"g.csv", ",a,b\nup,1,2\ndown,3,0\nmax,3,2", "!4 the row `max` holds the maxima"},
      {"g.csv", ",a,b\nShell,1,2\nBP,3,0\nTotal,5,5",
       "[[1, 2], [3, 0], [5, 5]] [\"Shell\", \"BP\", \"Total\"] [\"a\", \"b\"]"},
  };
  check_forms(forms, COUNT_OF(forms), true);
}

static void tables_become_lists_and_maps(void **state) {
  (void)state;
  static const Form forms[] = {
      {"t", "2 10\n1 2\n0 1 0 \n", "[[2, 10], [1, 2], [0, 1, 0]]"},
      {"t.csv", "1,,\n2,3,\n4,,6", "[[1], [2, 3], [4, \"\", 6]]"},
      {"t.csv", "w,v\n1,2\n3,\n", "[{\"v\": 2, \"w\": 1}, {\"v\": \"\", \"w\": 3}]"},
      {"t.csv", "item,w\ntent,2\nold rope,1", "{\"old rope\": {\"w\": 1}, \"tent\": {\"w\": 2}}"},
      {"t.csv", "to,w\nA,2\nA,1", "[{\"to\": \"A\", \"w\": 2}, {\"to\": \"A\", \"w\": 1}]"},
      {"t.csv", "from,to\nA,B\nA,C", "[{\"from\": \"A\", \"to\": \"B\"}, {\"from\": \"A\", \"to\": \"C\"}]"},
      {"t.csv", "A,B\nB,C", "[[\"A\", \"B\"], [\"B\", \"C\"]]"},
      {"t.csv", "A,B,5\nB,C,6", "[[\"A\", \"B\", 5], [\"B\", \"C\", 6]]"},
      {"t.csv", "demand\n3\n4", "[{\"demand\": 3}, {\"demand\": 4}]"},
      {"t.csv", "w,note\n1,\"a \"\"b\"\";\nc\"", "[{\"note\": \"a \\\"b\\\";\\nc\", \"w\": 1}]"},
      {"t.csv", "item,2024,2025\ntent,1,5\nrope,2,6",
       "{\"rope\": {2024: 2, 2025: 6}, \"tent\": {2024: 1, 2025: 5}}"},
      {"t.txt", "# . #\n. . #", "[[\"#\", \".\", \"#\"], [\".\", \".\", \"#\"]]"},
      {"t.txt", "# c\n1 2\n3 0", "[[1, 2], [3, 0]]"},
      {"t.txt", "# a b\n1 2 5\n3 0 6", "[[1, 2, 5], [3, 0, 6]]"},
      {"t.txt", "# S #\n. . E", "[[\"#\", \"S\", \"#\"], [\".\", \".\", \"E\"]]"},
      {"t.txt", ". . .\n1 . 2", "[[\".\", \".\", \".\"], [1, \".\", 2]]"},
      {"t.txt", "A 1\nB 1 2\nC 3", "[[\"A\", 1], [\"B\", 1, 2], [\"C\", 3]]"},
      {"t.csv", "w,v\n1,2\n3\n", "!3 row 2 has 1 cell, but the header on line 1 has 2"},
      {"t.csv", "item,w\ntent,2,5\nrope,1,5", "!2 row 1 has 3 cells"},
      {"t.csv", "item,w,v\n,kg,EUR\ntent,2,5\nrope,1,5", "!2 this row has no numbers"},
      {"t.csv", "w,,v\n1,2,3", "!1 this column has no heading"},
  };
  check_forms(forms, COUNT_OF(forms), false);
}

static void rows_are_told_from_remarks(void **state) {
  (void)state;
  static const Form forms[] = {
      {"t.csv", "# of men,x\n1,2", "[{\"# of men\": 1, \"x\": 2}]"},
      {"t.csv", "# of men, x\n1, 2", "[{\"# of men\": 1, \"x\": 2}]"},
      {"t.tsv", "# A remark\n# of men\tx\n1\t2", "[{\"# of men\": 1, \"x\": 2}]"},
      {"t.csv", "Title\n# of men,x\n1,2", "[{\"# of men\": 1, \"x\": 2}]"},
      {"t.csv", "# ,name\n1,a", "[{\"#\": 1, \"name\": \"a\"}]"},
      {"t.csv", "# Source: Smith,2019\n# cost in $1,000\n1,3\n2,4", "[[1, 3], [2, 4]]"},
      {"t.csv", "# of items, and their weights\n2,30", "[[2, 30]]"},
      {"t.csv", "i,w\na,3\n# checked on Monday,by Ann\nb,1", "{\"a\": {\"w\": 3}, \"b\": {\"w\": 1}}"},
      {"t.csv", "w,v\n1,2\n# total,2", "[{\"v\": 2, \"w\": 1}]"},
      {"t.csv", "i,w\na,3\n# stove,2", "?3 {\"a\": {\"w\": 3}}"},
      {"t.csv", "i,w\na,3\n# 3 May, 2024", "?3 {\"a\": {\"w\": 3}}"},
      {"t.csv", "# of items,1\n2,30", "?1 [[2, 30]]"},
      {"t.csv", "# weight,value\n2,30", "?1 [[2, 30]]"},
      {"t.csv", "# 2019 figures,revised\n2,30", "?1 [[2, 30]]"},
      {"t.csv", "\"# weight\",value\n2,30", "[{\"# weight\": 2, \"value\": 30}]"},
      {"t.csv", "t,p\n# 1 seed,2\nhosts,4", "{\"# 1 seed\": {\"p\": 2}, \"hosts\": {\"p\": 4}}"},
      {"t.csv", "t, p\nhosts, 4\n# 1 seed, 2", "{\"# 1 seed\": {\"p\": 2}, \"hosts\": {\"p\": 4}}"},
      {"t.csv", "# The payoffs, in euros\n1,2\n# revised May 3, 2024\n3,4", "[[1, 2], [3, 4]]"},
      {"t.csv", "# The payoffs, in euros\n1, 2\n# revised May 3, 2024\n3, 4", "?1 [[1, 2], [3, 4]]"},
      {"t.csv", "# weight,value\nw,v\n1,2", "[{\"v\": 2, \"w\": 1}]"},
      {"t.csv", "# padded remark,\n1,2\n# one,two,three\n3,4", "[[1, 2], [3, 4]]"},
      {"t.csv", "# he said,\"so\n1,2\n# and,\"so\" on\n3,4", "[[1, 2], [3, 4]]"},
      {"t.csv", "# only,remarks", "!1 the file is empty"},
  };
  check_forms(forms, COUNT_OF(forms), false);
}

static void columns_explain_spaces_and_zeros(void **state) {
  (void)state;
  static const Form forms[] = {
      {"t.csv", "1 960;1\n40;2\n3 735;3", "[[1960, 1], [40, 2], [3735, 3]]"},
      {"t.csv", "1 1960;1\n3 735;3", "!2 `3 735` could be one number, but `1 1960`"},
      {"t.csv", "3 1/2;1\n2 40;3", "!1 `3 1/2` could be one number, but `2 40`"},
      {"t.csv", "1 1960;1\n3\u00a0735;3 735", "[[\"1 1960\", 1], [3735, 3735]]"},
      {"t.txt", "3 100\n2,30\n4,50\n5,60", "!1 `3 100` could be one number or several"},
      {"t.csv", "\"007\",\"0\",\"0.5\",\"70\"", "[[\"007\", 0, 1/2, 70]]"},
      {"t.csv", "0,05\n05,7\n10,8", "[[0, 5], [5, 7], [10, 8]]"},
      {"t.csv", "id\n09\n10", "[{\"id\": 9}, {\"id\": 10}]"},
      {"t.csv", "\"09\",\"3\"\n\"10\",\"4\"", "[[9, 3], [10, 4]]"},
      {"t.csv", "\"09\",3\n10,4", "[[\"09\", 3], [\"10\", 4]]"},
      {"t.csv", "\"07\",\"02134\"\n\"7\",\"10001\"", "[[\"07\", \"02134\"], [\"7\", \"10001\"]]"},
      {"t.csv", "2/3 ≈ 0.6667,'-1/3 ≈ -0.3333,1 ≈ x", "[[2/3, -1/3, \"1 ≈ x\"]]"},
      {"t.txt", "05 1\n2 03", "[[5, 1], [2, 3]]"},
      {"t.csv", "1,'-1/2,'-inf,'=a,'tis,\"'-a, b\"", "[[1, -1/2, -inf, \"=a\", \"'tis\", \"-a, b\"]]"},
  };
  check_forms(forms, COUNT_OF(forms), false);
}

static void options_override_the_guess(void **state) {
  (void)state;
  static const struct {
    TableOptions options;
    Form form;
  } cases[] = {
      {{PRESENCE_NO, PRESENCE_GUESS}, {"t.csv", "a,b\n1,2", "[[\"a\", \"b\"], [1, 2]]"}},
      {{PRESENCE_YES, PRESENCE_GUESS}, {"t.csv", "5,6\n1,2", "[{5: 1, 6: 2}]"}},
      {{PRESENCE_GUESS, PRESENCE_NO}, {"t.csv", "a,b\nx,2", "[{\"a\": \"x\", \"b\": 2}]"}},
      {{PRESENCE_GUESS, PRESENCE_YES}, {"t.csv", "a,b\n7,2", "{7: {\"b\": 2}}"}},
      {{PRESENCE_NO, PRESENCE_YES}, {"t.csv", "x,1,2\ny,3", "{\"x\": [1, 2], \"y\": [3]}"}},
      {{PRESENCE_GUESS, PRESENCE_YES}, {"t.csv", "a,b\nx,2\nx,3", "!3 two rows have the label `x`"}},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_true(reads_as_expected(cases[i].form, false, cases[i].options));
}

static void json_stays_exact(void **state) {
  (void)state;
  char deep[DATA_DEEPEST_JSON + 2] = {0};
  memset(deep, '[', DATA_DEEPEST_JSON + 1);
  const Form forms[] = {
      {"d.json", "[0.1, -1E2, 12345678901234567890123, true, null]",
       "[1/10, -100, 12345678901234567890123, true, \"\"]"},
      {"d", " {\"b\": {}, /* note */ \"a\": [\"\\u00e9\", []]}", "{\"a\": [\"é\", []], \"b\": {:}}"},
      {"d.json", "7", "7"},
      {"d.json", "\"\\ud83d\\ude00 \\\\ud800\"", "\"😀 \\\\ud800\""},
      {"d.json", "[\"a\",\n\"\\\"\\ud800\"]",
       "!2 this text has a \\u escape that is no character: `\\ud800`"},
      {"d.json", "{\"\\ud800\\u0041\": 1}", "!1 this text has a \\u escape"},
      {"d.json", "[\"\\ud800\\ud800\\udc00\"]", "!1 this text has a \\u escape"},
      {"d.json", "[\"\\uDC00\"]", "!1 this text has a \\u escape"},
      {"d.json", "{\"a\": 1,\n\"a\": 2}", "!2 the key \"a\" comes twice"},
      {"d.json", "[1,\n2,\n]", "!3 this is not valid JSON"},
      {"d.json", "[1]\n[2]", "!2 this is not valid JSON"},
      {"d.json", "\n[[1],\n[2]\n", "!2 this bracket is never closed"},
      {"d.json", "[1e9999999]", "!1 this number's exponent"},
      {"d.json", "[\"\\udc00\"]", "!1 this text has a \\u escape"},
      {"d.json", "", "!1 the file is empty"},
      {"d.json", deep, "!1 brackets are nested"},
  };
  check_forms(forms, COUNT_OF(forms), false);
}

#define PROLOGUE "NFG 1 R \"a \\\"title\\\"\" { \"A\" \"B\" }\n"

static void both_forms_of_nfg_are_read(void **state) {
  (void)state;
  static const Form forms[] = {
      {"g.nfg", PROLOGUE "{ 2\u00a02 } -0.5 0.5 3 -3 2 -2 0 0", PLAIN},
      {"g", PROLOGUE "{ 2 2 } \"note\" -1/2 3/2 3 -2 2 -1 0 1", PLAIN},
      {"g.nfg", PROLOGUE "{{\"up\" \"down\"}{\"a\" \"b\"}} {{\"\" 2, -2}{\"x\" 3 -3}{\"\" -.5,.5}} 3 2 1 0",
       NAMED},
      {"g.nfg", PROLOGUE "{{\"\" \"\"}{\"1\" \"2\"}} -0.5 0.5 3 -3 2 -2 0 0", PLAIN},
      {"g.nfg", PROLOGUE "{ 1 2 }\n1 -1\n2 1", "[[(1, -1), (2, 1)]] [1] [1, 2]"},
      {"g.nfg", PROLOGUE "{ 2 2 }\n1 -1\n\n", "!3 the file ends where it needs a payoff"},
      {"g.nfg", PROLOGUE "{ 1 1 }\n1 -1\n2 -2", "!4 the 1 × 1 game is complete"},
      {"g.nfg", PROLOGUE "{ 1 1 } { { \"\" 1 -1 } }\n2",
       "!3 a .nfg file needs the number of one of the listed"},
      {"g.nfg", PROLOGUE "{ 0 1 }", "!2 a .nfg file needs a player's number of strategies"},
      {"g.nfg", PROLOGUE "{ 40000000 40000000 } 1", "!2 the file ends"},
      {"g.nfg", "NFG 1 R \"\" { \"A\" \"B\" \"C\" } { 1 1 1 } 0 0 0", "!1 a matrix game has two players"},
      {"g.nfg", "EFG 2 R", "!1 a .nfg file needs `NFG 1 R` here"},
  };
  check_forms(forms, COUNT_OF(forms), true);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(separators_are_found),
      cmocka_unit_test(numbers_are_read_as_shown),
      cmocka_unit_test(titles_headings_and_labels_are_not_payoffs),
      cmocka_unit_test(cells_may_hold_pairs),
      cmocka_unit_test(damaged_games_are_refused),
      cmocka_unit_test(tables_become_lists_and_maps),
      cmocka_unit_test(rows_are_told_from_remarks),
      cmocka_unit_test(columns_explain_spaces_and_zeros),
      cmocka_unit_test(options_override_the_guess),
      cmocka_unit_test(json_stays_exact),
      cmocka_unit_test(both_forms_of_nfg_are_read),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
