/* SPDX-License-Identifier: MIT */

#include "iris_perf_monitor.h"

#include "iris_context.h"
#include "iris_monitor.h"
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

static bool
screen_uses_intel_perf(struct pipe_screen *pscreen)
{
   return !oa_platform_of(iris_perf_screen(pscreen).info);
}

/* Returns whether this context uses Mesa's own counter module instead of ours.
 * It is a faster screen_uses_intel_perf(), for use at every Begin and End.
 */
static bool
uses_intel_perf(struct pipe_context *ctx)
{
   return !((struct iris_context *)ctx)->perf_driver;
}

void
iris_perf_init_context(struct pipe_context *ctx)
{
   static const struct oa_pipe_driver driver = {&iris_perf_ops,
                                                iris_perf_screen};

   if (screen_uses_intel_perf(ctx->screen)) {
      iris_init_perfquery_functions(ctx);
      return;
   }
   ((struct iris_context *)ctx)->perf_driver = &driver;
   oa_pipe_init_intel_queries(ctx, iris_perf_screen(ctx->screen).info);
}

int
iris_perf_get_monitor_info(struct pipe_screen *pscreen, unsigned index,
                           struct pipe_driver_query_info *info)
{
   if (screen_uses_intel_perf(pscreen))
      return iris_get_monitor_info(pscreen, index, info);
   return oa_pipe_counter_info(iris_perf_screen(pscreen), index, info);
}

int
iris_perf_get_monitor_group_info(struct pipe_screen *pscreen, unsigned index,
                                 struct pipe_driver_query_group_info *info)
{
   if (screen_uses_intel_perf(pscreen))
      return iris_get_monitor_group_info(pscreen, index, info);
   return oa_pipe_group_info(iris_perf_screen(pscreen), index, info);
}

struct iris_monitor_object *
iris_perf_create_monitor(struct iris_context *ice, unsigned num_queries,
                         unsigned *query_types)
{
   if (uses_intel_perf(&ice->ctx))
      return iris_create_monitor_object(ice, num_queries, query_types);
   return (struct iris_monitor_object *)oa_pipe_monitor_create(
      &ice->ctx, num_queries, query_types);
}

void
iris_perf_destroy_monitor(struct pipe_context *ctx,
                          struct iris_monitor_object *monitor)
{
   if (uses_intel_perf(ctx))
      iris_destroy_monitor_object(ctx, monitor);
   else
      oa_pipe_monitor_destroy((struct oa_pipe_monitor *)monitor);
}

bool
iris_perf_begin_monitor(struct pipe_context *ctx,
                        struct iris_monitor_object *monitor)
{
   if (uses_intel_perf(ctx))
      return iris_begin_monitor(ctx, monitor);
   oa_pipe_monitor_begin((struct oa_pipe_monitor *)monitor);
   return true;
}

bool
iris_perf_end_monitor(struct pipe_context *ctx,
                      struct iris_monitor_object *monitor)
{
   if (uses_intel_perf(ctx))
      return iris_end_monitor(ctx, monitor);
   oa_pipe_monitor_end((struct oa_pipe_monitor *)monitor);
   return true;
}

bool
iris_perf_get_monitor_result(struct pipe_context *ctx,
                             struct iris_monitor_object *monitor, bool wait,
                             union pipe_numeric_type_union *result)
{
   if (uses_intel_perf(ctx))
      return iris_get_monitor_result(ctx, monitor, wait, result);
   return oa_pipe_monitor_result(ctx, (struct oa_pipe_monitor *)monitor, wait,
                                 result);
}
