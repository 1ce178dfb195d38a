/* SPDX-License-Identifier: MIT */

/* A comparison as one HTML file. It has no script, because the servers that
 * show a CI job's files often forbid scripts. Its graphs are inline SVG.
 */

#include "common/format.h"
#include "document.h"

#define GRAPH_WIDTH  900
#define GRAPH_HEIGHT 220
#define GRAPH_MARGIN 70 /* the width left for the time axis's labels */
#define BAR_WIDTH    160

static const char page_start[] =
   "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
   "style-src 'unsafe-inline'; img-src data:\">\n"
   "<link rel=\"icon\" href=\"data:,\">\n<style>\n"
   ":root { color-scheme: light dark; --line: #8885; --quiet: #5f5f70;\n"
   "  --pass: #17753b; --fail: #b3261e; --open: #8a5a00;\n"
   "  --before: #0072b2; --after: #d55e00; }\n"
   "@media (prefers-color-scheme: dark) { :root { --quiet: #a3a3b5;\n"
   "  --pass: #6fd08c; --fail: #ff8a80; --open: #f3cd7a;\n"
   "  --before: #56b4e9; --after: #ee7a22; } }\n"
   "body { font: 15px/1.45 system-ui, sans-serif; max-width: 1150px;\n"
   "  margin: 0 auto; padding: 8px 16px 32px; overflow-wrap: anywhere; }\n"
   "h1 { font-size: 22px; } h2 { font-size: 19px; margin-top: 36px; }\n"
   "h3 { font-size: 15px; margin: 24px 0 6px; }\n"
   ".wide { overflow-x: auto; }\n"
   "table { border-collapse: collapse; font-variant-numeric: tabular-nums; }\n"
   "th, td { padding: 3px 10px; border-bottom: 1px solid var(--line);\n"
   "  text-align: left; white-space: nowrap; }\n"
   "td:first-child { white-space: normal; min-width: 9em; }\n"
   "tr > :nth-child(n+2):nth-child(-n+4) { text-align: right; }\n"
   "pre { border: 1px solid var(--line); padding: 8px; white-space: pre-wrap; "
   "}\n"
   ".pass, .added { color: var(--pass); }\n"
   ".fail, .removed { color: var(--fail); } td.fail { font-weight: bold; }\n"
   ".open { color: var(--open); } .quiet { color: var(--quiet); }\n"
   ".before { color: var(--before); } .after { color: var(--after); }\n"
   "svg { vertical-align: middle; } svg.graph { width: 100%; }\n"
   "svg text { fill: var(--quiet); font-size: 12px; }\n"
   "svg line, polyline { stroke: currentColor; fill: none; }\n"
   "polyline { stroke-width: 1.5; } line.grid { stroke: var(--line); }\n"
   "</style>\n";

static const char *
class_of(int answer)
{
   static const char *const classes[] = {"pass", "fail", "open"};
   return answer == NONE ? "quiet" : classes[answer];
}

static void
put_element(FILE *file, const char *tag, const char *class, const char *text)
{
   g_autofree char *escaped = g_markup_escape_text(text, -1);
   fprintf(file, "<%s", tag);
   if (class)
      fprintf(file, " class=\"%s\"", class);
   fprintf(file, ">%s</%s>\n", escaped, tag);
}

static void
put_list(FILE *file, const GPtrArray *sentences, const char *class)
{
   if (!sentences->len)
      return;
   fputs("<ul>\n", file);
   FOR_EACH(const char, sentence, sentences)
      put_element(file, "li", class, sentence);
   fputs("</ul>\n", file);
}

/* Writes a table cell that shows the change's confidence interval as a bar,
 * with a grey mark at no change and a dashed one at the limit. Each bar is
 * scaled to its own limit, so that the two marks line up in all lines of the
 * table. */
