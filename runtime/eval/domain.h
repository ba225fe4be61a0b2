/* A variable's domain, with its expressions evaluated. */
#ifndef ORMSC_RUNTIME_EVAL_DOMAIN_H
#define ORMSC_RUNTIME_EVAL_DOMAIN_H

#include "runtime/eval/machine.h"

typedef enum DomainKind {
  DOMAIN_ANY,
  DOMAIN_NUMBER,
  DOMAIN_INT,
  DOMAIN_INTEGERS, /* least .. most, both small */
  DOMAIN_RANGE,    /* any other range, in `members`; it may be endless */
  DOMAIN_MEMBERS,  /* the set `members`; also `bool` */
  DOMAIN_LIST,     /* of `element`, with a length in least .. most */
  DOMAIN_SET,      /* of `element` */
} DomainKind;

typedef struct Domain {
  DomainKind kind;
  int64_t least, most;
  Value members;
  struct Domain *element;
} Domain;

struct Scope;
/* `written` may be NULL, for any value; `scope` is NULL at file level. NULL on an error. */
Domain *domain_new(Machine *machine, struct Scope *scope, const IrDomain *written);
void domain_free(Domain *domain);

/* For a DOMAIN_INTEGERS. */
static inline bool domain_has_integer(const Domain *domain, Value value) {
  return value_is_small(value) && value_small(value) >= domain->least && value_small(value) <= domain->most;
}

bool domain_contains(const Domain *domain, Value value);
/* How many values a DOMAIN_INTEGERS, _RANGE or _MEMBERS has; SIZE_MAX if too many, or for another kind. */
size_t domain_size(const Domain *domain);
void domain_write(Buffer *out, const Domain *domain);

/* Fails with "`name` VERB 6, outside its domain 0..5", naming the element at fault. Gives false. */
bool domain_refuse(Machine *machine, Span span, const char *name, const char *verb, const Domain *domain,
                   Value value);

/* Fails unless the value lies in the `param`'s domain. */
bool domain_check_param(Machine *machine, struct Scope *scope, Span span, const IrVariable *param,
                        Value value);

#endif
