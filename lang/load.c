#include "lang/load.h"

#include "lang/salvage.h"
#include "lang/sealed.h"
#include "support/encoding.h"

#define SOURCE_BYTES ((size_t)LIMIT_SOURCE_MEGABYTES << 20)

typedef struct Loader {
  Syntax *syntax;
  const CompileOptions *options;
  Modules modules;
  Dictionary by_identity; /* a file's real path, or a standard module's name */
  size_t depth;
  Sealed sealed; /* if the main file is */
} Loader;

/* What to load. `bytes` is NULL if they are still to be read from `path`. */
typedef struct LoadRequest {
  const char *path, *bytes;
  size_t length;
  bool is_standard;
  Module *importer;
  Span span;
  bool is_answer, is_records;
} LoadRequest;

static Module *load(Loader *loader, LoadRequest request);

static const char *read_text(const OrmscFiles *files, LoadRequest request, Buffer *text) {
  if (request.bytes && request.length > SOURCE_BYTES) return "it is too large";
  if (request.bytes) return encoding_decode(request.bytes, request.length, text);
  Buffer bytes = {0};
  const char *failure = files_read(files, request.path, SOURCE_BYTES, &bytes);
  if (!failure) failure = encoding_decode(buffer_string(&bytes), bytes.length, text);
  buffer_free(&bytes);
  return failure;
}

static void report_unreadable(Syntax *syntax, LoadRequest request, const char *failure) {
  Diagnostic *error =
      problems_error(syntax->problems, request.span, "cannot read %s: %s", request.path, failure);
  if (strstr(failure, "too large"))
    diagnostic_help(error, "the limit for a source is %d MB; large data can be loaded with `read`",
                    LIMIT_SOURCE_MEGABYTES);
  else if (request.importer && strstr(failure, "no such"))
    diagnostic_help(error,
                    "give its full name, with `.orms`, as seen from the folder of the file that imports it");
}

static const Source *read_source(Syntax *syntax, LoadRequest request) {
  Buffer text = {0};
  const char *failure = read_text(syntax->files, request, &text);
  const Source *source = NULL;
  if (failure) {
    report_unreadable(syntax, request, failure);
  } else {
    char *folder = request.is_standard ? NULL : file_folder(request.path);
    const char *name = strcmp(request.path, "-") == 0 ? "<stdin>" : request.path;
    source = source_new(syntax->texts, name, folder, buffer_string(&text), text.length);
    free(folder);
  }
  buffer_free(&text);
  return source;
}

const Source *load_argument(Syntax *syntax, const char *name, const char *text) {
  return read_source(syntax, (LoadRequest){.path = name, .bytes = text, .length = strlen(text)});
}

static void report_unknown_module(const Loader *loader, const Node *name) {
  Diagnostic *error =
      problems_error(loader->syntax->problems, name->span, "there is no standard module `%s`", name->text);
  Buffer names = {0};
  for (size_t i = 0; i < loader->options->module_count; i++)
    buffer_format(&names, "%s`%s`", i ? ", " : "", loader->options->modules[i].name);
  if (names.length) diagnostic_help(error, "the standard modules are %s", names.bytes);
  diagnostic_help(error, "a file of your own is named in quotes: `import \"%s.orms\"`", name->text);
  buffer_free(&names);
}

static Module *import_standard(Loader *loader, Module *importer, const Node *name) {
  for (size_t i = 0; i < loader->options->module_count; i++) {
    const EmbeddedFile *file = &loader->options->modules[i];
    if (strcmp(file->name, name->text) == 0)
      return load(loader,
                  (LoadRequest){file->name, file->text, file->length, true, importer, .span = name->span});
  }
  report_unknown_module(loader, name);
  return NULL;
}

static Module *import_into_answer(Loader *loader, Module *answer, const Node *name) {
  const CompileOptions *options = loader->options;
  const char *path = files_find_allowed(loader->syntax->files, options->allowed, options->allowed_count,
                                        answer->source->folder, name->text);
  if (path) return load(loader, (LoadRequest){.path = path, .importer = answer, .span = name->span});
  diagnostic_help(
      problems_error(loader->syntax->problems, name->span, "an answer may not import \"%s\"", name->text),
      "it can import standard modules, and the files that come with the exercise; "
      "all the rest must be in this one file");
  return NULL;
}

/* That is the only file that a sealed exercise has. */
static Module *import_records(Loader *loader, Module *importer, const Node *name) {
  const char *records = importer->importer ? "" : loader->sealed.records;
  return load(loader, (LoadRequest){importer->source->name, records, strlen(records), .importer = importer,
                                    .span = name->span, .is_records = true});
}

