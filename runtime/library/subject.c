/* The one position that a tool works on, and the tools that need no dialogue. */
#include "runtime/library/context.h"

#include "runtime/eval/queries.h"
#include "runtime/tools/graph/graph.h"
#include "runtime/tools/simulate/simulate.h"

static Value first_value(Ormsc *ormsc, const IrQuery *query, Span *span) {
  ormsc->query = query;
  *span = query->exprs[0]->span;
  Values cells = {0};
  bool evaluated = query_evaluate(session_machine(ormsc->session), query, &cells);
  Value first = evaluated ? value_retain(cells.items[0]) : VALUE_NONE;
  values_free(&cells);
  return first;
}

static Value start_of_last_model(Machine *machine, Span *span) {
  const IrProgram *program = machine->program;
  const IrModel *last = NULL;
  for (size_t i = 0; i < program->model_count; i++)
    if (program->models[i]->span.source == program->source) last = program->models[i];
  if (!last) {
    machine_fail(machine, (Span){0}, "%s has no `solve` line and no model", program->source->name);
    return help_to_name_position(machine);
  }
  *span = last->span;
  Value *defaults = memory_zeroed(last->argument_count, sizeof *defaults);
  Value start = position_new(machine, last->span, last, defaults);
  free(defaults);
  return start;
}

Value subject_find(Ormsc *ormsc, Span *span) {
  const IrProgram *program = ormsc->program;
  size_t given = ormsc->options->expressions.count;
  if (given > 1)
    return machine_fail(session_machine(ormsc->session), (Span){0},
                        "this command works on one position, but %s gives %zu",
                        word_for(ormsc->host, ORMSC_WORD_EXPRESSION), given);
  for (size_t i = 0; i < program->query_count; i++)
    if (given || program->queries[i].kind == IR_QUERY_SOLVE)
      return first_value(ormsc, &program->queries[i], span);
  return start_of_last_model(session_machine(ormsc->session), span);
}

static OrmscStatus use_subject(Ormsc *ormsc) {
  Span span = {0};
  Value subject = subject_find(ormsc, &span);
  OrmscStatus status = value_is_none(subject) ? context_fail(ormsc) : ormsc->tool(ormsc, span, subject);
  value_release(subject);
  return status;
}

OrmscStatus subject_run(Ormsc *ormsc, const char *path, const char *text, SubjectTool *tool) {
  ormsc->tool = tool;
  return context_run(ormsc, path, text, use_subject);
}

OrmscOptions subject_options(const Ormsc *ormsc) {
  OrmscOptions options = *ormsc->options;
  if (!(options.patience > 0)) options.patience = ORMSC_DEFAULT_PATIENCE;
  if (!options.runs) options.runs = ORMSC_DEFAULT_RUNS;
  if (!options.positions) options.positions = ORMSC_DEFAULT_POSITIONS;
  return options;
}

/* ---- Tools ---- */

OrmscStatus subject_publish(Ormsc *ormsc, const char *kind, bool made, Buffer *contents) {
  OrmscStatus status = made && context_is_in_time(ormsc)
                           ? output_send(ormsc, (OrmscOutput){.kind = kind, .text = buffer_string(contents)})
                           : context_fail(ormsc);
  buffer_free(contents);
  return status;
}

static OrmscStatus draw_graph(Ormsc *ormsc, Span span, Value start) {
  Buffer dot = {0};
  return subject_publish(ormsc, "graph", graph_write(ormsc->session, span, start, *ormsc->options, &dot),
                         &dot);
}

static OrmscStatus run_simulation(Ormsc *ormsc, Span span, Value start) {
  Document *document = output_new_document();
  document->fields->style = &session_machine(ormsc->session)->digits;
  ormsc->query = NULL;
  if (simulate(ormsc->session, span, start, subject_options(ormsc), document))
    return output_document(ormsc, (OrmscOutput){0}, document);
  document_free(document);
  return context_fail(ormsc);
}

OrmscStatus ormsc_graph(Ormsc *ormsc, const char *path, const char *text) {
  return subject_run(ormsc, path, text, draw_graph);
}

OrmscStatus ormsc_simulate(Ormsc *ormsc, const char *path, const char *text) {
  return subject_run(ormsc, path, text, run_simulation);
}
