/* SPDX-License-Identifier: MIT */

/*
 * Lists the counters as Gallium driver queries, which both
 * GL_AMD_performance_monitor and the HUD use. The HUD reads every value as a
 * 64-bit integer in its own units, whereas GL also reads floats. So each
 * counter is listed once for the HUD, under its symbol, and once more for each
 * GL group that contains it.
 */

#ifndef OA_PIPE_COUNTER_LIST_H
#define OA_PIPE_COUNTER_LIST_H

#include "oa_pipe_context.h"

#define OA_PIPE_HUD_GROUP 0x7fff

/* Identifies a counter in the list that Gallium gets. The two members are
 * packed into the number that Gallium calls a query type.
 */
struct oa_pipe_counter_id {
   /* The index of a counter group of GL_AMD_performance_monitor, or
    * OA_PIPE_HUD_GROUP if the counter is listed for Gallium's HUD.
    */
   uint16_t group;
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

/* Stores the maximum that GL_AMD_performance_monitor and
 * GL_INTEL_performance_query declare for a counter. Returns false if they
 * declare none.
 */
bool oa_pipe_counter_maximum(const struct oa_metrics *metrics, unsigned counter,
                             union oa_value *maximum);

/* Clamps a counter's value to its declared maximum, and converts it to what
 * Gallium expects: a float or a 64-bit integer for GL or, if for_hud is true, a
 * 64-bit integer in the units of Gallium's HUD.
 */
union pipe_numeric_type_union
oa_pipe_counter_value(const struct oa_metrics *metrics, unsigned index,
                      bool for_hud, union oa_value value);

/* These implement pipe_screen's get_driver_query_info and
 * get_driver_query_group_info.
 */
int oa_pipe_counter_info(struct oa_pipe_screen screen, unsigned index,
                         struct pipe_driver_query_info *info);
int oa_pipe_group_info(struct oa_pipe_screen screen, unsigned index,
                       struct pipe_driver_query_group_info *info);

#endif
