/* The language server, through ormsc_serve(). In a document's text, `@` marks the position that is asked
 * about. */
#include "tests/helpers/testing.h"

#include "lang/parser.h"
#include "runtime/tools/lsp/message.h"

#define URI "\"uri\": \"file:///a.orms\""
#define MODEL(line)                                                                                          \
  "model M {\n  param cap = 5\n  state level = 0\n  def room() = 1\n  decision add(k in 1..2) {\n    " line  \
  "\n  }\n  minimize steps\n}\n"

typedef struct Client {
  OrmscOptions options;
  Ormsc *ormsc;
  Arena arena;
  Buffer heard;
} Client;

static OrmscStatus listen_to_server(void *user, const OrmscOutput *output) {
  Client *client = user;
  buffer_add(&client->heard, output->json);
  return ORMSC_DONE;
}

/* Gives all that the server sent for it. */
PRINTF_LIKE(2) static const char *tell(Client *client, const char *format, ...) {
  Buffer message = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&message, format, arguments);
  va_end(arguments);
  buffer_truncate(&client->heard, 0);
  assert_int_equal(ormsc_serve(client->ormsc, buffer_string(&message)), ORMSC_DONE);
  buffer_free(&message);
  return buffer_string(&client->heard);
}

static void assert_has(const char *text, const char *part) {
  if (!text || !strstr(text, part)) fail_msg("no `%s` in: %s", part, text ? text : "nothing");
}

static int connect_client(void **state) {
  static const OrmscHost NO_FILES = {0};
  Client *client = *state = memory_zeroed(1, sizeof *client);
  client->options = (OrmscOptions){.listen = listen_to_server, .user = client};
  client->ormsc = ormsc_open(&NO_FILES, &client->options);
  assert_has(tell(client, "{\"id\": 0, \"method\": \"shutdown\"}"), "-32002");
  assert_has(tell(client, "{\"id\": \"first\", \"method\": \"initialize\"}"),
             "\"id\": \"first\", \"result\"");
  return 0;
}

static int disconnect_client(void **state) {
  Client *client = *state;
  ormsc_close(client->ormsc);
  arena_free(&client->arena);
  buffer_free(&client->heard);
  free(client);
  return 0;
}

/* `text` is as in a JSON string. */
static const char *open_at(Client *client, const char *uri, const char *text) {
  return tell(client,
              "{\"method\": \"textDocument/didOpen\", \"params\": {\"textDocument\": {\"uri\": \"%s\", "
              "\"text\": \"%s\"}}}",
              uri, text);
}

static const char *ask_at(Client *client, const char *method, size_t line, size_t column) {
  return tell(client,
              "{\"id\": 1, \"method\": \"textDocument/%s\", \"params\": {\"textDocument\": {" URI "}, "
              "\"position\": {\"line\": %zu, \"character\": %zu}}}",
              method, line, column);
}

static const Json *ask(Client *client, const char *method, const char *marked) {
  Buffer text = {0};
  size_t line = 0, column = 0;
  for (const char *at = marked, *mark = strchr(marked, '@'); *at; at++) {
    if (at < mark) column = *at == '\n' ? 0 : column + 1;
    line += at < mark && *at == '\n';
    if (at != mark) buffer_format(&text, *at == '\n' ? "\\n" : *at == '"' ? "\\\"" : "%c", *at);
  }
  open_at(client, "file:///a.orms", buffer_string(&text));
  buffer_free(&text);
  return lsp_member(lsp_parse(&client->arena, ask_at(client, method, line, column)), "result");
}

static void test_completion(void **state) {
  static const struct {
    const char *text, *offered, *not_offered;
  } CASES[] = {
      {"@", "model solve import", "state when abs"},
      {"model M {\n  st@", "state decision minimize", "solve when estimate"},
      {"model M { state t = 0; prefer @ }", "less more", "t abs"},
      {"model M { state t = 0; prefer less @ }", "t", "more abs"},
      {"minimax game G { @ }", "estimate sees", "minimize"},
      {MODEL("when k > 0; @"), "next cost", "level state"},
      {MODEL("when k >\n@"), "level cap k room abs sum", "next turn"},
      {MODEL("cost sum(j + @ for j in 1..3)"), "j k", "cost"},
      {MODEL("next @"), "level", "cap k abs"},
      {MODEL("when k @"), "and mod", "level"},
      {MODEL("finish") "print @", "M add", "level k"},
      {MODEL("finish") "print M(3).le@", "level cap", "k M room abs"},
      {MODEL("finish") "policy P for @", "M", "add"},
      {MODEL("finish") "policy P for M = if @", "add level room stuck", "k"},
      {"partizan game G { decision d { when @", "turn Left", "stuck"},
      {"model M { minimize @ }", "steps average", "abs"},
      {"model M { state x: @ }", "bool int", "when"},
      {"import @", "heaps boards", "abs"},
      {"import boards\nprint @", "cells rook_steps", "all_cells rows"},
      {"import boards as b\nprint b.@", "cells rook_steps", "abs b all_cells"},
      {"import boards as b\nprint @", "b", "cells"},
      {"let x = 1\ndef @", "", "x abs"},
      {"let x = 1 # @", "", "x and"},
      {"let x = \"@\"", "", "x and"},
  };
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    size_t found = 0, wanted = *CASES[i].offered != 0;
    for (const char *at = CASES[i].offered; *at; at++) wanted += *at == ' ';
    for (const Json *item = lsp_member(ask(*state, "completion", CASES[i].text), "items")->first; item;
         item = item->next) {
      found += word_is_among(lsp_text(item, "label"), CASES[i].offered);
      if (word_is_among(lsp_text(item, "label"), CASES[i].not_offered))
        fail_msg("`%s` is offered in: %s", lsp_text(item, "label"), CASES[i].text);
    }
    if (found != wanted) fail_msg("not all of `%s` are offered in: %s", CASES[i].offered, CASES[i].text);
  }
}

