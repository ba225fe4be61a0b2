#include "runtime/report/play/dialogue.h"

#include <inttypes.h>
#include <strings.h>

#include "runtime/query/play/agents.h"
#include "runtime/query/play/attempt.h"
#include "runtime/report/play/advice.h"
#include "runtime/report/play/review.h"
#include "runtime/report/play/scene.h"
#include "runtime/report/play/typed.h"
#include "runtime/report/play/wording.h"
#include "support/spelling.h"

enum { MOST_WATCHED = 200 };

/* ---- Whose turn it is ---- */

/* A dead end is not the end for a human, who may undo. */
static bool has_ended(const Dialogue *dialogue) {
  const Record *record = &dialogue->record;
  if (record_human_count(record))
    return record->now.ending == ENDING_FINISHED || (record->now.ending && !record->entries.count);
  return record->now.ending || record->now.steps >= dialogue->settings.most_steps;
}

bool dialogue_awaits_line(const Dialogue *dialogue) {
  return record_is_human(&dialogue->record, dialogue->record.now.mover);
}

const char *dialogue_prompt(const Dialogue *dialogue) {
  if (dialogue->record.match->kind == MATCH_MODEL) return "> ";
  return dialogue->record.now.mover == PLAYER_LEFT ? "Left> " : "Right> ";
}

static bool show_choices(Dialogue *dialogue, Report *report, bool all) {
  if (!report_standing(report, &dialogue->record)) return false;
  if (!dialogue->record.now.ending) return report_moves(report, &dialogue->record, all);
  document_paragraph(report->document, "This is a dead end. You can `undo`, `restart` or `quit`.");
  return true;
}

/* After any change. A human sees the position only when it is time to choose. */
static bool show_change(Dialogue *dialogue, Report *report) {
  const Record *record = &dialogue->record;
  dialogue->is_over = has_ended(dialogue);
  if (record->match->kind == MATCH_MATRIX && record->entries.count > 1) return true;
  if (!dialogue->is_over && dialogue_awaits_line(dialogue)) return show_choices(dialogue, report, false);
  bool is_news = dialogue->is_over || !record->entries.count || !record_human_count(record);
  if (record->match->kind == MATCH_MATRIX) is_news = !record->entries.count && !record_human_count(record);
  return !is_news || report_standing(report, record);
}

static bool make_move(Dialogue *dialogue, Report *report, size_t move) {
  if (!record_move(&dialogue->record, move)) return false;
  report_turn(report, &dialogue->record);
  return show_change(dialogue, report);
}

bool dialogue_go_on(Dialogue *dialogue, Document *document) {
  Match *match = dialogue->record.match;
  Report report = wording_report(match, document);
  size_t move;
  return agents_move(match, &dialogue->record.now, &move) && make_move(dialogue, &report, move);
}

/* ---- The start and the end ---- */

/* Sets `reason` if a search has to stand in for the solver. */
static bool check_solver(Dialogue *dialogue, const char **reason) {
  Match *match = dialogue->record.match;
  Agent *opponent =
      &match->agents[match->agents[PLAYER_LEFT].kind == AGENT_OPTIMAL ? PLAYER_LEFT : PLAYER_RIGHT];
  if (dialogue->settings.solver_is_named || opponent->kind != AGENT_OPTIMAL || match->kind == MATCH_MODEL ||
      match->kind == MATCH_MATRIX)
    return true;
  Attempt attempt = attempt_start(match->machine, dialogue->settings.patience);
  number_release(prospect_at_start(match));
  if (!attempt_finish(&attempt)) return false;
  *reason = attempt.reason;
  if (*reason) *opponent = agent_searcher();
  return true;
}

static const char *describe_aim(Report *report, const Match *match) {
  switch (match->kind) {
  case MATCH_GAME: return match->misere ? "who cannot move wins" : "who cannot move loses";
  case MATCH_MINIMAX: return "Left wants a high payoff, and Right a low one";
  case MATCH_MATRIX: return "Left picks a row and Right a column, and Right pays Left the entry";
  default:
    return document_format(report->document, "%s the %s", match->objective.maximize ? "maximize" : "minimize",
                           wording_measure(report, match));
  }
}

