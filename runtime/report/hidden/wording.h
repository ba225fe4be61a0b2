/* Words for the situations of a game with secrets, which reports and tools share. None of them tells more
   than the mover at the node knows. The texts live as long as the report's document. */
#ifndef ORMSC_RUNTIME_REPORT_HIDDEN_WORDING_H
#define ORMSC_RUNTIME_REPORT_HIDDEN_WORDING_H

#include "runtime/engine/hidden/hidden.h"
#include "runtime/report/words.h"

/* What a player sees has named parts: the items of a tuple that is written in the `sees` line, or else its
   whole expression; and without such a line, the state variables. */
size_t sight_part_count(const IrModel *model, Player player);
const char *sight_part_name(Report *report, const IrModel *model, Player player, size_t part);
Value sight_part(const IrModel *model, Player player, Value seen, size_t part);
/* Text has its quotes, so that an empty one shows. */
const char *sight_part_text(Report *report, const IrModel *model, Player player, Value seen, size_t part);
/* `card = 2, bids = "pb"`, or "nothing" where the line gives a constant. */
const char *sight_in_words(Report *report, const IrModel *model, Player player, Value seen);

/* Where every decision is like `choose("bet")`, it is just `bet`. */
const char *decision_in_words(Report *report, const IrModel *model, Value decision);
/* The label and the picks of a move at the node, each only if it is the same at all nodes of the situation.
   They must be freed either way. */
bool situation_words(const HiddenGame *game, uint32_t node, size_t move, MoveWords *words);
/* That label, or else as report_move() or decision_in_words() has it. An error is left in the machine. */
const char *move_in_words(Report *report, const HiddenGame *game, uint32_t node, size_t move);
/* `saw 2, played bet`: the mover's earlier turns. It is empty if there were none. */
const char *memory_in_words(Report *report, const HiddenGame *game, uint32_t node);
/* "always bet", "check 5/6, bet 1/6": the optimal strategy at the node. */
const char *mix_in_words(Report *report, const HiddenGame *game, uint32_t node);

/* Sets `view` to the game's `view` if that is the same at all nodes of the situation, and so gives nothing
   away; else to VALUE_NONE. False if it fails. */
bool situation_view(const HiddenGame *game, uint32_t node, Value *view);

/* ---- What a player is told of the `say` lines (news.c) ---- */

/* Set the game, and leave the rest zero. */
typedef struct GameNews {
  const HiddenGame *game;
  Value *steps; /* by node, once it is needed: a list of what is said on the step to it */
} GameNews;

/* All that is said on the step to a node, as a borrowed list; VALUE_NONE on an error. It is for no player. */
Value news_of_step(GameNews *news, uint32_t node);
/* Keeps in `*told` only what was said on the way to this node too, from the player's previous turn on. It is
   a list of texts, or VALUE_NONE before the first node. */
bool news_narrow(GameNews *news, uint32_t node, Player player, Value *told);
/* That list for all the nodes of the situation; VALUE_NONE on an error. */
Value news_of_situation(GameNews *news, uint32_t node);
/* Joins the sentences of such a list. */
const char *news_in_words(Report *report, Value texts);
void news_free(GameNews *news);

/* ---- Endings ---- */

/* What a player is shown where play has ended: what their `sees` line gives there, and the `view` if that
   gives no more away. Either may be VALUE_NONE. */
typedef struct EndSight {
  Value seen, view;
  Value said; /* a list of texts */
} EndSight;

/* The ends that the player cannot tell apart, even by the payoff, share a sight. */
typedef struct EndSights {
  ARRAY(EndSight) sights;
  uint32_t *of_node;
} EndSights;

/* They must be freed either way. */
bool end_sights_find(const HiddenGame *game, Player player, EndSights *ends);
void end_sights_free(EndSights *ends);

#endif
