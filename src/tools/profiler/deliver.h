/* SPDX-License-Identifier: MIT */

/* The last step of `run`, `replay` and `report`: analyses the profile, writes
 * the outputs, and warns about anything that is missing from them.
 */

#pragma once

#include "analysis/analysis.h"

/* Writes the files in "paths", or prints the summary if there are none. Also
 * warns about measurements whose values are missing or doubtful. Returns false
 * if an output could not be written.
 */
bool deliver_analysis(const struct analysis *analysis, const GPtrArray *paths);

/* Fills the profile from the temporary files that were written while the
 * program ran, by calling spool_open(). For each run of --repeat after the
 * first, it also adds up the work of the command queues into
 * profile::later_totals.
 */
void deliver_open_spools(struct profile *profile);

/* Analyses a profile whose program has just ended, and warns about anything
 * that is missing. If nothing was measured, prints an error and returns false.
 * The caller must clear the analysis in either case.
 */
bool deliver_analyse_run(struct analysis *analysis, struct profile *profile);

/* Analyses a run that has just ended, and writes the outputs. Returns false if
 * nothing was measured, an output could not be written, or measurements were
 * lost through an error. If an output could not be written, the run's temporary
 * files are kept, so that `report` can try again.
 */
bool deliver_run(struct profile *profile, const GPtrArray *paths);
