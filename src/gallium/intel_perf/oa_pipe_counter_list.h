/* SPDX-License-Identifier: MIT */

/*
 * Gallium's driver queries. The HUD reads every value as a 64-bit integer in
 * units of its own, where GL reads floats, so each counter is listed once for
 * the HUD, under its symbol, and once for GL in each of its groups.
 */

#ifndef OA_PIPE_COUNTER_LIST_H
#define OA_PIPE_COUNTER_LIST_H

#include "oa_pipe_context.h"

#define OA_PIPE_HUD_GROUP 0x7fff

/* What a Gallium query type stands for. */
struct oa_pipe_counter_id {
   uint16_t group; /* or OA_PIPE_HUD_GROUP */
   uint16_t counter;
};

static inline unsigned
oa_pipe_counter_id_pack(struct oa_pipe_counter_id id)
{
   return PIPE_QUERY_DRIVER_SPECIFIC + ((unsigned)id.group << 16 | id.counter);
}

static inline struct oa_pipe_counter_id
oa_pipe_counter_id_unpack(unsigned query_type)
{
   const unsigned packed = query_type - PIPE_QUERY_DRIVER_SPECIFIC;
   return (struct oa_pipe_counter_id){packed >> 16, packed & 0xffff};
}

/* The maximum that both GL extensions declare; false if they declare none. */
bool oa_pipe_counter_maximum(const struct oa_metrics *metrics, unsigned counter,
                             union oa_value *maximum);

/* A counter's value, in the type under which it is listed, and no higher than
 * that maximum.
 */
union pipe_numeric_type_union
oa_pipe_counter_value(const struct oa_metrics *metrics, unsigned index,
                      bool for_hud, union oa_value value);

/* What pipe_screen's get_driver_query_info and its group_info answer. */
int oa_pipe_counter_info(struct oa_pipe_screen screen, unsigned index,
                         struct pipe_driver_query_info *info);
int oa_pipe_group_info(struct oa_pipe_screen screen, unsigned index,
                       struct pipe_driver_query_group_info *info);

#endif
