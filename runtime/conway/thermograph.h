/* Exact thermographs. When every move is taxed by t, a game's stops draw together; its two walls show them
   for each t from 0 up. They meet at the game's temperature, and go on as one mast at its mean. */
#ifndef ORMSC_RUNTIME_CONWAY_THERMOGRAPH_H
#define ORMSC_RUNTIME_CONWAY_THERMOGRAPH_H

#include "runtime/conway/game.h"

typedef struct Corner {
  Number tax, stop;
} Corner;

/* Straight lines from corner to corner, the first at tax 0; above the last, the wall is upright. */
typedef ARRAY(Corner) Wall;

typedef struct Thermograph {
  Wall walls[2]; /* by side; both end at the foot of the mast */
  Number mean;
  Number temperature; /* of a number with the denominator 2^k, it is -1/2^k */
} Thermograph;

/* It belongs to the store. NULL after a failure. */
const Thermograph *game_thermograph(GameStore *store, const Game *game);

void thermograph_free(Thermograph *thermograph);

#endif
