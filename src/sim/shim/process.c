/* SPDX-License-Identifier: MIT */

#include "shim/process.h"
#include "common/clock.h"
#include "common/lock.h"
#include "common/log.h"
#include "gpu/engine.h"
#include "gpu/writes.h"
#include "i915/oa_buffer.h"
#include "i915/preemption.h"
#include "i915/queue.h"
#include "i915/root.h"
#include "i915/scheduler.h"
#include "i915/stream.h"
#include "shim/options.h"
#include "shim/state.h"

#include <stdio_ext.h>
#include <unistd.h>

/* Returns a mask of all the GPU's subslices (groups of shader cores), in the
 * layout that Intel's counter equations expect: 3 bits for each slice (group of
 * subslices), or 8 from Gen11.
 */
static uint64_t
subslice_mask(const struct device *device)
{
   uint64_t mask = 0;
   for (unsigned slice = 0; slice < device->slices; slice++)
      mask |= device_subslice_mask(device)
              << slice * (device->verx10 >= 110 ? 8 : 3);
   return mask;
}

static void
start_device(void)
{
   const char *name = getenv("CROCUS_SIM_DEVICE");
   const struct device *device = device_find(name);
   if (!device) {
      char names[DEVICE_NAMES_B];
      device_list_names(names);
      sim_die("CROCUS_SIM_DEVICE: unknown device '%s'; choose from %s", name,
              names);
   }

   sim.pid = getpid();
   sim.device = device;
   sim.subslices = device->slices * device->subslices_per_slice;
   sim.eus = sim.subslices * device->eus_per_subslice;
   sim.active_subslices = sim.subslices;
   sim.active_eus = sim.eus;
   sim.timestamp_base = BIT(28);
   sim_cond_init(&sim.progress);
   options_set_defaults();
   clock_restart(0, 1);
   engine_init();
   scheduler_init();
   sim.clean_up = root_remove;
   root_create();
   log_open();

   if (log_begin("device", 0)) {
      log_text("name", device->name);
      log_text("chipset", device->chipset);
      log_number("pci_id", device->pci_id);
      log_number("verx10", device->verx10);
      log_number("slices", device->slices);
      log_number("subslices", sim.subslices);
      log_number("eus", sim.eus);
      log_number("threads_per_eu", device->threads_per_eu);
      log_number("min_mhz", device->min_mhz);
      log_number("max_mhz", device->max_mhz);
      log_number("timestamp_hz", device_timestamp_hz(device));
      log_number("subslice_mask", subslice_mask(device));
      log_number("revision", device->revision);
      log_text("driver", device_kernel_driver(device));
      log_end();
   }

   const char *text = getenv("CROCUS_SIM_OPTIONS");
   if (text && !options_apply(text))
      sim_die(
         "CROCUS_SIM_OPTIONS is not valid; correct the option named above");
}

void
device_lock(void)
{
   sim_lock();
   if (!sim.pid)
      start_device();
}

/* GCC's AddressSanitizer refuses to start if another library, such as this one,
 * is preloaded before it. This hook gives it the option that turns that check
 * off.
 */
EXPORT const char *__asan_default_options(void);

EXPORT const char *
__asan_default_options(void)
{
   return "verify_asan_link_order=0";
}

/* Runs in the child after fork(), and discards the inherited simulated GPU. The
 * simulator's thread does not exist in the child, and the buffers' memory is
 * shared with the parent. So the child starts a new GPU at its first use, as it
 * would after exec().
 */
static void
forget_device(void)
{
   if (sim.pid) {
      if (sim.log) {
         __fpurge(sim.log);
         fclose(sim.log);
      }
      files_forget();
      stream_forget();
      memset(&sim, 0, sizeof(sim));
      sim_abandon(&kernel, sizeof(kernel));
      sim_abandon(&gpu, sizeof(gpu));
      sim_abandon(&counters, sizeof(counters));
      sim_abandon(&oa, sizeof(oa));
      sim_abandon(&oa_buffer, sizeof(oa_buffer));
      sim_abandon(&scheduler, sizeof(scheduler));
      sim_abandon(&writes, sizeof(writes));
      sim_abandon(&queue, sizeof(queue));
      sim_abandon(&preemption, sizeof(preemption));
      sim_abandon(&stream, sizeof(stream));
   }
   sim_unlock_in_child();
}

__attribute__((constructor)) static void
on_load(void)
{
   pthread_atfork(sim_lock, sim_unlock, forget_device);
}

__attribute__((destructor)) static void
on_exit_process(void)
{
   if (sim.pid != getpid())
      return;

   sim_lock();
   scheduler_catch_up();
   if (log_begin("exit", gpu.now_ns)) {
      log_json(",\"state\":");
      state_print(sim.log);
      log_end();
      log_flush();
      /* Close the log now. The simulator's thread keeps running while exit()
       * shuts stdio down, and must not write to the log then.
       */
      fclose(sim.log);
      sim.log = NULL;
   }
   root_remove();
   sim_unlock();
}
