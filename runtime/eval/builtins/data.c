/* read() and matrix(). The readers themselves are in runtime/data/. */
#include "runtime/eval/builtins/builtins.h"

#include <ctype.h>
#include <string.h>

#include "runtime/data/data.h"
#include "runtime/data/payoffs.h"
#include "runtime/eval/instance.h"
#include "runtime/value/text.h"
#include "support/encoding.h"
#include "support/file.h"

/* ---- Files ---- */

/* The same refusal whether the file exists or not, so that an answer learns nothing by asking. */
static char *path_for_answer(const Call *call, const char *name) {
  Machine *machine = call->machine;
  const IrProgram *program = machine->program;
  const char *path = files_find_allowed(program->files, program->allowed, program->allowed_count,
                                        program->answer->folder, name);
  if (path) return memory_string(path, strlen(path));
  char *itself = files_resolve(program->files, program->answer->name);
  if (itself &&
      files_find_allowed(program->files, (const char *[]){itself}, 1, program->answer->folder, name))
    return itself;
  free(itself);
  machine_fail(machine, call_span(call, 0), "an answer may not read %s",
               machine_show(machine, call->arguments[0]));
  machine_help(machine, "it can read only the data files that come with the exercise");
  return NULL;
}

/* The caller frees it. NULL if it may not be read. */
static char *path_of(const Call *call) {
  Bytes bytes = text_bytes(&call->arguments[0]);
  char *name = memory_string(bytes.start, bytes.length);
  const Source *model = call->span.source;
  const Source *answer = call->machine->program->answer;
  bool has_folder = model && model->folder, is_confined = answer && (model == answer || !has_folder);
  if (!has_folder && !is_confined) return name;
  char *path = is_confined ? path_for_answer(call, name) : file_join(model->folder, name);
  free(name);
  return path;
}

static bool holds_decimal(const char *text) {
  for (const char *point = text; (point = strchr(point, '.')); point++)
    if (isdigit((unsigned char)point[1])) return true;
  return false;
}

static const Source *load(const Call *call, Arena *arena) {
  char *path = path_of(call);
  if (!path) return NULL;
  Buffer bytes = {0}, text = {0};
  const char *failure = files_read(call->machine->program->files, path, DATA_LARGEST_FILE, &bytes);
  if (!failure) failure = encoding_decode(buffer_string(&bytes), bytes.length, &text);
  const Source *source = failure ? NULL : source_new(arena, path, NULL, buffer_string(&text), text.length);
  call->machine->has_read_decimals |= holds_decimal(buffer_string(&text));
  if (failure) {
    machine_fail(call->machine, call_span(call, 0), "cannot read %s: %s", path, failure);
    if (!bytes.length)
      machine_help(call->machine, "a data file is looked for in the folder of the file that names it");
  }
  buffer_free(&bytes);
  buffer_free(&text);
  free(path);
  return source;
}

/* The message outlives the call, so the text that it points into moves to the machine. */
static void report_bad_data(const Call *call, const DataFile *file) {
  Machine *machine = call->machine;
  if (!file->error) {
    machine_fail_budget(machine, call->span);
    return;
  }
  const Source *source = file->source;
  file->error->span.source =
      source_new(&machine->messages.texts, source->name, NULL, source->text, source->length);
  diagnostic_place(file->error, call->span, "the file is loaded here");
  machine->error = file->error;
}

/* Once for each file, however often it is read; else NULL. */
static Diagnostic *warn_in_file(const Call *call, Span at, const char *message, const char *help) {
  Machine *machine = call->machine;
  ARRAY_EACH (earlier, &machine->messages.warned)
    if (earlier->source && !strcmp(earlier->source->name, at.source->name)) return NULL;
  at.source = source_new(&machine->messages.texts, at.source->name, NULL, at.source->text, at.source->length);
  Diagnostic *warning = machine_warn(machine, at, "%s", message);
  if (!warning) return NULL;
  diagnostic_help(warning, "%s", help);
  diagnostic_place(warning, call->span, "the file is loaded here");
  return warning;
}

