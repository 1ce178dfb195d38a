/* SPDX-License-Identifier: MIT */

/*
 * Stubs for Mesa's own counter module (intel_perf). Only our private build of
 * Mesa uses them: it leaves that module out, because its generated lists of
 * counters take minutes to compile. A GPU that our module does not support then
 * lists no counters, so no monitor can be created for it.
 */

#include "iris_context.h"
#include "iris_monitor.h"

void
iris_init_perfquery_functions(struct pipe_context *ctx)
{
}

int
iris_get_monitor_info(struct pipe_screen *pscreen, unsigned index,
                      struct pipe_driver_query_info *info)
{
   return 0;
}

int
iris_get_monitor_group_info(struct pipe_screen *pscreen, unsigned index,
                            struct pipe_driver_query_group_info *info)
{
   return 0;
}

struct iris_monitor_object *
iris_create_monitor_object(struct iris_context *ice, unsigned num_queries,
                           unsigned *query_types)
{
   return NULL;
}

void
iris_destroy_monitor_object(struct pipe_context *ctx,
                            struct iris_monitor_object *monitor)
{
}

bool
iris_begin_monitor(struct pipe_context *ctx,
                   struct iris_monitor_object *monitor)
{
   return false;
}

bool
iris_end_monitor(struct pipe_context *ctx, struct iris_monitor_object *monitor)
{
   return false;
}

bool
iris_get_monitor_result(struct pipe_context *ctx,
                        struct iris_monitor_object *monitor, bool wait,
                        union pipe_numeric_type_union *result)
{
   return false;
}
