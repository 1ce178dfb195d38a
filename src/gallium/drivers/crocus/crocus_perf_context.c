/* SPDX-License-Identifier: MIT */

#include "crocus_perf_context.h"

#include "crocus_perf_hooks.h"

struct oa_unit *
crocus_perf_unit(struct crocus_screen *screen)
{
   struct oa_unit *unit = p_atomic_read(&screen->perf_unit);
   if (unit || !oa_platform_of(&screen->devinfo))
      return unit;

   unit = oa_unit_get(screen->fd, &screen->devinfo);
   if (!unit)
      return NULL;
   oa_unit_explain(unit, unit->hidden);

   struct oa_unit *other_threads =
      p_atomic_cmpxchg_ptr(&screen->perf_unit, NULL, unit);
   if (!other_threads)
      return unit;
   oa_unit_put(unit);
   return other_threads;
}

struct crocus_perf_context *
crocus_perf_context(struct crocus_context *ice)
{
   if (ice->perf)
      return ice->perf;

   struct crocus_screen *screen = (struct crocus_screen *)ice->ctx.screen;
   struct oa_unit *unit = crocus_perf_unit(screen);
   struct crocus_perf_context *perf = unit ? calloc(1, sizeof(*perf)) : NULL;
   if (!perf)
      return NULL;

   perf->unit = unit;
   perf->recorder = oa_recorder_create(
      unit, screen->fd, &crocus_perf_driver_ops, (struct oa_driver *)ice);
   if (!perf->recorder) {
      free(perf);
      return NULL;
   }

   /* The driver's thread looks at it whenever it submits a batch. */
   p_atomic_set(&ice->perf, perf);
   crocus_perf_explain(ice, unit->hidden);
   return perf;
}

void
crocus_perf_explain(struct crocus_context *ice, enum oa_status status)
{
   struct crocus_perf_context *perf = ice->perf;

   if (status == OA_STATUS_EXACT || perf->explained & BITFIELD_BIT(status))
      return;
   perf->explained |= BITFIELD_BIT(status);
   oa_unit_explain(perf->unit, status);

   /* The threaded context keeps a synchronous callback from the driver, but on
    * this thread any callback may be called.
    */
   util_debug_message(ice->thrctx ? &ice->thrctx->app_debug : &ice->dbg, INFO,
                      "crocus-perf: %s", oa_status_explanation(status));
}

void
crocus_perf_destroy_context(struct crocus_context *ice)
{
   if (!ice->perf)
      return;

   oa_recorder_destroy(ice->perf->recorder);
   free(ice->perf->intel_queries);
   free(ice->perf);
   ice->perf = NULL;
}

void
crocus_perf_destroy_screen(struct crocus_screen *screen)
{
   if (screen->perf_unit)
      oa_unit_put(screen->perf_unit);
}
