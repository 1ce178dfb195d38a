/* SPDX-License-Identifier: MIT */

/* This folder fills the model (model/profile.h) from one of two sources: the
 * temporary files that the layers wrote during a run (spools, see
 * capture/spool.h), or a saved .json file (saved.h). Both readers load the
 * small lists, such as contexts and shaders, at once, and set profile::read to
 * a function that streams the measurements and frames from disk. So memory does
 * not grow with the length of a run, and the analysis and the writers work the
 * same on either source.
 *
 * This header is the reader for spools.
 */

#pragma once

#include "profiler/model/profile.h"

/* Fills the profile from the files that the layers wrote, except for the single
 * measurements, which profile::read streams. Call it after the last execution
 * of the program has ended.
 */
void spool_open(struct profile *profile);

/* Fills a newly initialised profile with only the work of the command queues in
 * one execution of the program. This serves to add up each run of --repeat by
 * itself.
 */
void spool_open_queues(struct profile *profile, const struct round *round);

/* Recomputes profile::problems, profile::lost_rows and the exit status from the
 * state that each execution of the program left. Call it again after
 * profile::read, which can reveal damage.
 */
void spool_note_problems(struct profile *profile);
