/* Draws the iteration space in SVG, in the order of the source and in that of the schedule.  */
#include "report/picture.h"

#include <math.h>
#include <stdlib.h>

#include "script/script.h"

enum { EXTENT = 8, TILED_EXTENT = 3 * PP_DRAWN_TILE, LEFT = 56, TOP = 42, MAX_WIDTH = 520 };

typedef struct {
  double x, y;
} dot;

/* The values that occur along an axis, in order.  They are drawn evenly spaced, so that neither a
   stride nor a distant counterexample leaves gaps.  */
typedef PP_LIST(long) scale;

typedef struct {
  pp_page page;
  const pp_summary *summary;
  const pp_sample *sample;
  pp_layout layout;
  scale columns, rows;
  double width, height; /* of a cell */
  double radius;
  dot *dots; /* by instance */
} canvas;

static int rank_in(scale values, long value)
{
  int rank = 0;
  while (rank < values.n && values.at[rank] < value)
    rank++;
  return rank;
}

static void add_value(pp_context *ctx, scale *values, long value)
{
  int rank = rank_in(*values, value);
  if (rank < values->n && values->at[rank] == value)
    return;
  PP_PUSH(ctx, *values, value);
  for (int i = values->n - 1; i > rank; i--)
    values->at[i] = values->at[i - 1];
  values->at[rank] = value;
}

static dot cell_centre(const canvas *c, int column, int row)
{
  return (dot){LEFT + (column + 0.5) * c->width, TOP + (row + 0.5) * c->height};
}

static void place_dots(canvas *c)
{
  pp_context *ctx = c->page.ctx;
  int n = c->sample->instances.n;
  for (int i = 0; i < n; i++) {
    add_value(ctx, &c->columns, c->layout.spots[i].x);
    add_value(ctx, &c->rows, c->layout.spots[i].y);
  }
  int sharing = c->layout.y_name ? c->sample->statements.n : 1; /* one cell */
  double cell = n > EXTENT * EXTENT * sharing ? 28 : 40;
  c->width = fmin(cell, (MAX_WIDTH - LEFT) / (double)c->columns.n);
  c->height = fmin(cell, (MAX_WIDTH - TOP) / (double)c->rows.n);
  double side = fmin(c->width, c->height);
  c->radius = fmax(2, side * (sharing > 1 ? 0.11 : 0.17));
  c->dots = PP_NEW_ARRAY(ctx, dot, n);
  PP_EACH (instance, c->sample->instances) {
    pp_spot spot = c->layout.spots[instance_index];
    dot at = cell_centre(c, rank_in(c->columns, spot.x), rank_in(c->rows, spot.y));
    int earlier = 0;
    PP_EACH (statement, c->sample->statements)
      earlier += statement->index < instance.statement->index;
    double offset = sharing > 1 ? 0.45 * (earlier / (sharing - 1.0) - 0.5) : 0;
    c->dots[instance_index] = (dot){at.x + offset * c->width / 2, at.y + offset * c->height};
  }
}

static void draw_text(const canvas *c, const char *style, dot at, const char *text)
{
  fprintf(c->page.file, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", style, at.x, at.y,
          pp_escape_html(c->page.ctx, text));
}

static const char *statement_name(const canvas *c, int index)
{
  const char *name = c->summary->statements.at[index]->name;
  return name ? name : "";
}

static void draw_axes(const canvas *c)
{
  pp_context *ctx = c->page.ctx;
  PP_EACH (x, c->columns)
    if (x != PP_MARGIN && (c->width >= 20 || x_index % 2 == 0))
      draw_text(c, "tick", (dot){cell_centre(c, x_index, 0).x, TOP - 10}, pp_format(ctx, "%ld", x));
  PP_EACH (y, c->rows)
    if (y != PP_MARGIN && (c->height >= 14 || y_index % 2 == 0))
      draw_text(c, "tick", (dot){LEFT - 14, cell_centre(c, 0, y_index).y},
                c->layout.y_name ? pp_format(ctx, "%ld", y) : statement_name(c, (int)y));
  draw_text(c, "axis", (dot){LEFT + c->columns.n * c->width / 2, 10}, c->layout.x_name);
  if (c->layout.y_name)
    draw_text(c, "axis", (dot){16, TOP + c->rows.n * c->height / 2}, c->layout.y_name);
}

