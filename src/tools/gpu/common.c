/* SPDX-License-Identifier: MIT */

#include "common.h"

#include <signal.h>
#include <time.h>

static volatile sig_atomic_t stopping, pausing;

/* The action that SIGTSTP had before catch_pause_signal(): either the default,
 * or ncurses's handler, which restores the terminal.
 */
static struct sigaction usual_pause;

int
gpu_error(void)
{
   return cli_error("%s", crocus_perf_last_error());
}

struct crocus_perf_device *
gpu_open(void)
{
   struct crocus_perf_device *device;
   const enum crocus_perf_status status = crocus_perf_open(NULL, &device);

   if (status == CROCUS_PERF_NO_DEVICE && driver_has_intel_gpu())
      cli_error(
         "%s; 'crocus-perf run' profiles a program on the system's driver",
         crocus_perf_last_error());
   else if (status == CROCUS_PERF_NO_DEVICE && !driver_is_simulated())
      cli_error("%s; 'crocus-perf --simulate hsw ...' uses a simulated one",
                crocus_perf_last_error());
   else if (status != CROCUS_PERF_OK)
      gpu_error();
   return device;
}

struct crocus_perf_device *
gpu_open_with_sets(void)
{
   struct crocus_perf_device *device = gpu_open();

   if (device && crocus_perf_device_info(device)->set_count == 0) {
      /* The GPU has no configurable counters (set_count is 0), so this call is
       * certain to fail. It is made only to set the error message that
       * gpu_error() prints, which explains what the GPU lacks.
       */
      crocus_perf_check_privilege(device);
      gpu_error();
      crocus_perf_close(device);
      return NULL;
   }
   return device;
}

char *
gpu_title(const struct crocus_perf_device *device)
{
   const struct crocus_perf_device_info *info = crocus_perf_device_info(device);
   return g_strconcat(info->name, info->simulated ? ", simulated" : "", NULL);
}

const char *
gpu_unprivileged_scope(const struct crocus_perf_device_info *info)
{
   switch (info->generation_x10) {
   case 75:
      return "its own rendering";
   case 120:
      return "its own rendering, with the A counters";
   default:
      return NULL;
   }
}

json_t *
gpu_json(const struct crocus_perf_device *device)
{
   const struct crocus_perf_device_info *info = crocus_perf_device_info(device);

   return json_pack(
      "{ss ss sb si si sf si si si si si si sI sI sI}", "name", info->name,
      "platform", info->platform, "simulated", info->simulated, "pci_id",
      info->pci_id, "revision", info->revision, "generation",
      info->generation_x10 / 10.0, "slices", info->slice_count, "subslices",
      info->subslice_count, "eus", info->eu_count, "threads_per_eu",
      info->threads_per_eu, "slice_mask", info->slice_mask, "subslice_mask",
      info->subslice_mask, "timestamp_hz", (json_int_t)info->timestamp_hz,
      "min_gpu_hz", (json_int_t)info->min_gpu_hz, "max_gpu_hz",
      (json_int_t)info->max_gpu_hz);
}

static void
request_stop(int signal_number)
{
   stopping = true;
}

void
catch_stop_signals(void)
{
   const struct sigaction action = {.sa_handler = request_stop};
   struct sigaction hangup;

   sigaction(SIGINT, &action, NULL);
   sigaction(SIGTERM, &action, NULL);
   /* If SIGHUP is being ignored, as it is under nohup, leave it ignored. */
   if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
      sigaction(SIGHUP, &action, NULL);
}

bool
stop_requested(void)
{
   return stopping;
}

static void
request_pause(int signal_number)
{
   pausing = true;
}

void
catch_pause_signal(void)
{
   const struct sigaction action = {.sa_handler = request_pause,
                                    .sa_flags = SA_RESTART};

   if (sigaction(SIGTSTP, NULL, &usual_pause) == 0 &&
       usual_pause.sa_handler != SIG_IGN)
      sigaction(SIGTSTP, &action, NULL);
}

void
pause_if_requested(struct crocus_perf_device *device)
{
   if (!pausing)
      return;

   crocus_perf_pause(device);
   sigaction(SIGTSTP, &usual_pause, NULL);
   pausing = false;
   raise(SIGTSTP);
   catch_pause_signal();
   crocus_perf_resume(device);
}

uint64_t
monotonic_ns(void)
{
   struct timespec now;
   clock_gettime(CLOCK_MONOTONIC, &now);
   return now.tv_sec * NS_PER_S + now.tv_nsec;
}
