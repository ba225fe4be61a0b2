/* `play`, without its input and output: lines go in, and documents come out.

     Dialogue *dialogue = play_open(session, span, start, settings, document);
     while (!play_is_over(dialogue))
       play_step(dialogue, play_prompt(dialogue) ? read_a_line() : NULL, document);
     play_conclude(dialogue, document);
     play_close(dialogue);

   Each adds to the document. On an error, which is left in the machine, it gives NULL or false. */
#ifndef ORMSC_RUNTIME_TOOLS_PLAY_PLAY_H
#define ORMSC_RUNTIME_TOOLS_PLAY_PLAY_H

#include "runtime/tools/match.h"

typedef struct Dialogue Dialogue;

/* `span` is where `start` is written, which must live as long as the dialogue. */
Dialogue *play_open(Session *session, Span span, Value start, OrmscOptions settings, Document *document);
void play_close(Dialogue *dialogue);

bool play_is_over(const Dialogue *dialogue);
/* NULL unless it is a human's turn. */
const char *play_prompt(const Dialogue *dialogue);
/* Answers a human's line, which is a move or a command. On another player's turn it makes that player's move.
 */
bool play_step(Dialogue *dialogue, const char *line, Document *document);
/* The result and the review. It may come at any time. */
bool play_conclude(Dialogue *dialogue, Document *document);

/* The parts of `play`. A function that gives false has left an error in the machine, and `patience` is the
   seconds that the solver gets. */

/* ---- history.c: the match so far, which can be undone, and is reviewed at the end ---- */

typedef struct HistoryEntry {
  MatchState before;
  MatchTransition transition;
} HistoryEntry;

typedef struct MatchHistory {
  Match *match;
  MatchState now;
  ARRAY(HistoryEntry) entries;
} MatchHistory;

/* It must be closed either way. */
bool history_open(MatchHistory *history, Match *match);
void history_close(MatchHistory *history);

bool history_move(MatchHistory *history, size_t move);
/* Takes back all but the first `count` moves. */
void history_rewind(MatchHistory *history, size_t count);

static inline bool history_is_human(const MatchHistory *history, Player player) {
  return history->match->agents[player].kind == AGENT_HUMAN;
}

size_t history_human_count(const MatchHistory *history);
/* The index of the last move that a human made, or NOT_FOUND. */
size_t history_last_human_move(const MatchHistory *history);
/* In a matrix game, how often the player has chosen each of `count` strategies in the complete rounds. */
Number *history_mixture(const MatchHistory *history, Player player, size_t count);

typedef struct ReviewedMistake {
  const HistoryEntry *entry;
  MoveJudgement judgement;
  Value better; /* an optimal decision */
} ReviewedMistake;

/* The humans' moves, judged from the last one back, since the last are the easiest. */
typedef struct Review {
  size_t moves, judged;
  ARRAY(ReviewedMistake) mistakes; /* the latest first */
  Number loss;                     /* of them all, where totals are sums */
  Number optimum;                  /* at the start; NUMBER_NONE if it is not known */
  const char *reason;              /* why the solver did not get that far */
} Review;

/* It must be freed either way. */
bool history_review(const MatchHistory *history, double patience, Review *review);
void review_free(Review *review);

/* ---- display.c: what a player sees ---- */

/* What the mover is shown of a decision in that state: its label, "pour(from = 1, to = 2)", "to 1/2". An
   error in the model's words is left in the machine, here and below, for play_step() to find. */
const char *move_name(Report *report, const Match *match, const MatchState *state, Value decision);
/* The same for one of the legal moves now. */
const char *legal_move_name(Report *report, const MatchHistory *history, const LegalMoves *legal,
                            size_t move);
/* As the language writes it: "pour(1, 2)", "(2, take(1))". */
const char *legal_move_notation(Report *report, const LegalMoves *legal, size_t move);
/* "You" if that player is the only human; else "Left", "Right", or in a model the agent's name. */
const char *mover_name(const MatchHistory *history, Player player);
/* The total so far: "cost 11". It is a mean under `average`, and in a matrix game. */
const char *total_so_far(Report *report, const MatchHistory *history);

/* "cost 3; n = 4": a step's amount, and what it changes. */
const char *describe_step(Report *report, const Match *match, Value before, Value after, Number amount);

bool show_state(Report *report, const MatchHistory *history);
/* A long list is cut short, unless `all`. */
bool show_moves(Report *report, const MatchHistory *history, bool all);

/* ---- narration.c: what has just happened ---- */

/* The last move. In a matrix game, the last round, once it is complete. */
void show_last_move(Report *report, const MatchHistory *history);

/* ---- hints.c and review.c: what the solver tells the player ---- */

/* One optimal move. In a game that is too large to solve, a search's move. */
bool show_hint(Report *report, const MatchHistory *history, double patience);
/* What each move is worth. */
bool show_move_values(Report *report, const MatchHistory *history, double patience);
/* How play ended, and how far from optimal the humans' moves were. */
bool show_review(Report *report, const MatchHistory *history, double patience);

/* ---- secrets.c: a game with hidden information ---- */

/* Whether a human plays who does not see everything. */
bool history_keeps_secrets(const MatchHistory *history);
/* In place of the state. */
bool show_sight(Report *report, const MatchHistory *history);
/* The optimal mix. An error is left in the machine. */
void hint_at_situation(Report *report, const MatchHistory *history);

/* ---- pairs.c: a matrix game with two payoffs ---- */

/* "3 for Left and 5 for Right": the sums from that round on, counted from 0, over the divisor. */
const char *pairs_totals(Report *report, const MatchHistory *history, size_t first_round, size_t divisor);
/* In place of the hint, or of the values. */
void pairs_advise(Report *report, const MatchHistory *history, bool all_values);
void pairs_review(Report *report, const MatchHistory *history);

/* ---- typed_move.c: the move that a student has typed ----

   A move is typed as it is listed, or as the language writes it. Case, spaces and punctuation do not matter,
   so `pour(1, 2)` may be typed as `pour 1 2`. Less will do if it fits only one move: the arguments alone, the
   name alone, or in a sum the decision without its part. A whole number by itself is a move's number in the
   list. */

typedef struct TypedMove {
  size_t fitting; /* how many moves fit equally well */
  size_t move;    /* the first of them */
  bool is_whole, is_number;
} TypedMove;

typedef struct MoveName {
  const char *shown, *notation;
} MoveName;

/* The names are those of the list, in its order. */
TypedMove typed_move(const char *line, const MoveName *names, size_t count);

#endif