/* Whether, seen from FROM, the hull that passes through BEST would leave OTHER outside.  */
static bool is_further_out(dot from, dot best, dot other)
{
  double turn = (best.x - from.x) * (other.y - from.y) - (best.y - from.y) * (other.x - from.x);
  if (fabs(turn) > 1e-6)
    return turn < 0;
  return hypot(other.x - from.x, other.y - from.y) > hypot(best.x - from.x, best.y - from.y);
}

/* Prints the corners of the convex hull of the N DOTS, by gift wrapping.  */
static void print_hull(FILE *file, const dot *dots, int n)
{
  int first = 0;
  for (int i = 1; i < n; i++)
    if (dots[i].x < dots[first].x || (dots[i].x == dots[first].x && dots[i].y < dots[first].y))
      first = i;
  for (int at = first, n_corners = 0; n_corners <= n; n_corners++) {
    fprintf(file, "%.1f,%.1f ", dots[at].x, dots[at].y);
    if (at == first && n_corners > 0)
      break;
    int next = at;
    for (int i = 0; i < n; i++)
      if (is_further_out(dots[at], dots[next], dots[i]))
        next = i;
    at = next;
  }
}

/* Groups of one wavefront share a hue.  Red is left to the violated dependence.  */
static void draw_group(const canvas *c, int group)
{
  static const int hues[] = {210, 45, 140, 280, 180, 80};
  pp_context *ctx = c->page.ctx;
  PP_LIST(dot) members = {0};
  dot centre = {0, 0};
  int front = -1;
  for (int i = 0; i < c->sample->instances.n; i++)
    if (c->layout.spots[i].group == group) {
      PP_PUSH(ctx, members, c->dots[i]);
      centre = (dot){centre.x + c->dots[i].x, centre.y + c->dots[i].y};
      front = c->layout.spots[i].front;
    }
  if (members.n == 0)
    return;
  const char *colour = pp_format(ctx, "hsl(%d 70%% 87%%)",
                                 hues[(front < 0 ? group : front) % (sizeof hues / sizeof *hues)]);
  double margin = c->sample->statements.n > 1 ? 3.2 * c->radius : 0.75 * fmin(c->width, c->height);
  fprintf(c->page.file,
          "<polygon class=\"group %s\" fill=\"%s\" stroke=\"%s\" stroke-width=\"%.1f\" points=\"",
          c->layout.has_tiles ? "tile" : "wavefront", colour, colour, margin);
  print_hull(c->page.file, members.at, members.n);
  fputs("\"/>\n", c->page.file);
  if (front >= 0 && c->layout.has_tiles)
    draw_text(c, "front", (dot){centre.x / members.n, centre.y / members.n},
              pp_format(ctx, "%d", front));
}

static dot towards(dot from, dot to, double distance)
{
  double length = fmax(hypot(to.x - from.x, to.y - from.y), 1e-6);
  return (dot){from.x + (to.x - from.x) * distance / length,
               from.y + (to.y - from.y) * distance / length};
}

/* A long arrow bends, so as not to run through the instances on its way.  */
static void draw_arrow(const canvas *c, pp_arrow arrow)
{
  dot from = c->dots[arrow.source], to = c->dots[arrow.sink];
  double length = hypot(to.x - from.x, to.y - from.y);
  double bend = length > 1.9 * fmax(c->width, c->height) ? fmin(0.15, 24 / length) : 0;
  dot middle = {(from.x + to.x) / 2 + (to.y - from.y) * bend,
                (from.y + to.y) / 2 - (to.x - from.x) * bend};
  dot tail = towards(from, middle, c->radius), tip = towards(to, middle, c->radius + 1);
  dot barb = towards(tip, middle, arrow.is_violated ? 8 : 4.5);
  dot side = {(tip.y - barb.y) / 2, (barb.x - tip.x) / 2};
  fprintf(
      c->page.file,
      "<path class=\"%s\" d=\"M%.1f %.1fQ%.1f %.1f %.1f %.1fM%.1f %.1fL%.1f %.1f %.1f %.1f\"/>\n",
      arrow.is_violated ? "violated"
                        : pp_format(c->page.ctx, "arrow %s", pp_dependence_kind_name(arrow.kind)),
      tail.x, tail.y, middle.x, middle.y, tip.x, tip.y, barb.x + side.x, barb.y + side.y, tip.x,
      tip.y, barb.x - side.x, barb.y - side.y);
}