/* A new built-in function fails here until the manual has a row and an example for it. */
static void test_every_word_has_help(void **state) {
  const Json *items = lsp_member(ask(*state, "completion", "test \"t\" { assert @"), "items");
  size_t count = 0;
  for (const Json *item = items->first; item; item = item->next, count++) {
    const char *help = lsp_text(lsp_member(item, "documentation"), "value");
    if (!help || !strstr(strstr(help, "```orms\n"), lsp_text(item, "label")))
      fail_msg("the manual lacks a row or an example for `%s`", lsp_text(item, "label"));
  }
  assert_true(count > BUILTIN_COUNT);
}

/* Completion takes its keywords from the manual, so this finds one that is missing there. */
static void test_every_keyword_is_offered(void **state) {
  static const struct {
    StatementPlace place;
    const char *text;
  } PLACES[] = {{PLACE_FILE, "@"},
                {PLACE_MODEL, "model M { @"},
                {PLACE_IMPARTIAL, "impartial game G { @"},
                {PLACE_MINIMAX, "minimax game G { @"},
                {PLACE_DECISION, MODEL("@")},
                {PLACE_DEF, "def f() { @"},
                {PLACE_TEST, "test \"t\" { @"}};
  for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
    Buffer choices = {0};
    keyword_write_choices(&choices, PLACES[i].place);
    size_t quotes = 0;
    for (const char *at = choices.bytes; *at; at++) quotes += *at == '`';
    for (const Json *item = lsp_member(ask(*state, "completion", PLACES[i].text), "items")->first; item;
         item = item->next, quotes -= 2)
      assert_has(choices.bytes, lsp_text(item, "label"));
    assert_int_equal(quotes, 0);
    buffer_free(&choices);
  }
}

static const char *hover(Client *client, const char *marked) {
  return lsp_text(lsp_member(ask(client, "hover", marked), "contents"), "value");
}

static void test_hover(void **state) {
  assert_string_equal(hover(*state, "# Far.\n\n# Twice a*b,\n# or `a*2`.\ndef f(a) = a # => 1\nprint f@(1 +"),
                      "```orms\ndef f(a) = a\n```\n\nTwice a\\*b,\nor `a*2`.");
  assert_string_equal(hover(*state, "print [@j for j in 1..3 if j > 1]"), "```orms\nfor j in 1..3\n```");
  assert_has(hover(*state, MODEL("finish") "solve @M"), "model M {\n  param cap = 5\n  state level = 0\n");
  assert_has(hover(*state, "import he@aps"), "heaps of counters");
  assert_has(hover(*state, "print 7 m@od 2"), "remainder");
  assert_has(hover(*state, "model M { termin@al true }"), "play ends where");
  assert_has(hover(*state, "model M { state t = 0; prefer le@ss t }"), "differ only in");
  assert_has(hover(*state, "print termin@al(1)"), "whether play has ended");
  assert_string_equal(hover(*state, "def abs(x) = x\nprint a@bs(1)"), "```orms\ndef abs(x) = x\n```");
  assert_null(hover(*state, "print unkn@own, 1"));
  assert_null(hover(*state, "print 1 # a@bs"));
}

static void test_symbols_give_params_as_written(void **state) {
  const Json *symbol =
      ask(*state, "documentSymbol", "@param n: 0..9 = 1 +\n  2 # c\nlet (a, b) = n\n" MODEL("when"))->first;
  assert_string_equal(lsp_text(symbol, "detail"), "param n: 0..9 = 1 +\n  2");
  assert_string_equal(lsp_text(symbol->next->next, "name"), "b");
  assert_string_equal(lsp_text(lsp_member(symbol->next->next->next, "children")->first, "detail"),
                      "param cap = 5");
}

