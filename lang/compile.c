#include "lang/compile.h"

#include "lang/lower/lower.h"
#include "lang/passes/filters.h"
#include "lang/passes/passes.h"
#include "lang/salvage.h"

static const IrProgram *translate(Syntax *syntax, const CompileOptions *options, Modules modules) {
  IrProgram *program = lower_program(syntax, options, modules);
  program->is_sealed = syntax->is_sealed;
  check_dependencies(program, syntax->problems);
  if (syntax->problems->error_count) return NULL;
  check_intent(program, syntax->problems);
  hoist(program, syntax->texts, !options->no_optimize);
  if (options->no_optimize) return program;
  lift_invariants(program, syntax->texts);
  find_filters(program, syntax->texts);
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
  if (program && syntax.is_sealed) diagnostics_free(diagnostics); /* nobody could act on those warnings */
  ARRAY_FREE(&modules);
  arena_free(&trees);
  return program;
}

/* Whether the answer compiles once the declarations with errors are gone. Only the first errors are told, as
   the later ones follow from them. */
static bool salvage_answer(Arena *arena, CompileOptions *alone, Diagnostics *diagnostics) {
  Salvage *salvage = arena_new(arena, 1, sizeof *salvage);
  alone->salvage = salvage;
  Diagnostics later = {0};
  Buffer names = {0};
  bool compiles = false;
  for (const Diagnostics *problems = diagnostics;
       !compiles && salvage_remove(salvage, arena, alone->answer, problems, &names); problems = &later) {
    diagnostics_free(&later);
    compiles = compile_files(arena, alone, &later);
  }
  if (compiles)
    ARRAY_PUSH(diagnostics, diagnostic_new(SEVERITY_WARNING, (Span){0}, "the answer is marked without %s",
                                           names.length ? names.bytes : "the lines that have errors"));
  diagnostics_free(&later);
  buffer_free(&names);
  return compiles;
}

const IrProgram *compile(Arena *arena, const CompileOptions *options, Diagnostics *diagnostics) {
  if (!options->answer) return compile_files(arena, options, diagnostics);
  CompileOptions alone = *options;
  alone.path = NULL;
  alone.analysis = NULL;
  alone.personal.count = 0;
  alone.check_only = false;
  if (!compile_files(arena, &alone, diagnostics) &&
      !(options->partial && salvage_answer(arena, &alone, diagnostics)))
    return NULL;
  CompileOptions whole = *options;
  whole.salvage = alone.salvage;
  Diagnostics together = {0};
  const IrProgram *program = compile_files(arena, &whole, &together);
  ARRAY_EACH (diagnostic, &together) {
    if ((*diagnostic)->severity == SEVERITY_ERROR)
      ARRAY_PUSH(diagnostics, *diagnostic);
    else
      diagnostic_free(*diagnostic);
  }
  ARRAY_FREE(&together);
  return program;
}
