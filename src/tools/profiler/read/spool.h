/* SPDX-License-Identifier: MIT */

/* This folder fills the model (model/profile.h) from one of two sources: the
 * spools that the layers wrote during a run (capture/spool.h), or a saved .json
 * file (saved.h). Both readers load the small tables at once, and set
 * profile::read to a function that streams the rows and frames from disk. So
 * memory does not grow with the length of a run, and the analysis and the
 * writers work the same on either source.
 *
 * This header is the reader for spools.
 */

#pragma once

#include "profiler/model/profile.h"

/* Reads everything but the rows. Call it after all rounds have ended. */
void spool_open(struct profile *profile);

/* Fills a newly initialised profile with only the queues' work of one round. */
void spool_open_queues(struct profile *profile, const struct round *round);

/* Recomputes profile::problems, the count of lost rows and the exit status from
 * the sessions. Call it again after reading rows, which can reveal damage.
 */
void spool_note_problems(struct profile *profile);