static const char *describe_players(Report *report, const Record *record) {
  const Match *match = record->match;
  const char *names[2];
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    names[player] = record_is_human(record, player) && record_human_count(record) == 1
                        ? "you"
                        : match->agents[player].name;
  if (match->kind == MATCH_MODEL) return record_human_count(record) ? NULL : names[PLAYER_LEFT];
  return document_format(report->document, "Left: %s, Right: %s", names[PLAYER_LEFT], names[PLAYER_RIGHT]);
}

bool dialogue_open(Dialogue *dialogue, Match *match, DialogueSettings settings, Document *document) {
  *dialogue = (Dialogue){.settings = settings};
  if (!settings.most_steps) dialogue->settings.most_steps = MOST_WATCHED;
  match->repeats = true;
  const char *reason = NULL;
  if (!record_open(&dialogue->record, match) || !check_solver(dialogue, &reason)) return false;
  Report report = wording_report(match, document);
  document_headline(document, describe_players(&report, &dialogue->record), "%s: %s", report_title(&report),
                    describe_aim(&report, match));
  if (reason) document_note(document, "Your opponent only looks ahead, since %s.", reason);
  if (record_human_count(&dialogue->record))
    document_note(document, "Type a move or its number; or hint, undo, help, quit.");
  return show_change(dialogue, &report);
}

static void note_help_taken(const Dialogue *dialogue, Report *report) {
  const char *hints = dialogue->hints ? report_counted(report, dialogue->hints, "hint") : "";
  const char *undos = dialogue->undos ? report_counted(report, dialogue->undos, "undo") : "";
  if (*hints || *undos)
    document_note(report->document, "You used %s%s%s.", hints, *hints && *undos ? " and " : "", undos);
}

bool dialogue_conclude(Dialogue *dialogue, Document *document) {
  const Match *match = dialogue->record.match;
  Report report = wording_report(match, document);
  uint64_t seed = match->session->settings.seed;
  bool was_random = match->random.state != seed;
  if (!report_review(&report, &dialogue->record, dialogue->settings.patience)) return false;
  note_help_taken(dialogue, &report);
  if (!dialogue->record.now.ending && !record_human_count(&dialogue->record))
    document_note(document, "--steps allows more moves.");
  if (was_random) document_note(document, "--seed %" PRIu64 " gives the same luck again.", seed);
  return true;
}

void dialogue_close(Dialogue *dialogue) {
  record_close(&dialogue->record);
}

/* ---- Commands ---- */

static bool advise(Dialogue *dialogue, Report *report, bool (*advice)(Report *, const Record *, double)) {
  if (dialogue->record.now.ending) return show_choices(dialogue, report, false);
  dialogue->hints++;
  return advice(report, &dialogue->record, dialogue->settings.patience);
}

static bool on_hint(Dialogue *dialogue, Report *report) {
  return advise(dialogue, report, report_hint);
}

static bool on_values(Dialogue *dialogue, Report *report) {
  return advise(dialogue, report, report_move_values);
}

static bool on_moves(Dialogue *dialogue, Report *report) {
  return show_choices(dialogue, report, true);
}

static bool on_undo(Dialogue *dialogue, Report *report) {
  Record *record = &dialogue->record;
  size_t last = record_last_human_move(record);
  if (last == NOT_FOUND) {
    document_paragraph(report->document, "There is no move of yours to take back.");
    return true;
  }
  const RecordEntry *entry = &record->entries.items[last];
  document_paragraph(report->document, "You take back %s.",
                     report_move_name(report, record->match, entry->before.position, entry->turn.decision));
  /* Once a row has been seen, the whole round must be played again. */
  record_rewind(record, record->match->kind == MATCH_MATRIX ? last - last % 2 : last);
  dialogue->undos++;
  return show_change(dialogue, report);
}

static bool on_restart(Dialogue *dialogue, Report *report) {
  record_rewind(&dialogue->record, 0);
  dialogue->hints = dialogue->undos = 0;
  document_paragraph(report->document, "Back to the start.");
  return show_change(dialogue, report);
}

static bool on_quit(Dialogue *dialogue, Report *report) {
  (void)report;
  dialogue->is_over = true;
  return true;
}

