/* SPDX-License-Identifier: MIT */

/* The lock, the life of the device in a process, and the exported calls. */

#include "crocus_sim.h"
#include "kernel.h"
#include "oa.h"

#include <inttypes.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <time.h>
#include <unistd.h>

#define EXIT_MISCONFIGURED 2

struct sim sim;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint lock_waiters;

void
sim_die(const char *format, ...)
{
   char message[PATH_MAX];
   va_list args;
   va_start(args, format);
   vsnprintf(message, sizeof(message), format, args);
   va_end(args);

   fprintf(stderr, "crocus-sim: %s\n", message);
   root_remove();
   _exit(EXIT_MISCONFIGURED);
}

void *
sim_alloc(size_t size_B)
{
   void *memory = calloc(1, MAX(size_B, 1));
   if (!memory)
      sim_die("out of memory");
   return memory;
}

/* The copy keeps a leak checker from blaming the client for what it points to.
 */
void
sim_abandon(void *state, size_t size_B)
{
   static void *volatile abandoned;

   void **copy = sim_alloc(sizeof(*copy) + size_B);
   copy[0] = abandoned;
   memcpy(copy + 1, state, size_B);
   abandoned = copy;
   memset(state, 0, size_B);
}

void
sim_cond_init(pthread_cond_t *cond)
{
   pthread_condattr_t attributes;
   pthread_condattr_init(&attributes);
   pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
   pthread_cond_init(cond, &attributes);
   pthread_condattr_destroy(&attributes);
}

static void
start_device(void)
{
   const struct device *device = device_find(getenv("CROCUS_SIM_DEVICE"));

   sim.pid = getpid();
   sim.device = device;
   sim.subslices = device->slices * device->subslices_per_slice;
   sim.eus = sim.subslices * device->eus_per_subslice;
   sim.timestamp_base = BIT(28);
   sim_cond_init(&sim.progress);
   options_set_defaults();
   clock_restart(0, 1);
   gpu_init();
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
      log_number("timestamp_hz", NS_PER_S / NS_PER_TICK);
      log_end();
   }

   const char *text = getenv("CROCUS_SIM_OPTIONS");
   if (text && !options_apply(text))
      sim_die("CROCUS_SIM_OPTIONS is not valid");
}

static void
take_lock(void)
{
   lock_waiters++;
   pthread_mutex_lock(&lock);
   lock_waiters--;
}

static void
drop_lock(void)
{
   pthread_mutex_unlock(&lock);
}

void
sim_lock(void)
{
   take_lock();
   if (!sim.pid)
      start_device();
}

void
sim_unlock(void)
{
   log_flush();
   drop_lock();
}

/* A mutex is not fair: a busy GPU thread would shut the client out. */
void
sim_yield(void)
{
   if (lock_waiters) {
      sim_unlock();
      sched_yield();
      pthread_mutex_lock(&lock);
   }
}

bool
sim_wait(pthread_cond_t *cond, uint64_t deadline_ns)
{
   log_flush();
   if (deadline_ns == NEVER)
      return pthread_cond_wait(cond, &lock) == 0;
   if (deadline_ns <= monotonic_ns())
      return false;

   struct timespec deadline = {deadline_ns / NS_PER_S, deadline_ns % NS_PER_S};
   return pthread_cond_timedwait(cond, &lock, &deadline) == 0;
}

void
sim_sleep(uint64_t duration_ns)
{
   uint64_t deadline_ns = monotonic_ns() + duration_ns;
   while (sim_wait(&sim.progress, deadline_ns))
      continue;
}