/* Statements differ by their corners, from round to square.  */
static void draw_instance(const canvas *c, int index)
{
  pp_context *ctx = c->page.ctx;
  const pp_instance *instance = &c->sample->instances.at[index];
  const char *counters = "";
  for (int d = 0; d < instance->statement->depth; d++)
    counters = pp_append_counter(ctx, counters, instance->statement, d, instance->point);
  int time = c->layout.spots[index].time;
  double r = c->radius;
  fprintf(c->page.file,
          "<rect class=\"point\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%.1f\" "
          "fill=\"hsl(217 75%% %d%%)\"><title>%s %s; runs as number %d</title></rect>\n",
          c->dots[index].x - r, c->dots[index].y - r, 2 * r, 2 * r, instance->shape % 2 ? 0 : r,
          97 - 77 * time / c->sample->instances.n, statement_name(c, instance->statement->index),
          pp_escape_html(ctx, counters), time + 1);
}

static void draw(canvas c, const char *caption)
{
  place_dots(&c);
  int width = (int)(LEFT + c.columns.n * c.width) + 8,
      height = (int)(TOP + c.rows.n * c.height) + 8;
  fprintf(c.page.file,
          "<figure><h4>%s</h4>\n<svg role=\"img\" aria-label=\"%s\" width=\"%d\" height=\"%d\" "
          "viewBox=\"0 0 %d %d\">\n",
          caption, caption, width, height, width, height);
  for (int group = 0; group < c.layout.n_groups; group++)
    draw_group(&c, group);
  draw_axes(&c);
  for (int i = c.sample->arrows.n - 1; i >= 0; i--)
    draw_arrow(&c, c.sample->arrows.at[i]);
  for (int i = 0; i < c.sample->instances.n; i++)
    draw_instance(&c, i);
  fputs("</svg></figure>\n", c.page.file);
}

static void write_legend(pp_page page, const pp_sample *sample, const pp_layout *after)
{
  fputs("<p class=legend>Instances run from light to dark.", page.file);
  if (sample->arrows.n > 0)
    fprintf(page.file, " Arrows are dependences%s.",
            sample->arrows.at[0].is_violated ? "; the red one is violated" : "");
  if (after->has_tiles)
    fputs(" Patches are tiles", page.file);
  if (after->is_shrunk)
    fprintf(page.file, ", drawn %d iterations wide", PP_DRAWN_TILE);
  if (after->has_tiles)
    fputs(after->has_fronts ? "; those with one number are a wavefront, and run in parallel." : ".",
          page.file);
  else if (after->has_fronts)
    fputs(" Each stripe is a wavefront, and runs in parallel.", page.file);
  if (*sample->setting)
    fprintf(page.file, " Shown for %s.", pp_escape_html(page.ctx, sample->setting));
  fputs("</p>\n", page.file);
}

static bool has_tiles(const pp_schedule *schedule)
{
  PP_EACH (piece, schedule->pieces)
    for (int d = 0; d < piece.depth; d++)
      if (piece.levels[d].axis->is_tile)
        return true;
  return false;
}

void pp_write_pictures(pp_page page, const pp_summary *summary, const pp_outcome *outcome)
{
  pp_context *ctx = page.ctx;
  const pp_schedule *schedule = outcome->schedule;
  bool shrinks = schedule && !outcome->example && has_tiles(schedule);
  pp_renew_budget(ctx, outcome->options);
  pp_sample sample =
      pp_take_sample(ctx, outcome, &summary->direct, shrinks ? TILED_EXTENT : EXTENT);
  if (sample.instances.n == 0 || pp_failed(ctx))
    return;
  pp_layout before =
      pp_lay_out(ctx, &sample, pp_schedule_original(ctx, outcome->options, outcome->region), false);
  pp_layout after = schedule ? pp_lay_out(ctx, &sample, schedule, shrinks) : before;
  if (pp_failed(ctx))
    return;
  fputs("<div class=row>\n", page.file);
  draw((canvas){page, summary, &sample, before, .dots = NULL}, schedule ? "Before" : "As written");
  if (schedule)
    draw((canvas){page, summary, &sample, after, .dots = NULL},
         outcome->program ? "After" : "As requested");
  fputs("</div>\n", page.file);
  write_legend(page, &sample, &after);
}
