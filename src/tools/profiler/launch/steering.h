/* SPDX-License-Identifier: MIT */

/* Turns the capture on and off while the program runs, by the clock or at the
 * user's word, and shows in a terminal how far it is.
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

   /* On g_get_monotonic_time(); 0 until it is known. */
   gint64 starts_at_us;
   gint64 ends_at_us;
   gint64 ended_at_us;
   bool has_told_of_end;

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

/* Just before the program starts. */
void steering_init(struct steering *steering,
                   const struct steering_options *options,
                   struct spool_session *session, bool shows_status);
void steering_clear(struct steering *steering);

/* Call it many times a second. Returns whether the program is to be stopped. */
bool steering_tick(struct steering *steering);

/* The user's word, with --wait: starts the capture, or ends it. */
void steering_toggle(struct steering *steering);
