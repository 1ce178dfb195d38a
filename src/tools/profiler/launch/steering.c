/* SPDX-License-Identifier: MIT */

#include "steering.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/cli.h"

#define STATUS_PERIOD_US (G_USEC_PER_SEC / 2)

/* With --stop, crocus-perf ends the program after measuring. It first waits for
 * our library in the program to report that it has written all measurements,
 * which that library does at a buffer swap. If no report comes within this time
 * after measuring has ended, the program is ended anyway.
 */
#define LAST_ROWS_US (2 * G_USEC_PER_SEC)

/* Returns whether we may use the terminal. The kernel stops a background job
 * that reads its terminal.
 */
static bool
is_in_foreground(int terminal)
{
   const pid_t group = tcgetpgrp(terminal);
   return group <= 0 || group == getpgrp();
}

static void
hide_status(struct steering *steering)
{
   if (steering->status_is_shown)
      fputs("\033[K", stderr);
   steering->status_is_shown = false;
}

static void
schedule_start(struct steering *steering)
{
   steering->starts_at_us =
      g_get_monotonic_time() + (gint64)(steering->options.delay_ns / 1000);
   steering->ends_at_us = steering->ended_at_us = 0;
}

void
steering_init(struct steering *steering, const struct steering_options *options,
              struct spool_session *session, bool shows_status)
{
   *steering = (struct steering){
      .options = *options,
      .session = session,
      .keyboard = -1,
      .shows_status = shows_status && isatty(STDERR_FILENO),
      .shown_at_us = g_get_monotonic_time(),
   };
   if (options->waits || options->delay_ns)
      session->capture = SPOOL_CAPTURE_NOT_YET;
   if (!options->waits) {
      schedule_start(steering);
      return;
   }

   steering->keyboard = isatty(STDIN_FILENO)
                           ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                           : open("/dev/tty", O_RDONLY | O_CLOEXEC);
   cli_note("waiting: %s'kill -USR1 %d' starts the capture, and doing that "
            "again ends it",
            steering->keyboard >= 0 ? "Enter or " : "", getpid());
}

void
steering_clear(struct steering *steering)
{
   hide_status(steering);
   if (steering->keyboard >= 0)
      close(steering->keyboard);
}

static void
start_capture(struct steering *steering)
{
   steering->session->capture = SPOOL_CAPTURE_ON;
   steering->has_announced_end = false;
   hide_status(steering);
   cli_note("the capture starts, at frame %" PRIu64,
            steering->session->frames_ended);
}

static void
end_capture(struct steering *steering)
{
   steering->session->capture = SPOOL_CAPTURE_OVER;
   steering->starts_at_us = steering->ends_at_us = 0;
   steering->ended_at_us = g_get_monotonic_time();
}

void
steering_toggle(struct steering *steering)
{
   if (steering->starts_at_us)
      end_capture(steering);
   else if (!steering->ended_at_us ||
            !steering->session->options.stop_after_last_frame)
      schedule_start(steering);
}

static void
read_keyboard(struct steering *steering)
{
   struct pollfd input = {.fd = steering->keyboard, .events = POLLIN};
   if (input.fd < 0 || !is_in_foreground(input.fd) || poll(&input, 1, 0) <= 0)
      return;

   char line[256];
   const ssize_t size_B = read(input.fd, line, sizeof(line));
   if (size_B <= 0) {
      close(steering->keyboard);
      steering->keyboard = -1;
   } else if (memchr(line, '\n', size_B) || memchr(line, '\r', size_B)) {
      steering_toggle(steering);
   }
}

static void
follow_clock(struct steering *steering, gint64 now_us)
{
   const struct spool_session *session = steering->session;
   if (steering->starts_at_us && now_us >= steering->starts_at_us &&
       session->capture != SPOOL_CAPTURE_ON)
      start_capture(steering);

   /* --duration counts from the program's first GPU work, so that loading does
    * not use it up.
    */
   const bool is_at_work =
      session->frames_ended || session->open_frames || session->stream_count;
   if (session->capture == SPOOL_CAPTURE_ON && steering->options.duration_ns &&
       !steering->ends_at_us && is_at_work)
      steering->ends_at_us =
         now_us + (gint64)(steering->options.duration_ns / 1000);
   if (steering->ends_at_us && now_us >= steering->ends_at_us)
      end_capture(steering);
}

static void
announce_end(struct steering *steering)
{
   const struct spool_session *session = steering->session;
   const bool is_past_frames =
      session->frames_ended > session->options.last_frame;
   if (steering->has_announced_end || session->options.stop_after_last_frame ||
       !(is_past_frames || steering->ended_at_us))
      return;

   g_autofree char *what =
      is_past_frames
         ? g_strdup_printf("frame %" PRIu64, session->options.last_frame)
         : g_strdup("the capture");
   hide_status(steering);
   cli_note("%s is over; results follow when the program ends (--stop would "
            "end it here)",
            what);
   steering->has_announced_end = true;
}

static const char *
describe_capture(const struct spool_session *session)
{
   if (session->capture == SPOOL_CAPTURE_OVER ||
       session->frames_ended > session->options.last_frame)
      return "captured";
   return session->capture == SPOOL_CAPTURE_ON &&
                session->frames_ended >= session->options.first_frame
             ? "capturing"
             : "waiting";
}

/* Shows the status line. The cursor is left at the start of the line, so that
 * the program's own output overwrites it.
 */
static void
show_status(struct steering *steering, gint64 now_us)
{
   const gint64 elapsed_us = now_us - steering->shown_at_us;
   const uint64_t frame = steering->session->frames_ended;
   if (!steering->shows_status || elapsed_us < STATUS_PERIOD_US)
      return;

   if (frame && is_in_foreground(STDERR_FILENO)) {
      fprintf(stderr,
              "crocus-perf: frame %" PRIu64 ", %.1f frames/s, %s\033[K\r",
              frame,
              (double)(frame - steering->shown_frame) * G_USEC_PER_SEC /
                 (double)elapsed_us,
              describe_capture(steering->session));
      steering->status_is_shown = true;
   }
   steering->shown_at_us = now_us;
   steering->shown_frame = frame;
}

bool
steering_tick(struct steering *steering)
{
   read_keyboard(steering);
   const gint64 now_us = g_get_monotonic_time();
   follow_clock(steering, now_us);
   announce_end(steering);
   show_status(steering, now_us);

   const struct spool_session *session = steering->session;
   return session->options.stop_after_last_frame &&
          (session->asks_to_stop ||
           (steering->ended_at_us &&
            now_us - steering->ended_at_us > LAST_ROWS_US));
}