static void
put_interval_bar(FILE *file, const struct table_line *line)
{
   const struct outcome *outcome = line->outcome;
   const double limit = outcome->criterion.higher_is_better
                           ? -outcome->change.allowed
                           : outcome->change.allowed;
   fputs("<td>", file);
   if (line->interval[0] && line->answer != NONE && limit != 0) {
      const double zero = BAR_WIDTH * 0.4, step = BAR_WIDTH * 0.2;
      const double from = zero + step * outcome->change.low / limit;
      const double to = zero + step * outcome->change.high / limit;
      fprintf(file,
              "<svg width=\"%d\" height=\"16\" aria-hidden=\"true\">"
              "<line class=\"grid\" x1=\"%.0f\" x2=\"%.0f\" y2=\"16\"/>"
              "<line stroke-dasharray=\"2\" x1=\"%.0f\" x2=\"%.0f\" y2=\"16\"/>"
              "<line class=\"%s\" stroke-width=\"6\" stroke-linecap=\"round\" "
              "x1=\"%.0f\" x2=\"%.0f\" y1=\"8\" y2=\"8\"/></svg>",
              BAR_WIDTH, zero, zero, zero + step, zero + step,
              class_of(line->answer), CLAMP(from, 3, BAR_WIDTH - 3),
              CLAMP(to, 3, BAR_WIDTH - 3));
   }
   fputs("</td>\n", file);
}

static void
put_table(FILE *file, const struct table *table)
{
   const struct table_columns columns = table_columns_of(table);
   const bool has_bars = columns.has_intervals && columns.has_answers;
   if (!table->has_metrics)
      put_element(file, "h3", NULL, table->title);
   fprintf(file,
           "<div class=\"wide\"><table>\n<tr><th>%s</th><th>Before</th>"
           "<th>After</th><th>Change</th>%s%s%s%s</tr>\n",
           table->has_metrics ? "Metric" : "Name",
           columns.has_intervals ? "<th>95% interval</th>" : "",
           has_bars ? "<th>Interval and limit (dashed)</th>" : "",
           columns.has_answers ? "<th>Answer</th>" : "",
           columns.has_notes ? "<th>Note</th>" : "");

   FOR_EACH(const struct table_line, line, table->lines) {
      fputs("<tr>", file);
      put_element(file, "td", NULL, line->name);
      put_element(file, "td", NULL, line->before);
      put_element(file, "td", NULL, line->after);
      put_element(file, "td", NULL, line->change);
      if (columns.has_intervals)
         put_element(file, "td", NULL, line->interval);
      if (has_bars)
         put_interval_bar(file, line);
      if (columns.has_answers)
         put_element(file, "td", class_of(line->answer),
                     line_answer_text(line));
      if (columns.has_notes)
         put_element(file, "td", "quiet", line->note);
      fputs("</tr>\n", file);
   }
   fputs("</table></div>\n", file);
}

/* Returns each frame's median time over all runs before a change, or all runs
 * after it, whichever `side` holds. The median hides a delay that another
 * process caused in just one run, but keeps the frames that the program makes
 * slow in every run.
 */
static GArray *
median_frame_times(const struct side *side)
{
   GArray *medians = g_array_new(false, false, sizeof(double));
   double *times_ns = g_new(double, side->runs->len);
   for (unsigned frame = 0;; frame++) {
      unsigned count = 0;
      FOR_EACH(const struct run, run, side->runs) {
         if (frame < run->frame_times_ns->len)
            times_ns[count++] =
               g_array_index(run->frame_times_ns, double, frame);
      }
      if (!count)
         break;
      const double median_ns = median_of(times_ns, count);
      g_array_append_val(medians, median_ns);
   }
   g_free(times_ns);
   return medians;
}

/* Draws the frame times as an SVG line, in a graph that is `frame_count` frames
 * wide and `top_ns` high. Where several frames share a pixel, the slowest is
 * drawn. */
static void
put_curve(FILE *file, const GArray *times_ns, unsigned frame_count,
          double top_ns, const char *class)
{
   const double width = GRAPH_WIDTH - GRAPH_MARGIN;
   const unsigned step = frame_count / GRAPH_WIDTH + 1;
   fprintf(file, "<polyline class=\"%s\" points=\"", class);
   for (unsigned first = 0; first < times_ns->len; first += step) {
      double slowest_ns = 0;
      for (unsigned i = first; i < MIN(first + step, times_ns->len); i++)
         slowest_ns = fmax(slowest_ns, g_array_index(times_ns, double, i));
      fprintf(file, "%.1f,%.1f ",
              GRAPH_MARGIN + width * first / (frame_count - 1),
              GRAPH_HEIGHT * (1 - slowest_ns / top_ns));
   }
   fputs("\"/>\n", file);
}

