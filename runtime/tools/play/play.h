/* `play`, without its input and output: lines go in, and documents come out.

     Dialogue *dialogue = play_open(session, span, start, settings, document);
     while (!play_is_over(dialogue))
       play_step(dialogue, play_prompt(dialogue) ? read_a_line() : NULL, document);
     play_conclude(dialogue, document);
     play_close(dialogue);

   Each adds to the document. On an error, which is left in the machine, it gives NULL or false. */
#ifndef ORMSC_RUNTIME_TOOLS_PLAY_PLAY_H
#define ORMSC_RUNTIME_TOOLS_PLAY_PLAY_H

#include "runtime/report/document.h"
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

#endif
