#include "runtime/tools/play/play.h"

#include <inttypes.h>
#include <strings.h>

#include "runtime/report/words.h"
#include "support/spelling.h"

enum { DEFAULT_MOST_STEPS = 200 };

struct Dialogue {
  Match match;
  MatchHistory history;
  OrmscOptions settings;
  size_t hints, undos;
  bool is_over;
};

/* ---- Whose turn it is ---- */

/* With extra turns, a human's opponent may keep the move for ever. */
static bool keeps_human_waiting(const Dialogue *dialogue) {
  const MatchHistory *history = &dialogue->history;
  if (history->now.ending || history_is_human(history, history->now.mover)) return false;
  size_t last = history_last_human_move(history);
  size_t in_a_row = history->entries.count - (last == NOT_FOUND ? 0 : last + 1);
  return in_a_row >= DEFAULT_MOST_STEPS && in_a_row >= dialogue->settings.most_steps;
}

/* A dead end is not the end for a human, who may undo. */
static bool has_ended(const Dialogue *dialogue) {
  const MatchHistory *history = &dialogue->history;
  if (history_human_count(history))
    return history->now.ending == ENDING_FINISHED || (history->now.ending && !history->entries.count) ||
           keeps_human_waiting(dialogue);
  return history->now.ending || history->now.steps >= dialogue->settings.most_steps;
}

bool play_is_over(const Dialogue *dialogue) {
  return dialogue->is_over;
}

const char *play_prompt(const Dialogue *dialogue) {
  if (!history_is_human(&dialogue->history, dialogue->history.now.mover)) return NULL;
  if (dialogue->match.rules.kind == PLAY_MODEL) return "> ";
  return dialogue->history.now.mover == PLAYER_LEFT ? "Left> " : "Right> ";
}

static bool show_choices(Dialogue *dialogue, Report *report, bool all) {
  if (!show_state(report, &dialogue->history)) return false;
  if (!dialogue->history.now.ending) return show_moves(report, &dialogue->history, all);
  document_paragraph(report->document, "This is a dead end. You can `undo`, `restart` or `quit`.");
  return true;
}

/* After any change. A human sees the position only when it is time to choose. */
static bool show_change(Dialogue *dialogue, Report *report) {
  const MatchHistory *history = &dialogue->history;
  dialogue->is_over = has_ended(dialogue);
  if (history->match->rules.kind == PLAY_MATRIX && history->entries.count > 1) return true;
  if (!dialogue->is_over && play_prompt(dialogue)) return show_choices(dialogue, report, false);
  bool is_news = dialogue->is_over || !history->entries.count || !history_human_count(history);
  if (history->match->rules.kind == PLAY_MATRIX)
    is_news = !history->entries.count && !history_human_count(history);
  return !is_news || show_state(report, history);
}

static bool make_move(Dialogue *dialogue, Report *report, size_t move) {
  if (!history_move(&dialogue->history, move)) return false;
  show_last_move(report, &dialogue->history);
  return !report->machine->error && show_change(dialogue, report);
}

/* ---- The start and the end ---- */

/* In a game that is too large to solve, a search stands in for the solver, unless that was asked for by name.
   Then it sets `reason`. */
static bool check_solver(Dialogue *dialogue, const char **reason) {
  Match *match = &dialogue->match;
  Agent *opponent =
      &match->agents[match->agents[PLAYER_LEFT].kind == AGENT_OPTIMAL ? PLAYER_LEFT : PLAYER_RIGHT];
  if (opponent->kind != AGENT_OPTIMAL || !match_can_search(match)) return true;
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    if (dialogue->settings.players[player] && match->agents[player].kind == AGENT_OPTIMAL) return true;
  TimeBox box = time_box_start(match->machine, dialogue->settings.patience);
  number_release(optimum_at_start(match));
  if (!time_box_finish(&box)) return false;
  *reason = box.reason;
  if (*reason) *opponent = USUAL_SEARCHER;
  return true;
}

static const char *describe_aim(Report *report, const Match *match) {
  switch (match->rules.kind) {
  case PLAY_IMPARTIAL:
  case PLAY_PARTIZAN: return match->rules.misere ? "who cannot move wins" : "who cannot move loses";
  case PLAY_MINIMAX: return "Left wants a high payoff, and Right a low one";
  case PLAY_MATRIX:
    return match_has_pairs(match)
               ? "Left picks a row and gets the first payoff, Right a column and the second"
               : "Left picks a row and Right a column, and Right pays Left the entry";
  default:
    return document_format(report->document, "%s the %s",
                           match->rules.objective.maximize ? "maximize" : "minimize",
                           wording_measure(report, match));
  }
}

