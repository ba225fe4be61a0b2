/* The working of a temperature: the walls of the options, taxed, and the thermograph that they make. */
#include "runtime/report/game/games.h"

#include "runtime/conway/thermograph.h"

enum { MOST_OPTIONS = 8 };

/* ---- Walls in words ---- */

/* "3/2 - t": the line through the corner whose slope is -1, 0 or 1, as every wall's is. */
static void write_line(Report *report, Buffer *out, Corner corner, int slope) {
  Number at_zero = number_retain(corner.stop);
  number_add_product(&at_zero, corner.tax, number_of_small(-slope));
  if (!slope || number_sign(at_zero)) buffer_add(out, report_fraction(report, at_zero));
  if (slope && number_sign(at_zero))
    buffer_add(out, slope > 0 ? " + t" : " - t");
  else if (slope)
    buffer_add(out, slope > 0 ? "t" : "-t");
  number_release(at_zero);
}

/* "1 + t to t = 1/2, then 3/2", with `taxed` * t added. */
static const char *wall_text(Report *report, const Wall *wall, int taxed) {
  Buffer text = {0};
  ARRAY_EACH (corner, wall) {
    bool is_last = corner == &ARRAY_LAST(wall);
    int slope = is_last ? 0 : number_compare(corner[1].stop, corner->stop);
    slope = (slope > 0) - (slope < 0);
    if (!slope && corner + 1 == &ARRAY_LAST(wall)) continue; /* the mast goes straight on from here */
    Corner moved = {corner->tax, number_retain(corner->stop)};
    number_add_product(&moved.stop, corner->tax, number_of_small(taxed));
    write_line(report, &text, moved, slope + taxed);
    number_release(moved.stop);
    if (!is_last) buffer_format(&text, " until t = %s, then ", report_fraction(report, corner[1].tax));
  }
  return document_take(report->document, &text);
}

static void add_answer(Table *table, const char *text) {
  table_cell(table, "%s", text);
  table_answer(table);
}

static bool write_options(Report *report, Table *table, const Game *game, Side side) {
  GameStore *store = report->machine->games;
  size_t count = game_option_count(store, game, side);
  Excerpt excerpt = report_excerpt(report, count, MOST_OPTIONS);
  for (size_t i = 0; i < count; i++) {
    if (!excerpt_row(excerpt, table, i, "options")) continue;
    const Game *option = game_option(store, game, side, i);
    const Thermograph *graph = game_thermograph(store, option);
    if (!graph) break;
    const Wall *facing = &graph->walls[side_opposite(side)];
    table_text_row(table, i ? "" : player_name((Player)side), NULL);
    add_answer(table, report_game(report, option));
    add_answer(table, wall_text(report, facing, 0));
    add_answer(table, wall_text(report, facing, side == SIDE_LEFT ? -1 : 1));
  }
  return machine_check_games(report->machine, report->span);
}

/* ---- The picture ---- */

static Value point_at(Number stop, Number tax) {
  return pair_of(value_of_number(number_retain(stop)), value_of_number(number_retain(tax)));
}

static void draw(Report *report, const Thermograph *graph) {
  Values corners = {0}, lines = {0};
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    Values downwards = {0};
    for (size_t i = graph->walls[side].count; i--;) {
      ARRAY_PUSH(&downwards, point_at(graph->walls[side].items[i].stop, graph->walls[side].items[i].tax));
      ARRAY_PUSH(&corners, value_retain(ARRAY_LAST(&downwards)));
    }
    ARRAY_PUSH(&lines, list_take(&downwards));
  }
  Number ratio = number_of_ratio(3, 2), top = number_multiply(graph->temperature, ratio);
  ARRAY_PUSH(&lines,
             list_of((Value[]){point_at(graph->mean, graph->temperature), point_at(graph->mean, top)}, 2));
  Value points = list_take(&corners), curves = list_take(&lines);
  static const char *const NAMES[] = {"Left", "Right", "mast"};
  document_plot(report->document, points, curves, (PlotStyle){"value", "tax t", NAMES, .reversed = true},
                NULL);
  document_answer(report->document);
  value_release(points);
  value_release(curves);
  number_release(top);
  number_release(ratio);
}

/* ---- The whole ---- */

static void explain_mast(Report *report, const Game *game, const Thermograph *graph) {
  const char *mean = report_fraction(report, graph->mean);
  if (number_is_none(game_as_number(game)))
    document_paragraph(
        report->document,
        "Both stops are %s, so the thermograph is only a mast there. The game is not a number, but "
        "differs from one by an infinitesimal, so its temperature is 0.",
        mean);
  else
    document_paragraph(
        report->document,
        "The game is the number %s, so its thermograph is only a mast there. A number with the "
        "denominator 2^k has the temperature -1/2^k, here %s.",
        mean, report_fraction(report, graph->temperature));
  document_answer(report->document);
}

bool report_thermograph(Report *report, const char *title, const Game *game) {
  Document *document = report->document;
  const Thermograph *graph = game_thermograph(report->machine->games, game);
  if (!machine_check_games(report->machine, report->span)) return false;
  document_heading(document, "The thermograph of %s", title);
  if (number_sign(graph->temperature) <= 0) {
    explain_mast(report, game, graph);
    return true;
  }
  document_paragraph(document,
                     "Let each move cost a tax t. An option is worth the opponent's wall in its own "
                     "thermograph, less t for Left and plus t for Right.");
  Table *table = document_table(document);
  static const char *const HEADERS[] = {"player", "option", "the opponent's wall", "after the tax"};
  for (size_t i = 0; i < COUNT_OF(HEADERS); i++) table_column(table, ALIGN_LEFT, HEADERS[i]);
  if (!write_options(report, table, game, SIDE_LEFT) || !write_options(report, table, game, SIDE_RIGHT))
    return false;
  document_paragraph(
      document,
      "Left's wall is the greatest of Left's lines, and Right's wall the least of Right's. They meet "
      "at the temperature, %s, and go on as a mast at the mean, %s.",
      document_fill_in(document, report_fraction(report, graph->temperature)),
      document_fill_in(document, report_fraction(report, graph->mean)));
  table = document_table(document);
  table_column(table, ALIGN_LEFT, "");
  table_column(table, ALIGN_LEFT, "");
  for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
    table_text_row(table, document_format(document, "%s's wall", player_name((Player)side)), NULL);
    add_answer(table, wall_text(report, &graph->walls[side], 0));
  }
  draw(report, graph);
  return true;
}
