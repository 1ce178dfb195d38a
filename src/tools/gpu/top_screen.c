/* SPDX-License-Identifier: MIT */

#include "top_screen.h"

#include <curses.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "common/format.h"

#define HEAD_LINES  3
#define VALUE_WIDTH 14
#define LONGEST_BAR 50

/* One counter's line on the screen. It keeps a copy of the value from the last
 * sample, so that the screen can be redrawn after a key press or a resize.
 */
struct line {
   const struct crocus_perf_counter *counter;
   char value[VALUE_WIDTH + 32];

   /* The value as a fraction of the counter's maximum, which sets the length of
    * its bar on the screen. NaN if no bar is drawn.
    */
   double share;
};

struct top_screen {
   SCREEN *terminal;
   char *title;
   char *state;
   GArray *rows; /* The counters' lines, as struct line elements. */
   int first_row;
};

static void
draw_line(int y, int symbol_width, const struct line *line)
{
   g_autofree char *text =
      g_strdup_printf("%-*s %*s  ", symbol_width, line->counter->symbol,
                      VALUE_WIDTH, line->value);
   const int room = COLS - (int)strlen(text);
   const int bar = MIN(room - 3, LONGEST_BAR);

   mvaddnstr(y, 0, text, COLS);
   if (!isnan(line->share) && bar > 0) {
      addch('[');
      for (int i = 0; i < bar; i++)
         addch(i < lround(line->share * bar) ? '|' : ' ');
      addch(']');
   } else if (room > 1) {
      addnstr(line->counter->name, room - 1);
   }
}

static void
draw(struct top_screen *screen)
{
   const struct line *rows = (const void *)screen->rows->data;
   const int count = screen->rows->len, visible = MAX(LINES - HEAD_LINES, 1);
   int symbol_width = 0;

   for (int i = 0; i < count; i++)
      symbol_width = MAX(symbol_width, (int)strlen(rows[i].counter->symbol));
   screen->first_row = CLAMP(screen->first_row, 0, MAX(count - visible, 0));

   erase();
   attron(A_BOLD);
   mvaddnstr(0, 0, screen->title, COLS);
   attroff(A_BOLD);
   g_autofree char *state = g_strconcat(
      screen->state,
      count > visible ? "   arrows scroll, q quits" : "   q quits", NULL);
   mvaddnstr(1, 0, state, COLS);
   for (int i = 0; i < MIN(visible, count); i++)
      draw_line(HEAD_LINES + i, symbol_width, &rows[screen->first_row + i]);
   refresh();
}

struct top_screen *
top_screen_open(const struct crocus_perf_device *device,
                const struct crocus_perf_set *set)
{
   if (!isatty(STDOUT_FILENO) || g_strcmp0(getenv("TERM"), "dumb") == 0)
      return NULL;
   SCREEN *terminal = newterm(NULL, stdout, stdin);
   if (!terminal)
      return NULL;

   cbreak();
   noecho();
   nodelay(stdscr, true);
   keypad(stdscr, true);
   curs_set(0);

   g_autofree char *gpu = gpu_title(device);
   struct top_screen *screen = g_new0(struct top_screen, 1);
   screen->terminal = terminal;
   screen->title = g_strdup_printf("%s, set %s", gpu, set->symbol);
   screen->state = g_strdup("Waiting for the first sample.");
   screen->rows = g_array_new(false, true, sizeof(struct line));
   draw(screen);
   return screen;
}

void
top_screen_close(struct top_screen *screen)
{
   endwin();
   delscreen(screen->terminal);
   g_array_unref(screen->rows);
   g_free(screen->state);
   g_free(screen->title);
   g_free(screen);
}

static struct line
describe(const struct crocus_perf_sample *sample, size_t index)
{
   const struct crocus_perf_counter *counter = sample->counters[index];
   const double value = counter->additive
                           ? crocus_perf_sample_per_second(sample, index)
                           : crocus_perf_sample_total(sample, index);
   struct line line = {.counter = counter, .share = NAN};

   snprintf(line.value, sizeof(line.value), "%s%s",
            format_value(value, counter->unit).text,
            counter->additive && !isnan(value) ? "/s" : "");
   if (strcmp(counter->unit, "percent") == 0)
      line.share = value / 100;
   else if (counter->has_maximum && !counter->additive)
      line.share = value / (counter->type == CROCUS_PERF_DOUBLE
                               ? counter->maximum.f64
                               : (double)counter->maximum.u64);
   return line;
}

void
top_screen_show(struct top_screen *screen,
                const struct crocus_perf_sample *sample)
{
   g_array_set_size(screen->rows, sample->counter_count);
   for (size_t i = 0; i < sample->counter_count; i++)
      g_array_index(screen->rows, struct line, i) = describe(sample, i);

   g_free(screen->state);
   screen->state = g_strdup_printf(
      "Whole GPU at %.1f s: %s",
      (sample->start_ns + sample->duration_ns + sample->lost_ns) / 1e9,
      crocus_perf_status_name(sample->status));
   draw(screen);
}

bool
top_screen_read_keys(struct top_screen *screen)
{
   for (int key; isatty(STDIN_FILENO) && (key = getch()) != ERR;) {
      if (key == 'q' || key == 'Q')
         return false;
      screen->first_row +=
         (key == KEY_DOWN) - (key == KEY_UP) +
         (LINES - HEAD_LINES) * ((key == KEY_NPAGE) - (key == KEY_PPAGE));
      draw(screen);
   }
   return true;
}
