/* SPDX-License-Identifier: MIT */

/* iris's entry points for counters, which all lead to code that is shared. */

#include "iris_monitor.h"

#include "iris_context.h"
#include "iris_perf_hooks.h"
#include "iris_screen.h"
#include "oa_pipe_counter_list.h"
#include "oa_pipe_intel_query.h"
#include "oa_pipe_monitor.h"

OA_PIPE_CHECK_CONTEXT_HEAD(struct iris_context);

struct oa_pipe_screen
iris_perf_screen(struct pipe_screen *pscreen)
{
   struct iris_screen *screen = (struct iris_screen *)pscreen;
   return (struct oa_pipe_screen){screen->fd, screen->devinfo,
                                  &screen->perf_gpu};
}

void
iris_init_perfquery_functions(struct pipe_context *ctx)
{
   static const struct oa_pipe_driver driver = {&iris_perf_ops,
                                                iris_perf_screen};

   ((struct iris_context *)ctx)->perf_driver = &driver;
   oa_pipe_init_intel_queries(ctx, iris_perf_screen(ctx->screen).info);
}

int
iris_get_monitor_info(struct pipe_screen *pscreen, unsigned index,
                      struct pipe_driver_query_info *info)
{
   return oa_pipe_counter_info(iris_perf_screen(pscreen), index, info);
}

int
iris_get_monitor_group_info(struct pipe_screen *pscreen, unsigned index,
                            struct pipe_driver_query_group_info *info)
{
   return oa_pipe_group_info(iris_perf_screen(pscreen), index, info);
}

struct iris_monitor_object *
iris_create_monitor_object(struct iris_context *ice, unsigned num_queries,
                           unsigned *query_types)
{
   return (struct iris_monitor_object *)oa_pipe_monitor_create(
      &ice->ctx, num_queries, query_types);
}

void
iris_destroy_monitor_object(struct pipe_context *ctx,
                            struct iris_monitor_object *monitor)
{
   oa_pipe_monitor_destroy((struct oa_pipe_monitor *)monitor);
}

bool
iris_begin_monitor(struct pipe_context *ctx,
                   struct iris_monitor_object *monitor)
{
   oa_pipe_monitor_begin((struct oa_pipe_monitor *)monitor);
   return true;
}

bool
iris_end_monitor(struct pipe_context *ctx, struct iris_monitor_object *monitor)
{
   oa_pipe_monitor_end((struct oa_pipe_monitor *)monitor);
   return true;
}

bool
iris_get_monitor_result(struct pipe_context *ctx,
                        struct iris_monitor_object *monitor, bool wait,
                        union pipe_numeric_type_union *result)
{
   return oa_pipe_monitor_result(ctx, (struct oa_pipe_monitor *)monitor, wait,
                                 result);
}
