/* SPDX-License-Identifier: MIT */

/* The spool's records that rows refer to: contexts, shaders and states. */

#pragma once

#include "profiler/model/profile.h"

struct spool_tables {
   uint64_t origin_ns; /* the first work's time, by CLOCK_MONOTONIC */
   GHashTable
      *states; /* state_key() to the index among profile::states, plus 1 */
};

static inline uint64_t
state_key(int64_t context, uint32_t id)
{
   return (uint64_t)context << 32 | id;
}

void spool_read_tables(struct profile *profile, struct spool_tables *tables);
