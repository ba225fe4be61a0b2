/* An instance is a model with its parameters, and so with the domains of its variables. The machine keeps
   one of each until it is freed. A position is an instance with a state. */
#ifndef ORMSC_RUNTIME_EVAL_INSTANCE_H
#define ORMSC_RUNTIME_EVAL_INSTANCE_H

#include "runtime/eval/machine.h"
#include "runtime/solve/space.h"

/* ---- Domains, with their expressions evaluated (domain.c) ---- */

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
/* How many values a DOMAIN_INTEGERS, _RANGE or _MEMBERS has; UINT64_MAX if too many, or for another kind. */
uint64_t domain_size(const Domain *domain);
void domain_write(Buffer *out, const Domain *domain);

/* Fails with "`name` VERB 6, outside its domain 0..5", naming the element at fault. Gives false. */
bool domain_refuse(Machine *machine, Span span, const char *name, const char *verb, const Domain *domain,
                   Value value);

/* Fails unless the value lies in the `param`'s domain. */
bool domain_check_param(Machine *machine, struct Scope *scope, Span span, const IrVariable *param,
                        Value value);

/* ---- Instances ---- */

typedef struct Instance {
  InstanceKey key;
  size_t index;     /* in machine->cache.instances */
  Value *lets;      /* those that read no state, once they have been needed */
  Domain **domains; /* of each state */
  Number discount;
  bool ready; /* the domains and the discount are known */
  bool preparing;
  struct Layout *layout; /* while a space uses it */
  size_t open_scopes;    /* they borrow the `lets` */
} Instance;

/* The parameters are borrowed. NULL on an error, such as one outside its domain. */
Instance *instance_get(Machine *machine, Span span, const IrModel *model, const Value *params);
void instance_free(Instance *instance);
/* Drops the `lets`, unless they are in use. */
void instance_forget(Instance *instance);

/* Evaluates an expression of the model that reads neither the state nor a frame. `slot_count` is that of the
   code in which it stands. */
Value instance_evaluate(Machine *machine, Instance *instance, const IrExpr *expr, uint32_t slot_count);

/* The objective as a solver sees it. Its numbers are borrowed. */
Objective instance_objective(const Instance *instance);

/* Turns a total from the model's sign to the solvers', or back: only a `model` that maximizes differs. */
Number model_flip(const IrModel *model, Number total);
/* The same for a step's amount, which is not negated if it is a factor. */
Number model_flip_step(const IrModel *model, Number amount);
/* The model's declaration of a decision that it has. */
const IrDecision *model_decision(const IrModel *model, Value decision);
/* The amount that leaves a total as it is, in the model's sign. */
Number model_neutral_amount(const IrModel *model);

/* ---- Positions: making them, and reading a model's lines in them (position.c) ---- */

/* `arguments` has a borrowed value for each of model->arguments, VALUE_NONE where the default applies. */
Value position_new(Machine *machine, Span span, const IrModel *model, const Value *arguments);
/* From state values that are known to lie in their domains. They are borrowed. */
Value position_of(const Instance *instance, const Value *state);

static inline Instance *position_instance(Value position) {
  return (Instance *)position_key(position);
}

static inline const IrModel *position_model(Value position) {
  return position_key(position)->model;
}

/* Runs one of the model's lines in the position: its `view`, its `bound`, a policy's rule, a `let`. */
Value position_evaluate(Machine *machine, Value position, const IrCode *code);
/* `p.name`. */
Value position_field(Machine *machine, Span span, Value position, const char *name);
/* The value that the first `known` line that holds there gives, and that line. NULL if none holds, and on an
 * error. */
const struct Game *position_known(Machine *machine, Value position, const IrKnown **line);
/* The position that is stored for this one under `symmetry`. */
Value position_reduce(Machine *machine, Value position);
/* The same for bare state values. The caller owns those in `reduced`, unless it fails. */
bool position_reduce_state(Machine *machine, Instance *instance, const Value *state, Value *reduced);

/* ---- Left and Right: to the solvers a Player, and to a program the members of an enum ---- */

/* Whose turn it is in a position of a minimax game. */
static inline Player minimax_mover(Value position) {
  const Compound *state = value_compound(position);
  return (Player)value_member(state->items[state->count - 1])->ordinal;
}

static inline const char *player_name(Player player) {
  return IR_PLAYERS[player].name;
}

static inline Value value_of_player(Player player) {
  return value_of_member(&IR_PLAYERS[player]);
}

/* value_is_player() must hold, here and below. */
static inline Player value_player(Value player) {
  return (Player)value_member(player)->ordinal;
}

static inline Value value_opponent(Value player) {
  return value_of_player(player_opponent(value_player(player)));
}

#endif
