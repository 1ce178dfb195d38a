/* SPDX-License-Identifier: MIT */

/*
 * Turns measuring (the "capture") on and off while the program runs, for
 * --delay, --duration and --wait, and shows the progress in a terminal.
 */

#pragma once

#include <glib.h>

#include "capture/spool.h"

struct steering_options {
   uint64_t delay_ns;

   /* How long to measure, or 0 to measure until the program ends. */
   uint64_t duration_ns;

   /* Start measuring only when the user presses Enter or sends SIGUSR1. */
   bool waits;
};

struct steering {
   struct steering_options options;
   struct spool_session *session;

   /* The terminal from which Enter is read, or -1 if there is none. */
   int keyboard;

   /* When measuring is due to start, when it is due to end, and when it did
    * end. Each is a time from g_get_monotonic_time(), or 0 if it is not set.
    */
   gint64 starts_at_us;
   gint64 ends_at_us;
   gint64 ended_at_us;
   bool has_announced_end;

   bool shows_status;
   bool status_is_shown;
   gint64 shown_at_us;
   uint64_t shown_frame;
};

static inline bool
steering_is_used(const struct steering_options *options)
{
   return options->delay_ns || options->duration_ns || options->waits;
}

/* Call this just before starting the program. */
void steering_init(struct steering *steering,
                   const struct steering_options *options,
                   struct spool_session *session, bool shows_status);
void steering_clear(struct steering *steering);

/* Starts or ends measuring when that is due or the user has pressed Enter, and
 * updates the status line. Call it many times a second. Returns true if the
 * program should now be ended, because of --stop.
 */
bool steering_tick(struct steering *steering);

/* Starts or ends measuring, when the user presses Enter or sends SIGUSR1 under
 * --wait.
 */
void steering_toggle(struct steering *steering);
