/* SPDX-License-Identifier: MIT */

#include "context.h"

#include <errno.h>
#include <unistd.h>

#include "capture/provider_cpu.h"
#include "display_lists.h"
#include "draw_kinds.h"
#include "driver_identity.h"
#include "objects.h"
#include "providers.h"
#include "query_names.h"

_Thread_local struct context *current_context;

/* The chain. The timer is last of those that use the GPU, since it may flush.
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

/* Where a driver has both extensions, they give the same counters. Stock iris
 * does not stop a monitor from mixing metric sets, so Intel's is the safer one.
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
      .api = context->gl.is_gles ? SPOOL_API_GLES : SPOOL_API_GL,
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
   query_names_clear(context);
   text_replace(&context->group, NULL);
   free(context->compiler_messages);
   free(context);
}

GLenum
context_hold_error(struct context *context)
{
   /* GL may keep several flags, but Mesa keeps only the first, as we do. */
   const GLenum error = context->gl.GetError();
   for (unsigned i = 0; error && i < 8 && context->gl.GetError(); i++)
      continue;

   if (!context->held_error)
      context->held_error = error;
   return error;
}

struct hushed
context_hush(struct context *context)
{
   const struct gl_api *gl = &context->gl;
   context_hold_error(context);

   const struct hushed hushed = {gl->has_debug &&
                                 gl->IsEnabled(GL_DEBUG_OUTPUT)};
   if (hushed.had_debug_output)
      gl->Disable(GL_DEBUG_OUTPUT);
   return hushed;
}

bool
context_unhush(struct context *context, struct hushed hushed)
{
   const GLenum programs_error = context->held_error;
   const GLenum our_error = context_hold_error(context);
   context->held_error = programs_error;

   if (hushed.had_debug_output)
      context->gl.Enable(GL_DEBUG_OUTPUT);
   return our_error == GL_NO_ERROR;
}