static const char *describe_players(Report *report, const MatchHistory *history) {
  const Match *match = history->match;
  const char *names[2];
  for (Player player = PLAYER_LEFT; player <= PLAYER_RIGHT; player++)
    names[player] = history_is_human(history, player) && history_human_count(history) == 1
                        ? "you"
                        : match->agents[player].name;
  if (match->rules.kind == PLAY_MODEL) return history_human_count(history) ? NULL : names[PLAYER_LEFT];
  return document_format(report->document, "Left: %s, Right: %s", names[PLAYER_LEFT], names[PLAYER_RIGHT]);
}

static Report report_into(const Dialogue *dialogue, Document *document) {
  return report_start(dialogue->match.session, dialogue->match.span, (ReportOptions){0}, document);
}

static bool introduce(Dialogue *dialogue, Document *document) {
  Match *match = &dialogue->match;
  const char *reason = NULL;
  match->repeats = true;
  if (!history_open(&dialogue->history, match) || !check_solver(dialogue, &reason)) return false;
  Report report = report_into(dialogue, document);
  document_headline(document, describe_players(&report, &dialogue->history), "%s: %s", report_title(&report),
                    describe_aim(&report, match));
  report_tell(&report, report_goal(&report, match->start));
  if (!history_keeps_secrets(&dialogue->history)) report_tell(&report, report_ending(&report, match->start));
  if (reason) document_note(document, "Your opponent only looks ahead, since %s.", reason);
  if (history_keeps_secrets(&dialogue->history))
    document_note(document,
                  history_human_count(&dialogue->history) > 1
                      ? "This game has hidden information: look away during the other player's turns."
                      : "This game has hidden information: you are told only what you see at your turns.");
  if (history_human_count(&dialogue->history))
    document_note(document, "Type a move or its number; or hint, undo, help, quit.");
  return !report.machine->error && show_change(dialogue, &report) && !report.machine->error;
}

Dialogue *play_open(Session *session, Span span, Value start, OrmscOptions settings, Document *document) {
  Dialogue *dialogue = memory_zeroed(1, sizeof *dialogue);
  dialogue->settings = settings;
  if (!settings.most_steps) dialogue->settings.most_steps = DEFAULT_MOST_STEPS;
  if (match_open(&dialogue->match, session, span, start, settings, true) && introduce(dialogue, document))
    return dialogue;
  play_close(dialogue);
  return NULL;
}

void play_close(Dialogue *dialogue) {
  if (!dialogue) return;
  history_close(&dialogue->history);
  match_close(&dialogue->match);
  free(dialogue);
}

static void note_help_taken(const Dialogue *dialogue, Report *report) {
  const char *hints = dialogue->hints ? report_counted(report, dialogue->hints, "hint") : "";
  const char *undos = dialogue->undos ? report_counted(report, dialogue->undos, "undo") : "";
  if (*hints || *undos)
    document_note(report->document, "You used %s%s%s.", hints, *hints && *undos ? " and " : "", undos);
}

bool play_conclude(Dialogue *dialogue, Document *document) {
  const Match *match = dialogue->history.match;
  Report report = report_into(dialogue, document);
  bool was_random = match->random.state != match->seed;
  if (!show_review(&report, &dialogue->history, dialogue->settings.patience)) return false;
  note_help_taken(dialogue, &report);
  const char *steps = machine_word(match->machine, ORMSC_WORD_STEPS);
  if (!dialogue->history.now.ending && !history_human_count(&dialogue->history))
    document_note(document, "%s allows more moves.", steps);
  else if (keeps_human_waiting(dialogue))
    document_note(document, "Play was stopped because your opponent keeps the turn. %s allows more moves.",
                  steps);
  if (was_random)
    document_note(document, "%s %" PRIu64 " gives the same luck again.",
                  machine_word(match->machine, ORMSC_WORD_SEED), match->seed);
  return !report.machine->error;
}

/* ---- Commands ---- */

static bool on_moves(Dialogue *dialogue, Report *report) {
  return show_choices(dialogue, report, true);
}

static bool on_undo(Dialogue *dialogue, Report *report) {
  MatchHistory *history = &dialogue->history;
  size_t last = history_last_human_move(history);
  if (last == NOT_FOUND) {
    document_paragraph(report->document, "There is no move of yours to take back.");
    return true;
  }
  const HistoryEntry *entry = &history->entries.items[last];
  document_paragraph(report->document, "You take back %s.",
                     move_name(report, history->match, &entry->before, entry->transition.decision));
  /* Once a row has been seen, the whole round must be played again. */
  history_rewind(history, history->match->rules.kind == PLAY_MATRIX ? last - last % 2 : last);
  dialogue->undos++;
  return show_change(dialogue, report);
}

