/* What a page's reader can set: the arguments of decisions, and on a live page the parameters and the start.
 */
#include "runtime/tools/page/page.h"

#include "runtime/value/text.h"

enum { LONGEST_VALUE = 2000 };

void parameters_add_decisions(Json *data, const IrProgram *program) {
  Json *decisions = json_object(data, "decisions");
  for (size_t m = 0; m < program->model_count; m++)
    for (size_t d = 0; d < program->models[m]->decision_count; d++) {
      const IrDecision *decision = &program->models[m]->decisions[d];
      if (!decision->argument_count || json_member(decisions, decision->name->name)) continue;
      Json *names = json_array(decisions, decision->name->name);
      for (size_t i = 0; i < decision->argument_count; i++)
        json_text(names, NULL, decision->patterns[i].name);
    }
}

static void add_parameter(Json *parameters, Report *report, const char *name, Value value) {
  if (json_member(parameters, name)) return;
  Buffer text = {0};
  value_write_briefly(&text, value, LONGEST_VALUE);
  json_text(parameters, name, document_take(report->document, &text));
}

/* "Tiles(board = [1, 0, 2])". It leaves the parameters to their own fields. */
static const char *start_by_state(Report *report, Value position) {
  const IrModel *model = position_model(position);
  Buffer text = {0};
  buffer_format(&text, "%s(", model->name);
  for (size_t i = 0; i < caption_state_count(model); i++) {
    buffer_format(&text, "%s%s = ", i ? ", " : "", model->states[i]->name);
    value_write_briefly(&text, value_compound(position)->items[i], LONGEST_VALUE);
  }
  buffer_add_char(&text, ')');
  return document_take(report->document, &text);
}

void parameters_add(Json *data, Report *report, Value subject) {
  const Machine *machine = report->machine;
  Json *parameters = json_object(data, "parameters");
  /* One that has not been read has no bearing on this subject. */
  for (size_t i = 0; i < machine->program->constant_count; i++)
    if (machine->program->constants[i]->is_param && !value_is_none(machine->cache.constants[i]))
      add_parameter(parameters, report, machine->program->constants[i]->name, machine->cache.constants[i]);
  Span span = report->span;
  const char *written = span.source ? document_format(report->document, "%.*s", (int)(span.end - span.start),
                                                      span.source->text + span.start)
                                    : "";
  /* An argument in a call would override the reader's value, so then there is only the call to change. */
  const IrModel *model = value_is_stored_as(subject, VALUE_POSITION) ? position_model(subject) : NULL;
  bool is_bare = model && strcmp(written, model->name) == 0;
  for (size_t i = 0; is_bare && i < model->param_count; i++)
    add_parameter(parameters, report, model->params[i]->name, position_argument(subject, model->params[i]));
  json_text(data, "start", is_bare ? start_by_state(report, subject) : written);
}
