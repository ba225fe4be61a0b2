#include "lang/compile.h"

#include "lang/lower/lower.h"
#include "lang/passes/passes.h"

static const IrProgram *translate(Syntax *syntax, const CompileOptions *options, Modules modules) {
  IrProgram *program = lower_program(syntax, options, modules);
  check_dependencies(program, syntax->problems);
  if (syntax->problems->error_count) return NULL;
  check_intent(program, syntax->problems);
  hoist(program, syntax->texts, !options->no_optimize);
  return program;
}

static const IrProgram *compile_files(Arena *arena, const CompileOptions *options, Diagnostics *diagnostics) {
  Arena trees = {0};
  Problems problems = {0};
  Syntax syntax = {.texts = arena,
                   .trees = &trees,
                   .problems = &problems,
                   .files = options->host ? &options->host->files : NULL,
                   .analysis = options->analysis};
  Modules modules = load_modules(&syntax, options);
  const IrProgram *program = modules.count ? translate(&syntax, options, modules) : NULL;
  analysis_finish(options->analysis);
  problems_finish(&problems, diagnostics);
  ARRAY_FREE(&modules);
  arena_free(&trees);
  return program;
}

static bool check_answer(Arena *arena, CompileOptions options, Diagnostics *diagnostics) {
  options.path = NULL;
  options.analysis = NULL;
  options.check_only = false;
  return compile_files(arena, &options, diagnostics);
}

const IrProgram *compile(Arena *arena, const CompileOptions *options, Diagnostics *diagnostics) {
  if (!options->answer) return compile_files(arena, options, diagnostics);
  if (!check_answer(arena, *options, diagnostics)) return NULL;
  Diagnostics together = {0};
  const IrProgram *program = compile_files(arena, options, &together);
  ARRAY_EACH (diagnostic, &together) {
    if ((*diagnostic)->severity == SEVERITY_ERROR)
      ARRAY_PUSH(diagnostics, *diagnostic);
    else
      diagnostic_free(*diagnostic);
  }
  ARRAY_FREE(&together);
  return program;
}
