/* SPDX-License-Identifier: MIT */

/* Implements the functions that crocus_sim.h declares for test programs. */

#include "common/lock.h"
#include "common/log.h"
#include "i915/queue.h"
#include "i915/scheduler.h"
#include "shim/options.h"
#include "shim/process.h"
#include "shim/state.h"

#include "crocus_sim.h"

EXPORT int
crocus_sim_state(char *json, size_t size_B)
{
   char *text;
   size_t length;
   FILE *out = open_memstream(&text, &length);
   if (!out)
      return -1;

   device_lock();
   scheduler_catch_up();
   state_print(out);
   sim_unlock();

   fclose(out);
   int result = snprintf(json, size_B, "%s", text);
   free(text);
   return result;
}

EXPORT int
crocus_sim_set(const char *text)
{
   device_lock();
   bool applied = options_apply(text ? text : "");
   sim_unlock();
   return applied ? 0 : -1;
}

EXPORT void
crocus_sim_mark(const char *label)
{
   device_lock();
   scheduler_catch_up();
   if (log_begin("mark", gpu.now_ns)) {
      log_text("label", label);
      log_number("submitted", queue.submitted);
      log_end();
   }
   sim_unlock();
}
