/* `page`: one HTML file that needs no network. Its frame, style and scripts are the files in web/, and all
   that it knows of the subject is one JSON object, whose form web/types.js describes. The browser solves
   nothing: it looks positions up in the solved graph, or on a live page asks for them. */
#ifndef ORMSC_RUNTIME_TOOLS_PAGE_PAGE_H
#define ORMSC_RUNTIME_TOOLS_PAGE_PAGE_H

#include "runtime/render/render.h"
#include "runtime/tools/solved_graph.h"

typedef struct PageSettings {
  const char *file_name; /* without its folder */
  bool has_source;       /* false if the program was not written by the user */
  size_t positions;      /* the most to embed */
  SolvedGraph **live;    /* for a live page, where to leave its graph if it has one; else NULL */
  OrmscTexts defines;    /* which the command line gives, as in "n=10" */
  bool by_expression;    /* the command line names the subject too */
} PageSettings;

/* `span` is where `subject` is written. False on an error. That is left in the machine, as are warnings of
   what the page leaves out. */
bool page_write(Session *session, Span span, Value subject, PageSettings settings, Buffer *out);

/* A live page's request is the number of a position, and the reply is a `Play` with it and where its moves
   lead. False on an error, after which the graph can still be used. */
bool page_answer(SolvedGraph *live, const char *request, Buffer *out);
/* It takes NULL. */
void page_close(SolvedGraph *live);

/* ---- The parts of a page's JSON object, which are the types of web/types.js. A function that gives false
   has left an error in the machine ---- */

/* The `title`, `comment`, `goal` and `file`. */
bool heading_add(Json *data, Report *report, Value subject, PageSettings settings);
/* False if the command line names a subject that the file is not about. */
bool heading_is_of_file(const IrProgram *program, Value subject, PageSettings settings);
/* Takes out of a report's notes what only a command line could act on. */
void heading_drop_advice(Document *document);

/* `Play`. Each expanded position is a record of phrases, whose text is a JSON object and whose numbers say
   where its moves lead. The graph's `count` is cut down to what fits in `most_bytes`. */
bool positions_add(Json *play, SolvedGraph *solved, size_t most_bytes);
/* `Play` for a live page, in which positions keep the graph's numbers. The first `whole` of them are
   expanded, and the others, which must be evaluated, are given without their moves. */
bool positions_add_live(Json *play, const SolvedGraph *solved, const PositionId *ids, size_t count,
                        size_t whole);

/* A `Move`'s member `remains` and a comma, or nothing if the move leaves no part that the graph drops. */
bool remains_write(Buffer *out, const PositionGraph *graph, Value position, const PositionMove *move,
                   BoardSize board);

/* The `decisions`; and for a live page, the `parameters` and the `start`. */
void parameters_add_decisions(Json *data, const IrProgram *program);
void parameters_add(Json *data, Report *report, Value subject);

enum { MOST_VIEW_ELEMENTS = 5000 }; /* a larger view is given as text */

/* `Part`, as JSON text in which line breaks mark where phrases end. */
bool views_write_part(Buffer *out, const PositionGraph *graph, Value part, BoardSize board);
/* `View`, likewise. */
void views_write_view(Buffer *out, Value view);
/* A JSON string with what `print` writes, shortened if it is very long. */
void views_write_text(Buffer *out, Value value);

/* A zeroed one is ready. */
typedef struct PickCheck {
  BoardSize board;
  Value position; /* the latest */
  Pool keys;      /* of its picture */
  size_t checked;
  ARRAY(const IrDecision *) warned;
} PickCheck;

/* Warns, once for each decision, of a move whose picks are not all in the picture of its part. It looks only
   at the first few hundred positions. */
bool picks_check(PickCheck *check, Machine *machine, Value part, Value move, const Values *picks);
void picks_free(PickCheck *check);

/* `HiddenTree`. It fails if the tree has more nodes than so many. */
bool secrets_add(Json *data, Report *report, Value start, size_t most_nodes);

/* `Matrix` or `Bimatrix`, and the `Thermograph` of the evaluated start. Each adds nothing where there is no
   figure to draw. */
bool figures_add_matrix(Json *data, Report *report, Value game);
bool figures_add_thermograph(Json *data, const SolvedGraph *solved);

#endif
