#include "lang/compile.h"

#include "lang/lower/lower.h"
#include "lang/passes/passes.h"

static const IrProgram *translate(Syntax *syntax, const CompileOptions *options, Modules modules) {
  IrProgram *program = lower_program(syntax, options, modules);
  check_dependencies(program, syntax->problems);
  if (syntax->problems->error_count) return NULL;
  check_intent(program, syntax->problems);
  hoist(program, syntax->texts);
  return program;
}

const IrProgram *compile(Arena *arena, const CompileOptions *options, Diagnostics *diagnostics) {
  Arena trees = {0};
  Problems problems = {0};
  Syntax syntax = {.texts = arena, .trees = &trees, .problems = &problems};
  Modules modules = load_modules(&syntax, options);
  const IrProgram *program = modules.count ? translate(&syntax, options, modules) : NULL;
  problems_finish(&problems, diagnostics);
  ARRAY_FREE(&modules);
  arena_free(&trees);
  return program;
}
