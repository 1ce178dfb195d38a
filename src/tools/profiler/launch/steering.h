/* SPDX-License-Identifier: MIT */

/*
 * Turns the capture on and off while the program runs, for --delay, --duration
 * and --wait, and shows the progress in a terminal.
 */

#pragma once

#include <glib.h>

#include "capture/spool.h"

struct steering_options {
   uint64_t delay_ns;
   uint64_t duration_ns; /* 0: until the program ends */
   bool waits;           /* for Enter or SIGUSR1 */
};

struct steering {
   struct steering_options options;
   struct spool_session *session;
   int keyboard; /* -1 without a terminal */

   /* Times from g_get_monotonic_time(), or 0 while they are not yet known. */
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

/* Call it many times a second. Returns whether the program is to be stopped. */
bool steering_tick(struct steering *steering);

/* Starts or ends the capture, when the user presses Enter or sends SIGUSR1
 * under --wait.
 */
void steering_toggle(struct steering *steering);