static void warn_of_doubt(const Call *call, const DataFile *file) {
  Diagnostic *warning = warn_in_file(
      call, file->first_doubt, "this line is skipped as a remark, but it could be a row of the table",
      "if it is a row, put its first cell in double quotes; if not, delete the line");
  if (warning && file->doubts > 1)
    diagnostic_context(warning, "it is the first of %zu such lines", file->doubts);
}

/* The first position of the standard module's game, which lang/load.c loads where a source names such a file.
 */
static Value start_of_tree(const Call *call, Value nodes) {
  Machine *machine = call->machine;
  Value first_player = value_compound(value_compound(nodes)->items[0])->items[0];
  Value turn = value_of_player(value_equal(first_player, value_of_int(2)) ? PLAYER_RIGHT : PLAYER_LEFT);
  for (size_t i = 0; i < machine->program->model_count; i++) {
    const IrModel *game = machine->program->models[i];
    if (!game->span.source->folder && strcmp(game->span.source->name, GAME_TREE_MODULE) == 0)
      return position_new(machine, call->span, game, (Value[]){nodes, VALUE_NONE, VALUE_NONE, turn});
  }
  machine_fail(machine, call->span, "this file is a game tree, whose rules are in a standard module");
  return machine_help(machine, "add the line `import " GAME_TREE_MODULE "`");
}

typedef enum FileForm { FORM_LINES, FORM_WORDS, FORM_GUESSED, FORM_GAME } FileForm;

static void warn_of_commas(const Call *call, const DataFile *file) {
  Diagnostic *warning = machine_warn(
      call->machine, call_span(call, 0), "the commas in this game are read as decimal marks, as in `%.*s`",
      (int)(file->maybe_pair.end - file->maybe_pair.start), file->source->text + file->maybe_pair.start);
  if (warning)
    diagnostic_help(warning,
                    "if each cell is a pair of payoffs, write it like (3, 5); if not, use decimal points");
}

static Value read_file(const Call *call, FileForm form, TableOptions options) {
  Arena arena = {0};
  DataFile file = {.source = load(call, &arena), .budget = call->machine->budget};
  Value data = VALUE_NONE;
  if (file.source) {
    data = form == FORM_GAME      ? data_read_game(&file)
           : form == FORM_GUESSED ? data_read(&file, options)
                                  : data_read_lines(&file, form == FORM_WORDS);
    if (file.doubts) warn_of_doubt(call, &file);
    if (file.maybe_pair.source) warn_of_commas(call, &file);
    if (file.rounded.source)
      warn_in_file(
          call, file.rounded,
          "these probabilities do not add up to 1, so they are read as the simple fractions that they round",
          "write them as fractions, such as 1/3 for 0.333333");
    if (value_is_none(data))
      report_bad_data(call, &file);
    else if (form == FORM_GUESSED && data_is_game_tree(&file))
      value_replace(&data, start_of_tree(call, data));
  }
  arena_free(&arena);
  return data;
}

static Value read_in_form(const Call *call, size_t index) {
  static const char *const names[] = {[FORM_LINES] = "lines", [FORM_WORDS] = "words"};
  FileForm form = FORM_LINES;
  /* Such short texts are stored inline, so they need no release. */
  while (form < FORM_GUESSED && !value_equal(call->arguments[index], text_of_string(names[form]))) form++;
  if (form == FORM_GUESSED) return call_refuse(call, index, "the form \"lines\" or \"words\"");
  if (!argument_is_given(call, 1) && !argument_is_given(call, 2))
    return read_file(call, form, (TableOptions){0});
  machine_fail(call->machine, call->span, "`header` and `labels` are for tables, not for `form = \"%s\"`",
               names[form]);
  return machine_help(call->machine, "leave them out; `rows[2..len(rows)]` drops a first line");
}

