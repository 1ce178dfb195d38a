/* SPDX-License-Identifier: MIT */

/*
 * crocus's entry points for performance counters. Each forwards to the code in
 * src/gallium/intel_perf, which iris shares.
 */

#include "crocus_monitor.h"

#include "crocus_context.h"
#include "crocus_perf_hooks.h"
#include "crocus_screen.h"
#include "oa_pipe_counter_list.h"
#include "oa_pipe_intel_query.h"
#include "oa_pipe_monitor.h"

OA_PIPE_CHECK_CONTEXT_HEAD(struct crocus_context);

struct oa_pipe_screen
crocus_perf_screen(struct pipe_screen *pscreen)
{
   struct crocus_screen *screen = (struct crocus_screen *)pscreen;
   return (struct oa_pipe_screen){screen->fd, &screen->devinfo,
                                  &screen->perf_gpu};
}

void
crocus_init_perfquery_functions(struct pipe_context *ctx)
{
   static const struct oa_pipe_driver driver = {&crocus_perf_ops,
                                                crocus_perf_screen};

   ((struct crocus_context *)ctx)->perf_driver = &driver;
   oa_pipe_init_intel_queries(ctx, crocus_perf_screen(ctx->screen).info);
}

int
crocus_get_monitor_info(struct pipe_screen *pscreen, unsigned index,
                        struct pipe_driver_query_info *info)
{
   return oa_pipe_counter_info(crocus_perf_screen(pscreen), index, info);
}

int
crocus_get_monitor_group_info(struct pipe_screen *pscreen, unsigned index,
                              struct pipe_driver_query_group_info *info)
{
   return oa_pipe_group_info(crocus_perf_screen(pscreen), index, info);
}

struct crocus_monitor_object *
crocus_create_monitor_object(struct crocus_context *ice, unsigned num_queries,
                             unsigned *query_types)
{
   return (struct crocus_monitor_object *)oa_pipe_monitor_create(
      &ice->ctx, num_queries, query_types);
}

void
crocus_destroy_monitor_object(struct pipe_context *ctx,
                              struct crocus_monitor_object *monitor)
{
   oa_pipe_monitor_destroy((struct oa_pipe_monitor *)monitor);
}

bool
crocus_begin_monitor(struct pipe_context *ctx,
                     struct crocus_monitor_object *monitor)
{
   oa_pipe_monitor_begin((struct oa_pipe_monitor *)monitor);
   return true;
}

bool
crocus_end_monitor(struct pipe_context *ctx,
                   struct crocus_monitor_object *monitor)
{
   oa_pipe_monitor_end((struct oa_pipe_monitor *)monitor);
   return true;
}

bool
crocus_get_monitor_result(struct pipe_context *ctx,
                          struct crocus_monitor_object *monitor, bool wait,
                          union pipe_numeric_type_union *result)
{
   return oa_pipe_monitor_result(ctx, (struct oa_pipe_monitor *)monitor, wait,
                                 result);
}
