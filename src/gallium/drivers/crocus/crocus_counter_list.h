/* SPDX-License-Identifier: MIT */

/*
 * Gallium's driver queries. The HUD reads every value as a 64-bit integer in
 * units of its own, where GL reads floats, so each counter is listed once for
 * the HUD, under its symbol, and once for GL in each of its groups.
 */

#ifndef CROCUS_COUNTER_LIST_H
#define CROCUS_COUNTER_LIST_H

#include "pipe/p_defines.h"

#include "metrics/oa_tables.h"

#define CROCUS_HUD_GROUP 0x7fff

/* What a Gallium query type stands for. */
struct crocus_counter_id {
   uint16_t group; /* or CROCUS_HUD_GROUP */
   uint16_t counter;
};

static inline unsigned
crocus_counter_id_pack(struct crocus_counter_id id)
{
   return PIPE_QUERY_DRIVER_SPECIFIC + ((unsigned)id.group << 16 | id.counter);
}

static inline struct crocus_counter_id
crocus_counter_id_unpack(unsigned query_type)
{
   const unsigned packed = query_type - PIPE_QUERY_DRIVER_SPECIFIC;
   return (struct crocus_counter_id){packed >> 16, packed & 0xffff};
}

/* A counter's value or maximum, in the type under which it is listed. */
union pipe_numeric_type_union
crocus_counter_value(const struct oa_counter *counter, bool for_hud,
                     union oa_value value);

#endif