/* Rounds up to 1, 2, 4 or 8 times a power of ten. */
static double
round_up(double value)
{
   double top = pow(10, floor(log10(value)));
   for (unsigned i = 0; top < value; i++)
      top *= i < 3 ? 2 : 1.25;
   return top;
}

static void
put_frame_times(FILE *file, const struct scene *scene)
{
   g_autoptr(GArray) before = median_frame_times(&scene->sides[BEFORE]);
   g_autoptr(GArray) after = median_frame_times(&scene->sides[AFTER]);
   const unsigned count = MAX(before->len, after->len);
   if (count < 2)
      return;

   double top_ns = 1;
   for (unsigned i = 0; i < before->len; i++)
      top_ns = fmax(top_ns, g_array_index(before, double, i));
   for (unsigned i = 0; i < after->len; i++)
      top_ns = fmax(top_ns, g_array_index(after, double, i));
   top_ns = round_up(top_ns);

   fprintf(file,
           "<h3>Frame times <span class=\"before\">before</span> and "
           "<span class=\"after\">after</span></h3>\n"
           "<svg class=\"graph\" viewBox=\"0 -10 %d %d\" role=\"img\" "
           "aria-label=\"The time of each frame, before and after\">\n",
           GRAPH_WIDTH, GRAPH_HEIGHT + 32);
   for (int i = 0, y = GRAPH_HEIGHT; i <= 4; i++, y -= GRAPH_HEIGHT / 4)
      fprintf(file,
              "<line class=\"grid\" x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>"
              "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n",
              GRAPH_MARGIN, GRAPH_WIDTH, y, y, GRAPH_MARGIN - 6, y + 4,
              format_value(top_ns * i / 4, "ns").text);
   fprintf(file,
           "<text x=\"%d\" y=\"%d\">%u frames in their order, without the "
           "start-up. Each has its median time over the runs.</text>\n",
           GRAPH_MARGIN, GRAPH_HEIGHT + 18, count);
   put_curve(file, before, count, top_ns, "before");
   put_curve(file, after, count, top_ns, "after");
   fputs("</svg>\n", file);
}

static void
put_source_change(FILE *file, const struct source_change *change)
{
   put_element(file, "h3", NULL,
               text_printf("Changed lines of %s", change->title));
   fputs("<pre>", file);
   FOR_EACH(const char, line, change->lines)
      put_element(file, "span",
                  line[0] == '+'   ? "added"
                  : line[0] == '-' ? "removed"
                                   : "quiet",
                  line);
   fputs("</pre>\n", file);
}

static void
put_chapter(FILE *file, const struct chapter *chapter)
{
   if (chapter->title[0])
      put_element(file, "h2", NULL, text_printf("Scene: %s", chapter->title));
   FOR_EACH(const struct table, table, chapter->tables) {
      put_table(file, table);
      if (table->has_metrics)
         put_frame_times(file, chapter->scene);
   }
   FOR_EACH(const struct source_change, change, chapter->source_changes)
      put_source_change(file, change);
   put_element(file, "p", "before",
               text_printf("Before: %s", chapter->sides[BEFORE]));
   put_element(file, "p", "after",
               text_printf("After: %s", chapter->sides[AFTER]));
}

void
document_to_html(FILE *file, const void *data)
{
   const struct document *document = data;
   const struct gate *gate = document->gate;
   fputs(page_start, file);
   put_element(file, "title", NULL, document->headline);
   fputs("</head>\n<body>\n", file);
   put_element(file, "h1",
               gate_options_has_limit(gate->options)
                  ? class_of((int)gate->answer)
                  : NULL,
               document->headline);
   put_list(file, document->reasons, NULL);
   FOR_EACH(const struct chapter, chapter, document->chapters)
      put_chapter(file, chapter);
   put_list(file, gate->remarks, "open");
   if (document->chapters->len)
      put_element(file, "p", "quiet", document->legend);
   fputs("</body>\n</html>\n", file);
}
