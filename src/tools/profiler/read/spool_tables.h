/* SPDX-License-Identifier: MIT */

/* Reads, from the temporary files of a run, the records that measurements refer
 * to: contexts, shaders, shader sources and draw states.
 */

#pragma once

#include "profiler/model/profile.h"

struct spool_tables {
   uint64_t origin_ns; /* when the first work started, on CLOCK_MONOTONIC */
   GHashTable

      /* A recorded draw names its state (textures, blending and so on) by an
       * id. This table maps state_key(context, id) to the state's index in
       * profile::states plus 1. The 1 is added so that NULL means "not found".
       */
      *states;
};

static inline uint64_t
state_key(int64_t context, uint32_t id)
{
   return (uint64_t)context << 32 | id;
}

void spool_read_tables(struct profile *profile, struct spool_tables *tables);
