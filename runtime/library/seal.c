/* Sealing, and handouts. The exercise is first read alone, as for grading, which settles each student's own
   values. It is then compiled and sealed with those of each, and each result is read back before it leaves.
 */
#include "runtime/library/context.h"

#include <ctype.h>
#include <string.h>

#include "lang/problems.h"
#include "runtime/eval/evaluate.h"
#include "runtime/render/render.h"
#include "runtime/tools/grade/grade.h"
#include "runtime/tools/seal/seal.h"
#include "support/encoding.h"
#include "support/sha256.h"

enum { SHORTEST_SECRET = 16, LARGEST_FILE = LIMIT_SOURCE_MEGABYTES << 20, HANDOUT_VERSION = 1, ID_BYTES = 8 };

static OrmscStatus refuse(Ormsc *ormsc, Diagnostic *error, const char *help) {
  diagnostic_help(error, "%s", help);
  return output_message(ormsc, error);
}

static OrmscStatus read_text(Ormsc *ormsc, const char *path, Buffer *text) {
  Buffer bytes = {0};
  const char *failure = files_read(&ormsc->host->files, path, LARGEST_FILE, &bytes);
  if (!failure) failure = encoding_decode(buffer_string(&bytes), bytes.length, text);
  buffer_free(&bytes);
  return failure ? output_message(ormsc, PLACELESS_ERROR("cannot read %s: %s", path, failure)) : ORMSC_DONE;
}

/* ---- Each student's own values ---- */

/* An editor may add or drop a blank at the end. */
static OrmscStatus read_secret(Ormsc *ormsc, Buffer *secret) {
  if (read_text(ormsc, ormsc->options->secret, secret)) return ORMSC_ERROR;
  while (secret->length && strchr(" \t\n", secret->bytes[secret->length - 1]))
    buffer_truncate(secret, secret->length - 1);
  if (secret->length >= SHORTEST_SECRET) return ORMSC_DONE;
  return refuse(
      ormsc, PLACELESS_ERROR("the secret in %s is so short that it could be guessed", ormsc->options->secret),
      "put 16 or more random characters in that file");
}

static OrmscStatus list_students(Ormsc *ormsc, Arena *arena, Personal *personal) {
  const OrmscOptions *options = ormsc->options;
  if (!options->roster == !options->student)
    return refuse(ormsc, PLACELESS_ERROR("a secret needs either a roster or one student's id"),
                  "give just one of them");
  Diagnostic *error = NULL;
  const Roster *roster =
      options->roster ? roster_read(arena, &ormsc->host->files, options->roster, &error) : NULL;
  if (error) return output_message(ormsc, error);
  personal->count = roster ? roster->count : 1;
  personal->students = arena_new(arena, personal->count, sizeof *personal->students);
  for (size_t i = 0; i < personal->count; i++)
    personal->students[i].id = roster ? roster->students[i].id : options->student;
  return ORMSC_DONE;
}

OrmscStatus personal_settle(Ormsc *ormsc, Arena *arena, Personal *personal) {
  const OrmscOptions *options = ormsc->options;
  const IrVariable *declaration = personal_declaration(ormsc->program);
  if (!declaration && !options->secret && !options->student) return ORMSC_DONE;
  if (!declaration)
    return refuse(ormsc, PLACELESS_ERROR("%s gives students no values of their own", ormsc->path),
                  "choose the params in the exercise, as in `let personal = {\"capacity\": 10..20}`");
  if (!options->secret && (options->roster || options->student))
    return refuse(
        ormsc,
        PLACELESS_ERROR("%s gives students their own values, which need the course's secret", ormsc->path),
        "name the file that holds it");
  if (!options->secret) {
    output_message(ormsc,
                   diagnostic_new(SEVERITY_WARNING, (Span){0},
                                  "no secret is given, so the `personal` params keep their written values"));
    return ORMSC_DONE;
  }
  Buffer secret = {0};
  OrmscStatus status = read_secret(ormsc, &secret);
  if (!status) status = list_students(ormsc, arena, personal);
  for (size_t i = 0; !status && i < personal->count; i++)
    if (!personal_derive(session_machine(ormsc->session), arena, secret.bytes, &personal->students[i]))
      status = context_fail(ormsc);
  buffer_free(&secret);
  return status;
}

/* ---- Sealing ---- */

