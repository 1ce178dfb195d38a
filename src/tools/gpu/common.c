/* SPDX-License-Identifier: MIT */

#include "common.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include "../profiler/request.h"

#define LONGEST_DURATION_NS (366 * 24 * 3600 * NS_PER_S)

static volatile sig_atomic_t stopping;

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

   if (status == CROCUS_PERF_NO_DEVICE && !cli_is_simulated())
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
      /* Asked only for its account of what the device lacks. */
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
dump(json_t *value, size_t flags)
{
   json_dumpf(value, stdout, flags);
   putchar('\n');
   json_decref(value);
}

void
print_json(json_t *value)
{
   dump(value, JSON_INDENT(2));
}

void
print_json_line(json_t *value)
{
   dump(value, 0);
}

bool
parse_duration(const char *option, const char *text, uint64_t *duration_ns)
{
   static const struct {
      const char *name;
      double ns;
   } units[] = {{"", 1e9}, {"s", 1e9},    {"ms", 1e6},  {"us", 1e3},
                {"ns", 1}, {"min", 60e9}, {"h", 3600e9}};

   char *unit;
   const double number = g_ascii_strtod(text, &unit);
   for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
      const double ns = number * units[i].ns;
      if (strcmp(unit + strspn(unit, " "), units[i].name) == 0 && ns >= 1 &&
          ns <= (double)LONGEST_DURATION_NS) {
         *duration_ns = llround(ns);
         return true;
      }
   }
   cli_usage_error(
      "%s takes a time above 0 and up to a year, such as 2, 0.5 or "
      "10ms, not '%s'",
      option, text);
   return false;
}

bool
parse_names(const char *list, GPtrArray *names)
{
   const unsigned before = names->len;

   request_split_names(names, list);
   if (names->len == before)
      cli_usage_error("--counters needs at least one name");
   return names->len > before;
}

int
refuse_extra_arguments(int argc, char **argv, int allowed)
{
   if (argc - optind > allowed)
      return cli_usage_error("unexpected argument '%s'",
                             argv[optind + allowed]);
   return EXIT_SUCCESS;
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
   /* Under nohup it stays ignored. */
   if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
      sigaction(SIGHUP, &action, NULL);
}

bool
stop_requested(void)
{
   return stopping;
}

uint64_t
monotonic_ns(void)
{
   struct timespec now;
   clock_gettime(CLOCK_MONOTONIC, &now);
   return now.tv_sec * NS_PER_S + now.tv_nsec;
}
