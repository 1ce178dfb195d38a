/* SPDX-License-Identifier: MIT */

/* The last step of `run`, `replay` and `report`: analyses the profile, writes
 * the outputs, and warns about anything that is missing from them.
 */

#pragma once

#include "analysis/analysis.h"

/* Writes the files in "paths", or prints the summary if there are none. Also
 * warns about rows that are not exact. Returns false if an output could not be
 * written.
 */
bool deliver_analysis(const struct analysis *analysis, const GPtrArray *paths);

/* Calls spool_open(), and also adds up the queues' work of each later run of
 * --repeat.
 */
void deliver_open_spools(struct profile *profile);

/* Analyses a profile whose rounds have just ended, and warns about anything
 * that is missing. If nothing was measured, prints an error and returns false.
 * The caller must clear the analysis in either case.
 */
bool deliver_analyse_run(struct analysis *analysis, struct profile *profile);

/* Calls deliver_analyse_run() and deliver_analysis(). Returns false if either
 * does, or if rows were lost through an error. If an output could not be
 * written, the spools are kept so that `report` can try again.
 */
bool deliver_run(struct profile *profile, const GPtrArray *paths);