static void test_positions_count_the_clients_units(void **state) {
  /* A byte order mark, a loose accent, a pair of surrogates and half of one; lines end in all three ways. */
  const char *start = "\"start\": {\"line\": 0, \"character\": 22}";
  assert_has(
      open_at(*state, "file:///a.orms", "\\ufefflet e\\u0301 = \\\"\\ud83d\\ude00\\ud800\\\\\\\\\\\", 1"),
      "\"start\": {\"line\": 0, \"character\": 17}");
  open_at(*state, "file:///a.orms",
          "\\ufefflet e\\u0301 = \\\"\\ud83d\\ude00\\u0000\\\";  let z = 1\\r\\n\\r\\nprint 1\\rprint z\\n");
  assert_has(ask_at(*state, "definition", 3, 6), start);
  assert_has(ask_at(*state, "declaration", 3, 999), start);
  assert_has(ask_at(*state, "definition", 999, 0), "\"result\": null");
}

static void test_changes_may_have_ranges(void **state) {
  open_at(*state, "file:///a.orms", "print 1\\nprint x");
  assert_has(tell(*state,
                  "{\"method\": \"textDocument/didChange\", \"params\": {\"textDocument\": {" URI
                  ", \"version\": 7}, \"contentChanges\": [{\"text\": \"let x =\", \"range\": {\"start\": "
                  "{\"line\": 0, \"character\": 0}, \"end\": {\"line\": 0, \"character\": 5}}}]}}"),
             "\"version\": 7, \"diagnostics\": []");
}

static void test_imports_of_open_documents(void **state) {
  open_at(*state, "file:///c%3A/x/my%20b.orms", "import \\\"../c.orms\\\"");
  assert_has(open_at(*state, "file:///c%3A/x/y/a.orms", "\\nimport \\\".././my b.orms\\\""),
             "in my b.orms, line 1: cannot read");
  const char *said = open_at(*state, "file:///c%3A/c.orms", "let x = y");
  assert_has(said, "in c.orms, line 1: unknown name `y`");
  assert_has(said, "\"start\": {\"line\": 1, \"character\": 7}");
  assert_has(said, "\"location\": {\"uri\": \"file:///c%3A/c.orms\"");
  assert_has(open_at(*state, "file:///c%3A/c.orms", "import \\\"x/y/a.orms\\\""), "imports itself");
}

static void test_bad_messages_are_refused(void **state) {
  static const char *const CASES[][2] = {
      {"", "-32700"},
      {"{\"id\": 1, \"method\": \"\\ud800\\", "-32700"},
      {"[]", "-32600"},
      {"{\"id\": {}, \"method\": \"shutdown\"}", "-32600"},
      {"{\"id\": 1, \"method\": 1}", "-32600"},
      {"{\"id\": 1, \"method\": \"\xFF\"}", "-32601"},
      {"{\"id\": 1, \"method\": \"textDocument/hover\", \"params\": [1]}", "-32602"},
      {"{\"id\": 1, \"method\": \"textDocument/hover\", \"params\": {\"textDocument\": {" URI
       "}, \"position\": {\"line\": -1, \"character\": 0}}}",
       "-32602"},
      {"{\"id\": 1, \"method\": \"workspace/textDocumentContent\", \"params\": {\"uri\": \"ormsc:\"}}",
       "-32602"},
  };
  assert_has(open_at(*state, "file:///a.orms", "\\u0001"), "not a plain text file");
  assert_has(ask_at(*state, "completion", 0, 0), "\"result\": null");
  for (size_t i = 0; i < COUNT_OF(CASES); i++) assert_has(tell(*state, "%s", CASES[i][0]), CASES[i][1]);
  assert_string_equal(tell(*state, "{\"method\": \"$/unknown\"}"), "");
  assert_string_equal(tell(*state, "{\"method\": \"textDocument/didOpen\", \"params\": null}"), "");
  assert_string_equal(tell(*state, "{\"id\": 1, \"result\": null}"), "");
}

#define SERVER_TEST(test) cmocka_unit_test_setup_teardown(test, connect_client, disconnect_client)

int main(void) {
  const struct CMUnitTest tests[] = {
      SERVER_TEST(test_completion),
      SERVER_TEST(test_every_word_has_help),
      SERVER_TEST(test_every_keyword_is_offered),
      SERVER_TEST(test_hover),
      SERVER_TEST(test_symbols_give_params_as_written),
      SERVER_TEST(test_positions_count_the_clients_units),
      SERVER_TEST(test_changes_may_have_ranges),
      SERVER_TEST(test_imports_of_open_documents),
      SERVER_TEST(test_bad_messages_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