static Module *import(Loader *loader, Module *importer, const Node *name) {
  if (loader->depth > LIMIT_IMPORT_DEPTH) {
    problems_error(loader->syntax->problems, name->span,
                   "imports are nested too deeply: the limit is %d files", LIMIT_IMPORT_DEPTH);
    return NULL;
  }
  if (name->kind == NODE_NAME) return import_standard(loader, importer, name);
  if (importer->is_answer) return import_into_answer(loader, importer, name);
  if (loader->syntax->is_sealed) return import_records(loader, importer, name);
  char *path = file_join(importer->source->folder ? importer->source->folder : ".", name->text);
  Module *module = load(loader, (LoadRequest){.path = path, .importer = importer, .span = name->span});
  free(path);
  return module;
}

/* `read` makes a position of an .efg file, so the program needs that game, though none of its names. */
static void load_game_trees_for(Loader *loader, Module *importer, const char *text) {
  if (strstr(text, ".efg") || strstr(text, ".EFG"))
    import_standard(loader, importer, &(Node){.text = GAME_TREE_MODULE});
}

static void load_imports(Loader *loader, Module *module) {
  size_t count = nodes_count(module->statements, NODE_IMPORT);
  module->imports = arena_new(loader->syntax->trees, count, sizeof *module->imports);
  loader->depth++;
  NODES_EACH (statement, module->statements) {
    if (statement->kind != NODE_IMPORT) continue;
    Module *imported = import(loader, module, statement->first);
    module->imports[module->import_count++] = (Import){statement, imported};
    if (imported && loader->syntax->analysis)
      ARRAY_PUSH(&loader->syntax->analysis->files, (ImportedFile){statement->first->span, imported->source});
  }
  loader->depth--;
}

static void report_cycle(const Loader *loader, LoadRequest request, const Module *first) {
  Diagnostic *error =
      problems_error(loader->syntax->problems, request.span, "%s imports itself%s", first->source->name,
                     first == request.importer ? "" : ", through a circle of imports");
  diagnostic_help(error, first == request.importer ? "remove this line"
                                                   : "move what they share into a file of its own");
  for (const Module *module = request.importer; module != first; module = module->importer)
    diagnostic_place(error, module->imported_at, "%s is imported here", module->source->name);
}

static const char *identity_of(const Loader *loader, LoadRequest request) {
  if (request.is_standard) return request.path;
  if (request.is_records) return NULL;
  if (request.is_answer) return NULL; /* a module of its own, even if the exercise imports the same file */
  char *real = files_resolve(loader->syntax->files, request.path);
  const char *identity = real ? arena_string(loader->syntax->trees, real, strlen(real)) : NULL;
  free(real);
  return identity;
}

static Module *load(Loader *loader, LoadRequest request) {
  const char *identity = identity_of(loader, request);
  Module *module = identity ? dictionary_get(&loader->by_identity, identity) : NULL;
  if (module && module->loading) report_cycle(loader, request, module);
  if (module) return module->loading ? NULL : module;
  const Source *source = read_source(loader->syntax, request);
  if (!source) return NULL;
  bool is_main = !request.importer && !request.is_answer;
  bool is_sealed = is_main && !loader->syntax->analysis && sealed_is(source);
  if (is_sealed && !(source = sealed_open(loader->syntax, source, &loader->sealed))) return NULL;
  if (loader->syntax->analysis && is_main) loader->syntax->analysis->source = source;
  module = arena_new(loader->syntax->trees, 1, sizeof *module);
  *module = (Module){source,
                     parse_file(loader->syntax, source),
                     .importer = request.importer,
                     .imported_at = request.span,
                     .loading = true,
                     .is_answer = request.is_answer,
                     .is_standard = request.is_standard};
  if (is_sealed) sealed_fill_holes(loader->syntax, &loader->sealed, &module->statements);
  if (identity) dictionary_put(&loader->by_identity, loader->syntax->trees, identity, module);
  load_imports(loader, module);
  if (!request.is_standard) load_game_trees_for(loader, module, source->text);
  module->loading = false;
  module->index = loader->modules.count;
  ARRAY_PUSH(&loader->modules, module);
  return module;
}

Modules load_modules(Syntax *syntax, const CompileOptions *options) {
  Loader loader = {.syntax = syntax, .options = options};
  for (size_t i = 0; i < options->define_count; i++) load_game_trees_for(&loader, NULL, options->defines[i]);
  for (size_t i = 0; i < options->expression_count; i++)
    load_game_trees_for(&loader, NULL, options->expressions[i]);
  Salvage left = options->salvage ? *options->salvage : (Salvage){0};
  if (options->answer)
    load(&loader, (LoadRequest){options->answer, left.text, left.length, .is_answer = true});
  LoadRequest main = {.path = options->path, .bytes = options->text, .length = options->length};
  if (options->path && !load(&loader, main)) loader.modules.count = 0;
  return loader.modules;
}
