/* The conversation of `play`, without its input and output: lines go in, and documents come out.

     dialogue_open(&dialogue, match, settings, document);
     while (!dialogue.is_over)
       if (dialogue_awaits_line(&dialogue)) dialogue_answer(&dialogue, read_a_line(), document);
       else dialogue_go_on(&dialogue, document);
     dialogue_conclude(&dialogue, document);
     dialogue_close(&dialogue);

   Each is false on an error, which is left in the machine. */
#ifndef ORMSC_RUNTIME_REPORT_PLAY_DIALOGUE_H
#define ORMSC_RUNTIME_REPORT_PLAY_DIALOGUE_H

#include "runtime/query/play/record.h"
#include "runtime/report/document.h"

typedef struct DialogueSettings {
  double patience;      /* the seconds that the solver gets for a hint or a review */
  uint64_t most_steps;  /* of a match without humans; 0 for the default */
  bool solver_is_named; /* if not, a search stands in for it in a game that is too large */
} DialogueSettings;

typedef struct Dialogue {
  Record record;
  DialogueSettings settings;
  size_t hints, undos;
  bool is_over;
} Dialogue;

/* It must be closed either way. */
bool dialogue_open(Dialogue *dialogue, Match *match, DialogueSettings settings, Document *document);
void dialogue_close(Dialogue *dialogue);

bool dialogue_awaits_line(const Dialogue *dialogue);
const char *dialogue_prompt(const Dialogue *dialogue);
/* To a move or a command. */
bool dialogue_answer(Dialogue *dialogue, const char *line, Document *document);
/* Makes a move for a player who is not human. */
bool dialogue_go_on(Dialogue *dialogue, Document *document);

/* The result and the review. It may come at any time. */
bool dialogue_conclude(Dialogue *dialogue, Document *document);

#endif
