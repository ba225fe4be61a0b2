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
  problems_finish(&problems, diagnostics);
  ARRAY_FREE(&modules);
  arena_free(&trees);
  return program;
}

const IrProgram *compile(Arena *arena, const CompileOptions *options, Diagnostics *diagnostics) {
  if (!options->answer) return compile_files(arena, options, diagnostics);
  CompileOptions alone = *options;
  alone.path = NULL;
  alone.analysis = NULL;
  alone.check_only = false;
  if (!compile_files(arena, &alone, diagnostics)) return NULL;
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
