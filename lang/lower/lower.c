#include "lang/lower/lower.h"

static void declare_all(Compiler *compiler, Modules modules) {
  compiler->files = arena_new(compiler->scratch, modules.count, sizeof *compiler->files);
  compiler->main = &compiler->files[modules.count - 1];
  declare_builtins(compiler);
  for (size_t i = 0; i < modules.count; i++) {
    compiler->files[i].module = modules.items[i];
    if (modules.items[i]->is_answer) compiler->answer = &compiler->files[i];
    declare_file(compiler, &compiler->files[i]);
  }
}

static void confine_answer(Compiler *compiler, IrProgram *program) {
  const CompileOptions *options = compiler->options;
  program->answer = compiler->answer->module->source;
  program->allowed = NEW(compiler, const char *, options->allowed_count);
  program->allowed_count = options->allowed_count;
  for (size_t i = 0; i < options->allowed_count; i++)
    program->allowed[i] = arena_string(compiler->arena, options->allowed[i], strlen(options->allowed[i]));
}

IrProgram *lower_program(Syntax *syntax, const CompileOptions *options, Modules modules) {
  Compiler compiler = {options, syntax, syntax->problems, .arena = syntax->texts, .scratch = syntax->trees};
  IrProgram *program = NEW(&compiler, IrProgram, 1);
  program->source = ARRAY_LAST(&modules)->source;
  program->files = syntax->files;
  for (size_t i = 0; i < options->define_count; i++) defines_read(&compiler, options->defines[i], false);
  for (size_t i = 0; i < options->personal.count; i++)
    defines_read(&compiler, options->personal.items[i], true);
  declare_all(&compiler, modules);
  ARRAY_EACH (pending, &compiler.pending) lower_definition(&compiler, pending);
  if (compiler.answer != compiler.main) {
    defines_check_used(&compiler);
    lower_queries(&compiler, program);
  }
  if (compiler.answer) confine_answer(&compiler, program);
  for (size_t i = 0; i < modules.count; i++) scope_check_players(&compiler, &compiler.files[i]);
  analysis_finish(syntax->analysis, &compiler.builtins);

  KEEP(&compiler, compiler.literals, program->literals, program->literal_count);
  KEEP(&compiler, compiler.constants, program->constants, program->constant_count);
  KEEP(&compiler, compiler.functions, program->functions, program->function_count);
  KEEP(&compiler, compiler.models, program->models, program->model_count);
  KEEP(&compiler, compiler.policies, program->policies, program->policy_count);
  ARRAY_FREE(&compiler.bound);
  ARRAY_FREE(&compiler.scopes);
  ARRAY_FREE(&compiler.pending);
  ARRAY_FREE(&compiler.answer_enums);
  ARRAY_FREE(&compiler.defines);
  return program;
}
