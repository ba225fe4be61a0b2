/* Evaluating domains, testing values against them, and saying why one does not fit. */
#include <inttypes.h>

#include "runtime/eval/evaluate.h"
#include "runtime/value/text.h"

enum { SHOWN_MEMBERS = 100 };

/* Whether the range runs through small integers in steps of 1; an endless one runs to NUMBER_SMALL_MAX. */
static bool as_integers(Value range, int64_t *least, int64_t *most) {
  Range parts = range_parts(range);
  if (!number_is_small(parts.first) || !number_equal(parts.step, NUMBER_ONE)) return false;
  if (number_is_big(parts.length)) return false;
  *least = number_small(parts.first);
  *most = number_is_small(parts.length) ? *least + number_small(parts.length) - 1 : NUMBER_SMALL_MAX;
  return *most <= NUMBER_SMALL_MAX;
}

static bool set_members(Machine *machine, Span span, Domain *domain, Value collection) {
  if (!value_has_elements(collection)) {
    machine_fail(machine, span, "a domain lists the values that are allowed, but this is %s",
                 machine_describe(machine, collection));
    machine_help(machine,
                 "write a range such as `0..9`, a set such as `{\"X\", \"O\"}`, `bool`, `int` or `number`");
    return false;
  }
  if (value_is_stored_as(collection, VALUE_RANGE)) {
    bool plain = collection_wide_count(collection) != UINT64_MAX &&
                 as_integers(collection, &domain->least, &domain->most);
    domain->kind = plain ? DOMAIN_INTEGERS : DOMAIN_RANGE;
    if (!plain) domain->members = value_retain(collection);
    return true;
  }
  domain->kind = DOMAIN_MEMBERS;
  domain->members = collection_rebuild(collection, set_of);
  return true;
}

/* The same for any list. A memo treats a range and the equal list as one argument, so both must do. */
static bool list_as_integers(Value list, int64_t *least, int64_t *most) {
  size_t count = collection_count(list);
  if (count > 1 && value_is_stored_as(list, VALUE_RANGE)) return as_integers(list, least, most);
  bool consecutive = true;
  *least = 1;
  for (size_t i = 0; i < count && consecutive; i++) {
    Value element = collection_at(list, i);
    if (!i) *least = value_small(element);
    consecutive = value_is_small(element) && value_small(element) == *least + (int64_t)i;
    value_release(element);
  }
  *most = *least + (int64_t)count - 1;
  return consecutive;
}

static bool set_length(Machine *machine, Span span, Domain *domain, Value length) {
  domain->kind = DOMAIN_LIST;
  bool known = value_is_small(length);
  if (known) domain->least = domain->most = value_small(length);
  if (value_kind(length) == VALUE_LIST) known = list_as_integers(length, &domain->least, &domain->most);
  if (known && domain->least >= 0) return true;
  machine_fail(machine, span,
               "a list's length is a whole number from 0 up, or a range of them, but this is %s",
               machine_describe(machine, length));
  return false;
}

static bool evaluate_parts(Machine *machine, Scope *scope, const IrDomain *written, Domain *domain) {
  if (written->element && !(domain->element = domain_new(machine, scope, written->element))) return false;
  switch (written->kind) {
  case IR_DOMAIN_INT: domain->kind = DOMAIN_INT; return true;
  case IR_DOMAIN_NUMBER: domain->kind = DOMAIN_NUMBER; return true;
  case IR_DOMAIN_SET: domain->kind = DOMAIN_SET; return true;
  case IR_DOMAIN_BOOL:
    domain->kind = DOMAIN_MEMBERS;
    domain->members = set_of((Value[]){VALUE_FALSE, VALUE_TRUE}, 2);
    return true;
  default: break;
  }
  Value value = evaluate_code(machine, scope, &written->code);
  bool fine = !value_is_none(value) && (written->kind == IR_DOMAIN_LIST ? set_length : set_members)(
                                           machine, written->code.expr->span, domain, value);
  value_release(value);
  return fine;
}

Domain *domain_new(Machine *machine, Scope *scope, const IrDomain *written) {
  Domain *domain = memory_zeroed(1, sizeof *domain);
  if (!written || evaluate_parts(machine, scope, written, domain)) return domain;
  domain_free(domain);
  return NULL;
}

void domain_free(Domain *domain) {
  if (!domain) return;
  domain_free(domain->element);
  value_release(domain->members);
  free(domain);
}

/* Of a list or a set, whatever its elements are. */
static bool has_shape(const Domain *domain, Value value) {
  if (domain->kind == DOMAIN_SET) return value_is_stored_as(value, VALUE_SET);
  return domain->kind == DOMAIN_LIST && value_kind(value) == VALUE_LIST &&
         collection_wide_count(value) >= (uint64_t)domain->least && domain->most >= 0 &&
         collection_wide_count(value) <= (uint64_t)domain->most;
}

/* The position of the first element that is outside the domain, or NOT_FOUND. */
static size_t first_outside(const Domain *domain, Value collection) {
  if (value_is_stored_as(collection, VALUE_RANGE)) {
    for (size_t i = 0; i < collection_count(collection); i++) {
      Value element = collection_at(collection, i);
      bool inside = domain_contains(domain, element);
      value_release(element);
      if (!inside) return i;
      /* Where only the kind of number matters, two elements speak for all. */
      if (i && domain->kind <= DOMAIN_INT) break;
    }
    return NOT_FOUND;
  }
  const Compound *stored = value_compound(collection);
  for (size_t i = 0; i < stored->count; i++)
    if (!(domain->kind == DOMAIN_INTEGERS ? domain_has_integer(domain, stored->items[i])
                                          : domain_contains(domain, stored->items[i])))
      return i;
  return NOT_FOUND;
}