typedef struct Sealing {
  const char *exercise;
  bool is_handout;
  Arena arena;
  Personal personal;
  const OwnValues *own; /* of the student in hand; may be NULL */
  bool has_warned;
  Buffer sealed, result;
} Sealing;

static OrmscStatus open_program(Ormsc *ormsc, const CompileOptions *options, bool warns) {
  Diagnostics problems = {0};
  bool is_right = context_compile(ormsc, options, &problems);
  if (warns || !is_right) output_messages(ormsc, &problems);
  diagnostics_free(&problems);
  if (is_right) context_start_session(ormsc);
  return is_right ? ORMSC_DONE : ORMSC_ERROR;
}

static OrmscStatus check_exercise(Ormsc *ormsc, Sealing *sealing) {
  CompileOptions options = context_begin(ormsc, sealing->exercise, NULL);
  if (open_program(ormsc, &options, true)) return ORMSC_ERROR;
  if (strstr(ormsc->program->source->text, "as " SEALED_ALIAS "\n"))
    return refuse(ormsc, PLACELESS_ERROR("%s is sealed already", sealing->exercise),
                  "name the exercise itself");
  Gradebook book = {0};
  bool has_points = gradebook_read_tests(&book, ormsc->session), has_visible = false;
  ARRAY_EACH (criterion, &book.criteria) has_visible |= !criterion->hidden;
  gradebook_free(&book);
  if (!has_points) return context_fail(ormsc);
  if (!has_visible)
    return refuse(ormsc, PLACELESS_ERROR("%s has no visible tests to seal", sealing->exercise),
                  "name an exercise with a `test` that is not `hidden`");
  if (ormsc->options->roster && !personal_declaration(ormsc->program))
    return refuse(
        ormsc, PLACELESS_ERROR("%s is the same for every student, so it needs no roster", sealing->exercise),
        "to give each their own values, add a line such as `let personal = {\"capacity\": 10..20}`");
  return personal_settle(ormsc, &sealing->arena, &sealing->personal);
}

static OrmscStatus seal(Ormsc *ormsc, Sealing *sealing) {
  Analysis analysis = {0};
  CompileOptions options = context_begin(ormsc, sealing->exercise, NULL);
  options.analysis = &analysis;
  options.sealing = options.no_optimize = true;
  Buffer comment = {0};
  buffer_add(&comment, "# Grade your answer against this file, or drop it on the playground.\n");
  if (sealing->own) {
    options.personal = sealing->own->defines;
    buffer_format(&comment, PERSONAL_COMMENT "%s\n", sealing->own->line);
  }
  OrmscStatus status = open_program(ormsc, &options, false);
  if (!status) {
    Machine *machine = session_machine(ormsc->session);
    bool is_sealed = seal_write(&sealing->sealed, machine, &analysis, comment.bytes);
    if (sealing->has_warned) diagnostics_free(&machine->messages.warnings);
    if (!is_sealed && sealing->own) diagnostic_context(machine->error, "with %s", sealing->own->line);
    if (!is_sealed) status = context_fail(ormsc);
  }
  sealing->has_warned = true;
  buffer_free(&comment);
  analysis_free(&analysis);
  return status;
}

/* A name of the reference can clash with another in the records, where all share one file. */
static OrmscStatus read_back(Ormsc *ormsc, const Sealing *sealing) {
  CompileOptions options = context_begin(ormsc, sealing->exercise, sealing->sealed.bytes);
  options.define_count = 0;
  Diagnostics problems = {0};
  if (context_compile(ormsc, &options, &problems)) {
    context_start_session(ormsc);
    Machine *machine = session_machine(ormsc->session);
    for (size_t i = 0; i < ormsc->program->constant_count && !machine->error; i++) {
      const IrVariable *constant = ormsc->program->constants[i];
      if (constant->span.source->folder && constant->span.source != ormsc->program->source)
        value_release(evaluate_code(machine, NULL, &constant->value));
    }
    diagnostics_free(&machine->messages.warnings);
    if (ormsc->budget.overrun && machine->error) return context_fail(ormsc);
    if (machine->error) ARRAY_PUSH(&problems, machine_take_error(machine));
  }
  OrmscStatus status = ORMSC_DONE;
  ARRAY_EACH (problem, &problems)
    if (!status && (*problem)->severity == SEVERITY_ERROR)
      status = refuse(ormsc,
                      PLACELESS_ERROR("%s cannot be sealed, since in its records %s", sealing->exercise,
                                      (*problem)->message),
                      "if two enums or decisions of the reference share a name, rename one");
  diagnostics_free(&problems);
  return status;
}