static bool on_help(Dialogue *dialogue, Report *report);

typedef struct Request {
  const char *name, *letter;
  bool (*grant)(Dialogue *dialogue, Report *report);
  const char *help;
} Request;

static const Request REQUESTS[] = {
    {"hint", "h", on_hint, "an optimal move"},
    {"values", "v", on_values, "what every move is worth, with a * on the best"},
    {"moves", "m", on_moves, "the position and all its moves again"},
    {"undo", "u", on_undo, "take back your last move"},
    {"restart", "r", on_restart, "start again"},
    {"help", "?", on_help, "this list"},
    {"quit", "q", on_quit, "stop, and see how well you played"},
    {"exit", "q", on_quit, NULL},
    {0},
};

static bool on_help(Dialogue *dialogue, Report *report) {
  (void)dialogue;
  document_paragraph(
      report->document,
      "Type a move's number, or the move itself: `pour 1 2` will do for `pour(1, 2)`. Or type:");
  Sheet *sheet = document_sheet(report->document);
  for (size_t i = 0; i < 3; i++) sheet_column(sheet, ALIGN_LEFT, "");
  for (const Request *request = REQUESTS; request->help; request++) {
    sheet_row(sheet);
    sheet_cell(sheet, "%s", request->name);
    sheet_cell(sheet, "%s", request->letter);
    sheet_cell(sheet, "%s", request->help);
  }
  document_note(report->document,
                "If a move has the same name, put a colon before the command, as in `:quit`.");
  return true;
}

static const Request *request_named(const char *line) {
  line += *line == ':';
  for (const Request *request = REQUESTS; request->name; request++)
    if (strcasecmp(line, request->name) == 0 || strcasecmp(line, request->letter) == 0) return request;
  return NULL;
}

/* ---- Lines ---- */

typedef ARRAY(const char *) MoveNames;

static void explain_refusal(Report *report, const char *line, TypedMove typed, const MoveNames *names) {
  Document *document = report->document;
  Spelling spelling = {.word = line};
  for (const Request *request = REQUESTS; request->name; request++) spelling_offer(&spelling, request->name);
  ARRAY_EACH (name, names) spelling_offer(&spelling, *name);
  bool may_be_slip = spelling.best && !strpbrk(line, "0123456789");
  if (!names->count)
    document_paragraph(document, "There is no move here. You can `undo`, `restart` or `quit`.");
  else if (typed.is_number)
    document_paragraph(document, "The moves are numbered from 1 to %zu.", names->count);
  else if (typed.fitting)
    document_paragraph(document, "That fits %zu moves. Type all of one, such as `%s`, or its number.",
                       typed.fitting, names->items[typed.move]);
  else if (may_be_slip)
    document_paragraph(document, "That is not a move here. Did you mean `%s`?", spelling.best);
  else
    document_paragraph(document, "That is not a move here. `moves` lists them, and `help` the commands.");
}

static const char *trimmed(Document *document, const char *line) {
  static const char BLANKS[] = " \t\r\n";
  line += strspn(line, BLANKS);
  size_t length = strlen(line);
  while (length && strchr(BLANKS, line[length - 1])) length--;
  return arena_string(&document->arena, line, length);
}

bool dialogue_answer(Dialogue *dialogue, const char *line, Document *document) {
  Match *match = dialogue->record.match;
  Report report = wording_report(match, document);
  line = trimmed(document, line);
  if (!*line || *line == '#') return true;
  const Scene *scene =
      dialogue->record.now.ending ? &(Scene){0} : standing_scene(&dialogue->record.now, match);
  if (!scene) return false;
  MoveNames names = {0};
  for (size_t move = 0; move < scene->count; move++)
    ARRAY_PUSH(&names, report_move_name(&report, match, scene->position, scene_decision(scene, move)));
  TypedMove typed = typed_move(line, names.items, names.count);
  const Request *request = typed.is_whole ? NULL : request_named(line);
  if (!request && typed.fitting != 1) explain_refusal(&report, line, typed, &names);
  ARRAY_FREE(&names);
  if (request) return request->grant(dialogue, &report);
  return typed.fitting != 1 || make_move(dialogue, &report, typed.move);
}