Value builtin_read(const Call *call) {
  if (value_kind(call->arguments[0]) != VALUE_TEXT) return call_refuse(call, 0, "a file's name in quotes");
  if (argument_is_given(call, 3)) return read_in_form(call, 3);
  Presence given[2];
  for (size_t i = 0; i < COUNT_OF(given); i++) {
    Value option = call->arguments[1 + i];
    if (!value_is_none(option) && !value_is_bool(option))
      return call_refuse(call, 1 + i, "`true` or `false`");
    given[i] = value_is_none(option) ? PRESENCE_GUESS : value_is_true(option) ? PRESENCE_YES : PRESENCE_NO;
  }
  return read_file(call, FORM_GUESSED, (TableOptions){.header = given[0], .labels = given[1]});
}

/* ---- Games ---- */

static const char *const SIDE_NAMES[] = {"row", "column"};

/* Rows, and the payoffs in a row, come as a list or a tuple; or as a map by label, as read() gives them. */
static bool is_line(Value value) {
  ValueKind kind = value_kind(value);
  return kind == VALUE_LIST || kind == VALUE_TUPLE || kind == VALUE_MAP;
}

static Value keys_of(Value line) {
  return value_kind(line) == VALUE_MAP ? collection_rebuild(line, list_of) : VALUE_NONE;
}

static bool same_headings(Value row, Value first) {
  Value own = keys_of(row), wanted = keys_of(first);
  bool same = value_equal(own, wanted);
  value_release(own);
  value_release(wanted);
  return same;
}

static bool check_row(const Call *call, Value row, size_t i, Value first) {
  Machine *machine = call->machine;
  Span span = call_span(call, 0);
  size_t count = is_line(row) ? collection_count(row) : 0;
  if (!count) {
    machine_fail(machine, span, "row %zu must be a list of payoffs, but it is %s", i + 1,
                 machine_describe(machine, row));
    machine_help(machine, "write the game as a list of rows, like [[1, -1], [-1, 1]]");
  } else if (count != collection_count(first)) {
    machine_fail(machine, span, "row %zu has %zu payoff%s, but row 1 has %zu", i + 1, count, plural(count),
                 collection_count(first));
    machine_help(machine, "give every row one payoff for each column");
  } else if (!same_headings(row, first)) {
    machine_fail(machine, span, "row %zu does not have the same headings as row 1", i + 1);
  }
  return !machine->error;
}

/* JSON has no tuples, so a list of two will do. */
static bool is_pair(Value cell) {
  return (value_kind(cell) == VALUE_TUPLE || value_kind(cell) == VALUE_LIST) && collection_count(cell) == 2;
}

static bool fill_cell(Value entry, bool pairs, MatrixCell cell, Bimatrix *game) {
  if (is_pair(entry) != pairs) return false;
  for (MatrixSide side = MATRIX_ROWS; side <= (pairs ? MATRIX_COLUMNS : MATRIX_ROWS); side++) {
    Value payoff = pairs ? collection_at(entry, side) : value_retain(entry);
    if (!value_is_finite(payoff)) {
      value_release(payoff);
      return false;
    }
    *bimatrix_at(game, side, cell) = value_number(payoff);
  }
  return true;
}

static bool fill_row(const Call *call, Value row, size_t i, bool pairs, Bimatrix *game) {
  Machine *machine = call->machine;
  size_t columns = game->own[MATRIX_ROWS].columns;
  for (size_t j = 0; j < columns && !machine->error; j++) {
    Value entry = collection_value_at(row, j);
    if (!fill_cell(entry, pairs, (MatrixCell){i, j}, game)) {
      machine_fail(machine, call_span(call, 0), "the payoff in row %zu, column %zu must be %s, but it is %s",
                   i + 1, j + 1, pairs ? "a pair of finite numbers" : "a finite number",
                   machine_describe(machine, entry));
      if (pairs || value_is_collection(entry))
        machine_help(machine, "give every cell one number, which Right pays Left; or every cell a pair, "
                              "(Left's payoff, Right's)");
    }
    value_release(entry);
  }
  return !machine->error && machine_spend(machine, call->span, columns);
}

