/* How --explain arrives at a canonical form: by dropping dominated options and bypassing reversible ones. */
#include "runtime/report/game/games.h"

enum { MOST_OPTIONS = 24, MOST_PARTS = 4 };

static const char AS_WRITTEN[] = "as written";

typedef struct FormOption {
  const Game *game;
  const char *origin;
  const char *reason; /* why it is dropped; NULL while it stays */
} FormOption;

/* One player's options in a form that is being simplified. */
typedef struct FormOptions {
  Side side;
  ARRAY(FormOption) list;
} FormOptions;

/* It stands between what `side` likes better and what it likes less. */
static const char *as_good_sign(Side side) {
  return side == SIDE_LEFT ? "≥" : "≤";
}

/* Each value is listed once, with the first move that reaches it. */
static void add_option(FormOptions *options, const Game *game, const char *origin) {
  ARRAY_EACH (known, &options->list)
    if (known->game == game) return;
  if (game) ARRAY_PUSH(&options->list, {game, origin, NULL});
}

static const char *bypass(Report *report, FormOptions *options, const Game *reply) {
  GameStore *store = report->machine->games;
  Side opponent = side_opposite(options->side);
  size_t count = game_option_count(store, reply, options->side);
  const char *through = report_game(report, reply);
  const char *origin = document_format(report->document, "option of %s", through);
  for (size_t i = 0; i < count; i++) add_option(options, game_option(store, reply, options->side, i), origin);
  return document_format(report->document, "reversible through %s %s the game, %s %s option%s", through,
                         as_good_sign(opponent), count ? "so replaced by its" : "which has no",
                         player_name((Player)options->side), count > 1 ? "s" : "");
}

/* NULL if the option stays. */
static const char *reason_to_drop(Report *report, FormOptions *options, const Game *option,
                                  const Game *value) {
  GameStore *store = report->machine->games;
  ARRAY_EACH (other, &options->list)
    if (!other->reason && other->game != option && game_as_good(store, options->side, other->game, option))
      return document_format(report->document, "dominated by %s", report_game(report, other->game));
  const Game *reply = game_option_as_good(store, side_opposite(options->side), option, value);
  return reply ? bypass(report, options, reply) : NULL;
}

/* A replacement may dominate an option that had been kept, so the options are gone through until
   none drops. */
static void simplify(Report *report, FormOptions *options, const Game *value) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < options->list.count; i++) {
      if (options->list.items[i].reason) continue;
      if (!machine_spend(report->machine, report->span, options->list.count)) return;
      const char *reason = reason_to_drop(report, options, options->list.items[i].game, value);
      options->list.items[i].reason = reason;
      changed |= reason != NULL;
    }
  }
}

static void write_options(Report *report, Table *table, const FormOptions *options) {
  Excerpt excerpt = report_excerpt(report, options->list.count, MOST_OPTIONS);
  for (size_t i = 0; i < options->list.count; i++) {
    if (!excerpt_row(excerpt, table, i, "options")) continue;
    const FormOption *option = &options->list.items[i];
    table_text_row(table, i ? "" : player_name((Player)options->side), report_game(report, option->game),
                   NULL);
    if (option->origin != AS_WRITTEN) table_answer(table);
    table_cell(table, "%s", option->origin);
    table_cell(table, "%s", option->reason ? option->reason : "kept");
    table_answer(table);
  }
}

/* `written` is NULL for one position of a sum. */
static FormOptions gather(Report *report, const WrittenGame *written, const GameMoves *moves, Side side) {
  FormOptions options = {.side = side};
  size_t parts = written ? written->parts.count : 0;
  if (parts == 1 && written->parts.items->has_options) {
    ARRAY_EACH (option, &written->parts.items->options[side]) add_option(&options, *option, AS_WRITTEN);
    return options;
  }
  ARRAY_EACH (move, moves) {
    const char *origin = report_game_move(report, move);
    if (parts > 1) origin = document_format(report->document, "part %zu, %s", move->part + 1, origin);
    add_option(&options, move->value, origin);
  }
  return options;
}

static bool explain_form(Report *report, const char *title, const WrittenGame *written,
                         const GameMoves moves[2], const Game *value) {
  Document *document = report->document;
  document_heading(document, "The canonical form of %s", title);
  if (moves[SIDE_LEFT].count || moves[SIDE_RIGHT].count) {
    Table *table = document_table(document);
    static const char *const headers[] = {"player", "option", "from", "what becomes of it"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) table_column(table, ALIGN_LEFT, headers[i]);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
      FormOptions options = gather(report, written, &moves[side], side);
      if (!document->is_worksheet) simplify(report, &options, value);
      write_options(report, table, &options);
      ARRAY_FREE(&options.list);
    }
  }
  bool is_number = !document->is_worksheet && !number_is_none(game_as_number(value));
  document_paragraph(
      document, "So its value is %s%s.", document_fill_in(document, report_game(report, value)),
      is_number ? ", the simplest number that is not ≤ any Left option nor ≥ any Right option" : "");
  return machine_check_games(report->machine, report->span) && !report->machine->error;
}

static bool explain_position(Report *report, Value position) {
  GameMoves moves[2] = {0};
  const Game *value = game_values_get(report->session, report->span, position);
  bool fine =
      value &&
      game_play_moves(report->session, report->span, position, NULL, PLAYER_LEFT, &moves[SIDE_LEFT]) &&
      game_play_moves(report->session, report->span, position, NULL, PLAYER_RIGHT, &moves[SIDE_RIGHT]) &&
      explain_form(report, report_game_position(report, position), NULL, moves, value);
  game_moves_free(&moves[SIDE_LEFT]);
  game_moves_free(&moves[SIDE_RIGHT]);
  return fine;
}

bool report_game_forms(Report *report, const Solution *solution) {
  const WrittenGame *written = &solution->written;
  const Game *value = solution->result.form;
  size_t count = written->parts.count, explained = 0;
  const WrittenPart *parts = written->parts.items;
  if (!count || (count == 1 && !parts->has_options && !value_has_positions(parts->game))) {
    document_paragraph(report->document, "The canonical form, %s, has no dominated or reversible option.",
                       document_fill_in(report->document, report_game(report, value)));
    return true;
  }
  for (size_t i = 0; count > 1 && i < count; i++) {
    if (subject_of(parts[i].game) != SUBJECT_PARTIZAN) continue;
    if (explained++ >= MOST_PARTS && !report->options.full)
      report->shortened = true;
    else if (!explain_position(report, parts[i].game))
      return false;
  }
  return explain_form(report, report_title(report), written, solution->moves, value);
}