static void
print_state(FILE *out)
{
   const struct tally *tally = &sim.tally;
   const struct {
      const char *key;
      uint64_t value;
   } numbers[] = {
      {"gpu_ns", gpu.now_ns},
      {"queued_batches", gpu.submitted - gpu.retired},
      {"idle_at_monotonic_ns", tally->idle_at_monotonic_ns},
      {"gpu_busy_ns", tally->gpu_busy_ns},
      {"perf_ioctls", tally->perf_ioctls},
      {"stream_opens", tally->stream_opens},
      {"stream_reads", tally->stream_reads},
      {"sysfs_opens", tally->sysfs_opens},
      {"perf_file_opens", tally->perf_file_opens},
      {"bos", tally->bos},
      {"bo_bytes", tally->bo_B},
      {"peak_bo_bytes", tally->peak_bo_B},
      {"mappings", tally->mappings},
      {"contexts", kernel.context_count},
      {"batches", tally->batches},
      {"command_bytes", tally->command_B},
      {"stalls", tally->stalls},
      {"rpcs", tally->rpcs},
      {"draws", tally->draws},
      {"dispatches", tally->dispatches},
      {"blits", tally->blits},
      {"resets", tally->resets},
      {"violations", tally->violations},
      {"charged_open_ns", tally->charged_open_ns},
      {"charged_enable_ns", tally->charged_enable_ns},
      {"charged_close_ns", tally->charged_close_ns},
   };

   fprintf(out, "{\"device\":\"%s\",\"stream_open\":%s,\"stream_enabled\":%s",
           sim.device->name, oa.open ? "true" : "false",
           oa.enabled ? "true" : "false");
   if (oa.open) {
      fprintf(out, ",\"uuid\":\"%s\",\"set\":\"%s\",\"stream_ctx\":%u",
              oa.loaded.uuid, oa.loaded.name,
              oa.filter ? oa.filter->serial : 0);
   } else {
      fputs(",\"uuid\":null,\"set\":null,\"stream_ctx\":0", out);
   }
   for (unsigned i = 0; i < COUNT_OF(numbers); i++)
      fprintf(out, ",\"%s\":%" PRIu64, numbers[i].key, numbers[i].value);
   ioctl_print_counts(out);
   fputc('}', out);
}

EXPORT int
crocus_sim_state(char *json, size_t size_B)
{
   char *text;
   size_t length;
   FILE *out = open_memstream(&text, &length);
   if (!out)
      return -1;

   sim_lock();
   gpu_catch_up();
   print_state(out);
   sim_unlock();

   fclose(out);
   int result = snprintf(json, size_B, "%s", text);
   free(text);
   return result;
}

EXPORT int
crocus_sim_set(const char *text)
{
   sim_lock();
   bool applied = options_apply(text ? text : "");
   sim_unlock();
   return applied ? 0 : -1;
}

EXPORT void
crocus_sim_mark(const char *label)
{
   sim_lock();
   gpu_catch_up();
   if (log_begin("mark", gpu.now_ns)) {
      log_text("label", label);
      log_number("submitted", gpu.submitted);
      log_end();
   }
   sim_unlock();
}

/* GCC's ASan refuses to start behind a preloaded library unless told so. */
EXPORT const char *__asan_default_options(void);

EXPORT const char *
__asan_default_options(void)
{
   return "verify_asan_link_order=0";
}

/* The GPU thread does not survive a fork, and the buffers are the parent's:
 * the child starts afresh, as it would after an exec.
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
      memset(&sim, 0, sizeof(sim));
      sim_abandon(&kernel, sizeof(kernel));
      sim_abandon(&gpu, sizeof(gpu));
      sim_abandon(&oa, sizeof(oa));
   }
   lock_waiters = 0;
   drop_lock();
}

__attribute__((constructor)) static void
on_load(void)
{
   pthread_atfork(take_lock, drop_lock, forget_device);
}

__attribute__((destructor)) static void
on_exit_process(void)
{
   if (sim.pid != getpid())
      return;

   sim_lock();
   gpu_catch_up();
   if (log_begin("exit", gpu.now_ns)) {
      log_json(",\"state\":");
      print_state(sim.log);
      log_end();
      log_flush();
      /* The GPU thread runs on while exit() tears stdio down. */
      fclose(sim.log);
      sim.log = NULL;
   }
   root_remove();
   sim_unlock();
}
