/* SPDX-License-Identifier: MIT */

/*
 * A "round" is one execution of the program or trace. Users know it as a replay
 * pass; here "pass" is kept for the work on one framebuffer.
 */

#pragma once

#include <glib.h>

#include "capture/spool.h"

struct round {
   GPtrArray *metrics; /* struct metric, owned by the profile */
   int vertices_slot;  /* by which rounds are compared, or NO_COLUMN */
   char *folder;
   struct spool_session *session; /* NULL until it starts */
   size_t session_B;
   bool is_kept;           /* its folder outlasts it */
   unsigned context_count; /* when it ended: a daemon may go on */
};

struct round *round_new(void);
void round_free(void *round);

/* Makes a fresh spool for the round. False after an error message. */
bool round_prepare(struct round *round, const struct spool_options *options);
void round_discard_spool(struct round *round);
