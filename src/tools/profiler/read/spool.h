/* SPDX-License-Identifier: MIT */

/* This folder fills the model (model/profile.h) from one of two sources: the
 * temporary files that the profiler wrote from inside the program during a run
 * (called spools, see capture/spool.h), or a saved .json file (saved.h). Both
 * readers load the small lists, such as contexts and shaders, at once, and set
 * profile::read to a function that streams the measurements and frames from
 * disk. So memory does not grow with the length of a run, and the analysis and
 * the writers work the same on either source.
 *
 * This header is the reader for spools.
 */

#pragma once

#include "profiler/model/profile.h"

/* Fills the profile from the temporary files that the profiler wrote from
 * inside the profiled program. The individual measurements are not loaded:
 * profile::read reads them from those files when they are needed. Call this
 * after the last execution of the program has ended.
 */
void spool_open(struct profile *profile);

/* Fills a newly initialised profile with only the work of the command queues in
 * "round", which is one execution of the program. It is used to compute
 * separate totals for each run of --repeat.
 */
void spool_open_queues(struct profile *profile, const struct round *round);

/* Recomputes profile::problems, profile::lost_rows and the exit status, from
 * the outcome and the errors that are recorded for each execution of the
 * program. Call it again after profile::read, because reading the measurements
 * can reveal damaged files.
 */
void spool_note_problems(struct profile *profile);
