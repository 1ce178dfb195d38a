/* SPDX-License-Identifier: MIT */

/* The spools of a profile's rounds as its source of rows. */

#pragma once

#include "profiler/cursor.h"

/* Reads all but the rows, once the rounds have ended. */
void spool_open(struct profile *profile);

/* ------------------------------------------------------------------------- */
/* Between the files of this source                                          */

struct spool_reader {
   struct row_source base;
   GHashTable *states; /* state_key() to the index among profile::states */
};

static inline gint64
state_key(unsigned context, uint32_t id)
{
   return (gint64)((uint64_t)context << 32 | id);
}

/* Takes contexts, providers, shaders, sources and states into the profile. */
void spool_read_tables(struct profile *profile, GHashTable *states);

void spool_read_rows(const struct profile *profile, unsigned run,
                     bool frames_only, row_visitor *visit, void *data);

/* Brings the facts about lost rows and exit statuses up to date. */
void spool_note_problems(struct profile *profile);

/* For a status as the spool has it. */
const char *status_name(uint32_t status);
const char *status_explanation(uint32_t status);