bool domain_contains(const Domain *domain, Value value) {
  switch (domain->kind) {
  case DOMAIN_ANY: return true;
  case DOMAIN_NUMBER: return value_is_number(value);
  case DOMAIN_INT: return value_is_integer(value);
  case DOMAIN_INTEGERS: return domain_has_integer(domain, value);
  case DOMAIN_RANGE:
  case DOMAIN_MEMBERS: return collection_contains(domain->members, value);
  case DOMAIN_SET:
    if (domain->element->kind == DOMAIN_MEMBERS)
      return has_shape(domain, value) && set_includes(domain->element->members, value);
    /* fall through */
  default: return has_shape(domain, value) && first_outside(domain->element, value) == NOT_FOUND;
  }
}

uint64_t domain_size(const Domain *domain) {
  if (domain->kind == DOMAIN_INTEGERS) return (uint64_t)(domain->most - domain->least + 1);
  size_t count = value_is_none(domain->members) ? SIZE_MAX : collection_count(domain->members);
  return count == SIZE_MAX ? UINT64_MAX : count;
}

void domain_write(Buffer *out, const Domain *domain) {
  switch (domain->kind) {
  case DOMAIN_ANY: buffer_add(out, "any value"); break;
  case DOMAIN_NUMBER: buffer_add(out, "number"); break;
  case DOMAIN_INT: buffer_add(out, "int"); break;
  case DOMAIN_INTEGERS: buffer_format(out, "%" PRId64 "..%" PRId64, domain->least, domain->most); break;
  case DOMAIN_RANGE:
  case DOMAIN_MEMBERS: value_write_briefly(out, domain->members, SHOWN_MEMBERS); break;
  case DOMAIN_SET: buffer_add(out, "set of "); break;
  case DOMAIN_LIST:
    buffer_format(out, "list[%" PRId64, domain->least);
    if (domain->most == NUMBER_SMALL_MAX)
      buffer_add(out, "..inf");
    else if (domain->most != domain->least)
      buffer_format(out, "..%" PRId64, domain->most);
    buffer_add(out, "] of ");
    break;
  }
  if (domain->element) domain_write(out, domain->element);
}

/* Says why the value does not fit, where that is not plain to see. */
static void explain_misfit(Machine *machine, const Domain *domain, Value value, const char *allowed) {
  ValueKind kind = value_kind(value);
  bool only_integers = domain->kind == DOMAIN_INTEGERS || domain->kind == DOMAIN_INT;
  if (has_shape(domain, value))
    diagnostic_context(
        machine->error, "it may not hold %s",
        machine_show(machine, value_compound(value)->items[first_outside(domain->element, value)]));
  else if (kind == VALUE_LIST && domain->kind == DOMAIN_LIST)
    diagnostic_context(machine->error, "its length is wrong: it has %zu element%s", collection_count(value),
                       plural(collection_count(value)));
  else if (kind == VALUE_LIST && domain->kind != DOMAIN_SET)
    machine_help(machine, "the domain of a list is written `list[%zu] of %s`", collection_count(value),
                 allowed);
  else if (kind == VALUE_SET && domain->kind < DOMAIN_LIST)
    machine_help(machine, "the domain of a set is written `set of %s`", allowed);
  else if (kind == VALUE_POSITION)
    machine_help(machine, "to go on in a position, write `become …` instead of `next`");
  else if (only_integers && value_is_finite(value) && !value_is_integer(value))
    machine_help(machine, "the domain has only whole numbers: `div`, `floor` and `round` give those");
}

bool domain_refuse(Machine *machine, Span span, const char *name, const char *verb, const Domain *domain,
                   Value value) {
  Buffer indices = {0}, allowed = {0};
  value_retain(value);
  for (; domain->kind == DOMAIN_LIST && has_shape(domain, value); domain = domain->element) {
    size_t position = first_outside(domain->element, value);
    buffer_format(&indices, "%s%zu", indices.length ? ", " : "[", position + 1);
    value_replace(&value, collection_at(value, position));
  }
  if (indices.length) buffer_add_char(&indices, ']');
  domain_write(&allowed, domain);
  machine_fail(machine, span, "`%s%s` %s %s, outside its domain %s", name, machine_keep(machine, &indices),
               verb, machine_show(machine, value), buffer_string(&allowed));
  explain_misfit(machine, domain, value, buffer_string(&allowed));
  value_release(value);
  buffer_free(&allowed);
  return false;
}

bool domain_check_param(Machine *machine, Scope *scope, Span span, const IrVariable *param, Value value) {
  if (!param->domain) return true;
  Domain *domain = domain_new(machine, scope, param->domain);
  bool fine = domain && (domain_contains(domain, value) ||
                         domain_refuse(machine, span, param->name, "is", domain, value));
  if (domain && !fine) machine_help(machine, "give it a value in the domain, or widen the domain");
  domain_free(domain);
  return fine;
}