static Value game_of_rows(const Call *call, Value rows, Value first) {
  size_t height = collection_count(rows), width = is_line(first) ? collection_count(first) : 0;
  if (!machine_allow_elements(call->machine, call->span, (double)height * (double)width) ||
      !check_row(call, first, 0, first))
    return VALUE_NONE;
  Value corner = collection_value_at(first, 0);
  bool pairs = is_pair(corner), good = true;
  value_release(corner);
  Bimatrix game = payoffs_new(height, width, pairs);
  for (size_t i = 0; good && i < height; i++) {
    Value row = collection_value_at(rows, i);
    good = check_row(call, row, i, first) && fill_row(call, row, i, pairs, &game);
    value_release(row);
  }
  if (good) return payoffs_to_value(&game, keys_of(rows), keys_of(first));
  bimatrix_free(&game);
  return VALUE_NONE;
}

static Value game_of(const Call *call, Value payoffs) {
  if (value_kind(payoffs) == VALUE_MATRIX) return value_retain(payoffs);
  if (!is_line(payoffs) || !collection_count(payoffs))
    return machine_fail(
        call->machine, call_span(call, 0),
        "`matrix` needs a list of rows, like [[1, -1], [-1, 1]], or a file with one, but this is %s",
        machine_describe(call->machine, payoffs));
  Value first = collection_value_at(payoffs, 0), game = game_of_rows(call, payoffs, first);
  value_release(first);
  return game;
}

static Value labels_for(const Call *call, Value game, MatrixSide side) {
  Machine *machine = call->machine;
  Value given = call->arguments[1 + side];
  if (value_is_none(given)) return value_retain(payoffs_labels(game, side));
  if (!value_has_elements(given) || collection_count(given) == SIZE_MAX)
    return call_refuse(call, 1 + side, "a list of labels");
  size_t wanted = collection_count(payoffs_labels(game, side)), count = collection_count(given);
  if (count != wanted)
    return machine_fail(machine, call_span(call, 1 + side), "the game has %zu %s%s, but here %s %zu label%s",
                        wanted, SIDE_NAMES[side], plural(wanted), count == 1 ? "is" : "are", count,
                        plural(count));
  Value labels = collection_rebuild(given, list_of);
  size_t repeat = labels_first_repeat(value_compound(labels)->items, count);
  if (repeat == NOT_FOUND) return labels;
  machine_fail(machine, call_span(call, 1 + side), "two %ss have the label %s", SIDE_NAMES[side],
               machine_show(machine, value_compound(labels)->items[repeat]));
  value_release(labels);
  return machine_help(machine, "give each strategy a label of its own");
}

static Value relabelled(const Call *call, Value game) {
  Value rows = labels_for(call, game, MATRIX_ROWS);
  Value columns = value_is_none(rows) ? VALUE_NONE : labels_for(call, game, MATRIX_COLUMNS);
  if (!value_is_none(columns))
    return compound_of(VALUE_MATRIX, NULL,
                       (Value[]){value_retain(value_compound(game)->items[0]), rows, columns}, 3);
  value_release(rows);
  return VALUE_NONE;
}

Value builtin_matrix(const Call *call) {
  Value argument = call->arguments[0];
  Value game = value_kind(argument) == VALUE_TEXT ? read_file(call, FORM_GAME, (TableOptions){0})
                                                  : value_retain(argument);
  if (!value_is_none(game)) value_replace(&game, game_of(call, game));
  if (!value_is_none(game)) value_replace(&game, relabelled(call, game));
  return game;
}
