/* The values that the caller gives to params, each as name=EXPR. */
#include "lang/lower/lower.h"

void defines_read(Compiler *compiler, const char *argument, bool is_personal) {
  const char *word = word_for(compiler->options->host, ORMSC_WORD_DEFINE);
  size_t length = strcspn(argument, "= ");
  const char *equals = argument + length + strspn(argument + length, " ");
  if (length == 0 || *equals != '=') {
    diagnostic_help(
        problems_error(compiler->problems, (Span){0}, "`%s %s` needs a name and a value", word, argument),
        "write it as in `%s n=10`", word);
    return;
  }
  const char *name = arena_string(compiler->scratch, argument, length);
  Buffer title = {0};
  buffer_format(&title, "%s %s", word, name);
  const Source *source = load_argument(compiler->syntax, title.bytes, equals + 1);
  buffer_free(&title);
  if (!source) return;
  const Node *statement = parse_after(compiler->syntax, "solve", source);
  ARRAY_PUSH(&compiler->defines, (Define){.name = name,
                                          .value = statement->first ? statement->first : statement,
                                          .is_personal = is_personal});
}

const Node *defines_value(const CodeFrame *frame, const char *name) {
  const Module *module = frame->file->module;
  const Node *last = NULL;
  ARRAY_EACH (define, &frame->compiler->defines) {
    if (strcmp(define->name, name) != 0) continue;
    if (define->is_personal && (module->is_answer || module->is_standard)) continue;
    define->used = true;
    last = define->value;
  }
  return last;
}

static void report_unused(Compiler *compiler, const char *name) {
  const char *word = word_for(compiler->options->host, ORMSC_WORD_DEFINE);
  Diagnostic *error = problems_error(compiler->problems, (Span){0}, "`%s %s` matches no `param`", word, name);
  Spelling spelling = {.word = name};
  ARRAY_EACH (pending, &compiler->pending) {
    const IrVariable *variable = pending->variable;
    if (!variable || !variable->name) continue;
    if (pending->statement->kind == NODE_PARAM) spelling_offer(&spelling, variable->name);
    if (strcmp(variable->name, name) != 0) continue;
    diagnostic_place(error, variable->span, "`%s` is a `%s`, and only a `param` can be set with %s", name,
                     pending->statement->text, word);
    return;
  }
  if (spelling.best)
    diagnostic_help(error, "did you mean `%s`?", spelling.best);
  else
    diagnostic_help(error, "declare it in the file, as in `param %s = 8`", name);
}

void defines_check_used(Compiler *compiler) {
  CodeFrame frame = main_frame(compiler);
  ARRAY_EACH (define, &compiler->defines)
    if (!define->used && !unknown_is_excused(&frame, define->name)) report_unused(compiler, define->name);
}