/* ---- Handouts ---- */

static void add_file(Json *files, const char *path, const char *text) {
  Json *file = json_object(files, NULL);
  json_text(file, "name", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
  json_text(file, "text", text);
}

/* A starter with gaps need not compile, unless values are to be put into it. */
static OrmscStatus write_starter(Ormsc *ormsc, const Sealing *sealing, const char *path, Buffer *out) {
  if (!sealing->own) return read_text(ormsc, path, out);
  CompileOptions options = context_begin(ormsc, path, NULL);
  options.check_only = options.no_optimize = true;
  options.define_count = 0;
  if (open_program(ormsc, &options, false)) return ORMSC_ERROR;
  personal_write_starter(out, ormsc->program, sealing->own);
  buffer_format(out, "\n" PERSONAL_COMMENT "%s\n", sealing->own->line);
  return ORMSC_DONE;
}

static OrmscStatus write_handout(Ormsc *ormsc, Sealing *sealing) {
  char *folder = file_folder(sealing->exercise), *usual = file_join(folder, "starter.orms");
  Buffer text = {0}, id = {0};
  OrmscStatus status =
      write_starter(ormsc, sealing, ormsc->options->starter ? ormsc->options->starter : usual, &text);
  Digest digest = sha256(buffer_string(&text), text.length);
  for (size_t i = 0; i < ID_BYTES; i++) buffer_format(&id, "%02x", digest.bytes[i]);
  Arena arena = {0};
  Json *handout = json_root(&arena);
  json_count(handout, "version", HANDOUT_VERSION);
  json_text(handout, "id", id.bytes);
  json_text(handout, "values", sealing->own ? sealing->own->line : "");
  json_text(handout, "sealed", sealing->sealed.bytes);
  Json *files = json_array(handout, "files");
  add_file(files, "answer.orms", buffer_string(&text));
  for (size_t i = 0; !status && i < ormsc->options->allowed.count; i++) {
    buffer_truncate(&text, 0);
    status = read_text(ormsc, ormsc->options->allowed.items[i], &text);
    add_file(files, ormsc->options->allowed.items[i], buffer_string(&text));
  }
  json_write(&sealing->result, handout);
  arena_free(&arena);
  buffer_free(&text);
  buffer_free(&id);
  free(folder);
  free(usual);
  return status;
}

/* ---- The results ---- */

/* Different ids get different names, and none leads out of a folder. */
static void write_file_name(Buffer *out, const char *id) {
  for (const char *at = id; *at; at++)
    buffer_format(out, isalnum((unsigned char)*at) || strchr(at == id ? "_" : "_@.+-", *at) ? "%c" : "%%%02X",
                  (unsigned char)*at);
}

static OrmscStatus send_one(Ormsc *ormsc, Sealing *sealing) {
  OrmscStatus status = seal(ormsc, sealing);
  if (!status) status = read_back(ormsc, sealing);
  if (!status && sealing->is_handout) status = write_handout(ormsc, sealing);
  Buffer name = {0};
  if (ormsc->options->roster && sealing->own) write_file_name(&name, sealing->own->id);
  if (!status)
    status = output_send(
        ormsc, (OrmscOutput){.kind = sealing->is_handout ? "handout" : "sealed",
                             .value = name.bytes,
                             .text = sealing->is_handout ? sealing->result.bytes : sealing->sealed.bytes});
  buffer_free(&name);
  buffer_free(&sealing->sealed);
  buffer_free(&sealing->result);
  return status;
}

static OrmscStatus send_all(Ormsc *ormsc, void *argument) {
  Sealing *sealing = argument;
  OrmscStatus status = check_exercise(ormsc, sealing);
  if (!status && !sealing->personal.count) status = send_one(ormsc, sealing);
  for (size_t i = 0; !status && i < sealing->personal.count; i++) {
    sealing->own = &sealing->personal.students[i];
    status = send_one(ormsc, sealing);
  }
  context_end(ormsc);
  arena_free(&sealing->arena);
  return status;
}

OrmscStatus ormsc_seal(Ormsc *ormsc, const char *exercise) {
  return context_call(ormsc, send_all, &(Sealing){.exercise = exercise});
}

OrmscStatus ormsc_handout(Ormsc *ormsc, const char *exercise) {
  return context_call(ormsc, send_all, &(Sealing){.exercise = exercise, .is_handout = true});
}
