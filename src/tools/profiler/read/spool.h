/* SPDX-License-Identifier: MIT */

/* The spools of a profile's rounds as a profile. */

#pragma once

#include "profiler/model/profile.h"

/* Reads all but the rows, once the rounds have ended. */
void spool_open(struct profile *profile);

/* Makes a fresh profile one of the queues' work in a round, and nothing else.
 */
void spool_open_queues(struct profile *profile, const struct round *round);

/* Brings the facts about lost rows and exit statuses up to date. */
void spool_note_problems(struct profile *profile);
