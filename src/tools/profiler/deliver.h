/* SPDX-License-Identifier: MIT */

/* The end of `run`, `replay` and `report`: the results, and what they lack. */

#pragma once

#include "analysis/analysis.h"

/* Writes the files, or without any the summary, and warns of flagged rows.
 * False if something could not be written.
 */
bool deliver_analysis(const struct analysis *analysis, const GPtrArray *paths);

/* As spool_open(), with the totals of the later runs' queues. */
void deliver_open_spools(struct profile *profile);

/* Analyses a profile whose rounds have just ended, and warns of what it lacks.
 * False, after an error message, if nothing was measured. Clear the analysis
 * either way.
 */
bool deliver_analyse_run(struct analysis *analysis, struct profile *profile);

/* As deliver_analysis(), for a profile whose rounds have just ended. Also false
 * if nothing was measured, or rows were lost to an error. The spools stay if an
 * output could not be written.
 */
bool deliver_run(struct profile *profile, const GPtrArray *paths);
