/* SPDX-License-Identifier: MIT */

#include "lifetime.h"

#include <errno.h>
#include <unistd.h>

#include "capture/provider_cpu.h"
#include "layers/apis.h"
#include "layers/gl/providers/providers.h"
#include "layers/gl/state/debug_groups.h"
#include "layers/gl/state/display_lists.h"
#include "layers/gl/state/draw_kinds.h"
#include "layers/gl/state/objects.h"
#include "layers/gl/state/program_monitors.h"
#include "driver_identity.h"

/* Adds the context's "providers", each of which supplies some metrics in one
 * way, such as with timestamp queries. The order matters. Each metric is
 * measured by the first provider that can supply it, and at the end of a
 * measurement the providers end their queries in this order. The timer comes
 * after all the others that use GL queries, because it may flush when it ends,
 * and their queries should end before that flush.
 */
static void
add_providers(struct context *context)
{
   provider_counters_add(context);
   provider_intel_query_add(context);
   provider_amd_monitor_add(context);
   provider_statistics_add(context);
   provider_calls_add(context);
   provider_timer_add(context);
   provider_cpu_add(&context->rows);
}

/* Writes the list of the driver's counters to the output file. If the driver
 * has both GL_INTEL_performance_query and GL_AMD_performance_monitor, they
 * offer the same counters, and only the former is listed. It is safer: through
 * the AMD extension, Mesa's unmodified iris accepts counters that the GPU
 * cannot count together, without an error.
 */
static void
list_counters(struct context *context)
{
   if (!provider_intel_query_list(context))
      provider_amd_monitor_list(context);
}

struct context *
context_create(const struct window_system *system,
               struct share_group *share_group)
{
   struct spool_session *session = session_get();
   struct context *context = calloc(1, sizeof(*context));
   if (!context) {
      session->error = ENOMEM;
      return NULL;
   }
   if (!gl_api_load(&context->gl, system->load) ||
       !row_queue_init(&context->rows, session)) {
      free(context);
      return NULL;
   }

   context->session = session;
   context->system = system;
   context->share_group = share_group;
   add_providers(context);
   draw_kinds_init(context);

   struct driver_identity driver;
   driver_identity_find(&driver, &context->gl, system);
   const struct spool_context record = {
      .first_frame = session->frames_ended,
      .process_id = getpid(),
      .api = context->gl.is_gles ? LAYER_API_GLES : LAYER_API_GL,
      .is_software = context->gl.is_software,
      .is_simulated = driver.is_simulated,
      .has_module = context->has_module,
   };
   row_queue_start(&context->rows, &record, context->gl.renderer,
                   context->gl.version, driver.library, driver.name);
   if (session->options.lists_counters && session->context_count == 1)
      list_counters(context);
   return context;
}

void
context_destroy(struct context *context)
{
   row_queue_clear(&context->rows);
   objects_clear(context);
   draw_kinds_clear(context);
   display_lists_clear(context);
   id_map_clear(&context->query_names);
   program_monitors_clear(context);
   debug_groups_clear(context);
   free(context->compiler_messages);
   free(context);
}