static bool on_restart(Dialogue *dialogue, Report *report) {
  history_rewind(&dialogue->history, 0);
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

typedef struct DialogueCommand {
  const char *name, *letter;
  bool (*run)(Dialogue *dialogue, Report *report);
  const char *help;
  bool (*advise)(Report *report, const MatchHistory *history, double patience); /* in place of `run` */
} DialogueCommand;

static const DialogueCommand COMMANDS[] = {
    {"hint", "h", .help = "an optimal move", .advise = show_hint},
    {"values", "v", .help = "what every move is worth, with a * on the best", .advise = show_move_values},
    {"moves", "m", on_moves, .help = "the position and all its moves again"},
    {"undo", "u", on_undo, .help = "take back your last move"},
    {"restart", "r", on_restart, .help = "start again"},
    {"help", "?", on_help, .help = "this list"},
    {"quit", "q", on_quit, .help = "stop, and see how well you played"},
    {"exit", "q", on_quit, .help = NULL},
    {0},
};

static bool on_help(Dialogue *dialogue, Report *report) {
  (void)dialogue;
  document_paragraph(
      report->document,
      "Type a move's number, or the move itself: `pour 1 2` will do for `pour(from = 1, to = 2)`. Or type:");
  Table *table = document_table(report->document);
  for (size_t i = 0; i < 3; i++) table_column(table, ALIGN_LEFT, "");
  for (const DialogueCommand *command = COMMANDS; command->help; command++)
    table_text_row(table, command->name, command->letter, command->help, NULL);
  document_note(report->document,
                "If a move has the same name, put a colon before the command, as in `:quit`.");
  return true;
}

static const DialogueCommand *command_named(const char *line) {
  line += *line == ':';
  for (const DialogueCommand *command = COMMANDS; command->name; command++)
    if (strcasecmp(line, command->name) == 0 || strcasecmp(line, command->letter) == 0) return command;
  return NULL;
}

/* ---- Lines ---- */

typedef ARRAY(MoveName) MoveNames;

static void explain_refusal(Report *report, const char *line, TypedMove typed, const MoveNames *names) {
  Document *document = report->document;
  Spelling spelling = {.word = line};
  for (const DialogueCommand *command = COMMANDS; command->name; command++)
    spelling_offer(&spelling, command->name);
  ARRAY_EACH (name, names) spelling_offer(&spelling, name->shown);
  bool may_be_slip = spelling.best && !strpbrk(line, "0123456789");
  if (!names->count)
    document_paragraph(document, "There is no move here. You can `undo`, `restart` or `quit`.");
  else if (typed.is_number)
    document_paragraph(document, "The moves are numbered from 1 to %zu.", names->count);
  else if (typed.fitting)
    document_paragraph(document, "That fits %zu moves. Type all of one, such as `%s`, or its number.",
                       typed.fitting,
                       typed.is_whole ? names->items[typed.move].notation : names->items[typed.move].shown);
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

static bool answer(Dialogue *dialogue, Report *report, const char *line) {
  Match *match = &dialogue->match;
  if (!*line || *line == '#') return true;
  const LegalMoves *legal =
      dialogue->history.now.ending ? &(LegalMoves){0} : match_state_moves(&dialogue->history.now, match);
  if (!legal) return false;
  MoveNames names = {0};
  for (size_t move = 0; move < legal->count; move++)
    ARRAY_PUSH(&names, {legal_move_name(report, &dialogue->history, legal, move),
                        legal_move_notation(report, legal, move)});
  TypedMove typed = typed_move(line, names.items, names.count);
  const DialogueCommand *command = typed.is_whole ? NULL : command_named(line);
  if (!command && typed.fitting != 1) explain_refusal(report, line, typed, &names);
  ARRAY_FREE(&names);
  if (!command) return typed.fitting != 1 || make_move(dialogue, report, typed.move);
  if (command->run) return command->run(dialogue, report);
  if (dialogue->history.now.ending) return show_choices(dialogue, report, false);
  dialogue->hints++;
  return command->advise(report, &dialogue->history, dialogue->settings.patience);
}

bool play_step(Dialogue *dialogue, const char *line, Document *document) {
  Report report = report_into(dialogue, document);
  size_t move;
  bool ok = play_prompt(dialogue) ? answer(dialogue, &report, trimmed(document, line))
                                  : agents_move(&dialogue->match, &dialogue->history.now, &move) &&
                                        make_move(dialogue, &report, move);
  return ok && !report.machine->error;
}
