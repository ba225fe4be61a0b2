/* Titles and notes above a table, and a caption beside it. */
#ifndef ORMSC_RUNTIME_DATA_TITLES_H
#define ORMSC_RUNTIME_DATA_TITLES_H

#include "runtime/data/cells.h"

void titles_remove(CellGrid *grid);

#endif
