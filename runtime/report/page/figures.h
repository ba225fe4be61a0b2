/* The exact data of a page's two figures: the `Matrix` and the `Thermograph` of web/types.js. Each function
   adds nothing where there is no figure to draw, and gives false on an error. */
#ifndef ORMSC_RUNTIME_REPORT_PAGE_FIGURES_H
#define ORMSC_RUNTIME_REPORT_PAGE_FIGURES_H

#include "runtime/query/playbook/playbook.h"
#include "runtime/report/report.h"

bool figures_add_matrix(Json *data, Report *report, Value game);
/* Of the start, which must have been judged. */
bool figures_add_thermograph(Json *data, const Playbook *playbook);

#endif
