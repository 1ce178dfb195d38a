/* SPDX-License-Identifier: MIT */

/* crocus-perf top: shows the whole GPU's counters live. */

#include "rows.h"
#include "top_screen.h"

#define KEY_CHECK_NS         (50 * NS_PER_MS)
#define REPORTS_PER_INTERVAL 16
#define SHORTEST_INTERVAL_NS NS_PER_MS

static const char usage[] =
   "Usage: crocus-perf top [OPTION]...\n"
   "Show what the whole GPU is doing: as a live view on a terminal, and\n"
   "otherwise as one line for each sample. Counts are shown per second.";

/* The counters that `crocus-perf top` shows by default, if the GPU has them.
 * They all come from one hardware configuration, RenderBasic, because the GPU
 * can use only one at a time.
 */
static const char *const overview[] = {
   "GpuBusy",   "AvgGpuCoreFrequency", "EuActive",
   "EuStall",   "SamplersBusy",        "VsThreads",
   "PsThreads", "CsThreads",           "SamplesWritten",
   "texels",    "memory_read_bytes",   "memory_write_bytes",
};

struct request {
   GPtrArray *names;
   const char *set_name;
   uint64_t interval_ns;
   guint64 sample_limit;
   bool json;
};

static void
choose_overview(const struct crocus_perf_device *device, GPtrArray *names)
{
   const struct crocus_perf_set *set =
      crocus_perf_find_set(device, "RenderBasic");

   for (size_t i = 0; i < G_N_ELEMENTS(overview); i++) {
      const struct crocus_perf_counter *counter =
         crocus_perf_find_counter(device, overview[i]);
      if (counter && crocus_perf_equation(device, set, counter))
         g_ptr_array_add(names, g_strdup(overview[i]));
   }
}

static int
check_names(const struct crocus_perf_device *device, const GPtrArray *names)
{
   for (unsigned i = 0; i < names->len; i++) {
      const struct crocus_perf_counter *counter =
         crocus_perf_find_counter(device, names->pdata[i]);
      if (!counter)
         return gpu_error();
      if (counter->needs_batch)
         return cli_error(
            "%s belongs to one context, so the whole GPU has no such "
            "count; 'crocus-perf run' measures it",
            counter->symbol);
   }
   return EXIT_SUCCESS;
}

static int
check_support(const struct crocus_perf_sampler *sampler, const GPtrArray *names)
{
   for (unsigned i = 0; i < names->len; i++) {
      if (crocus_perf_sampler_supports(sampler, i) != CROCUS_PERF_OK)
         return cli_error(
            "the GPU runs one metric set at a time, and %s does not "
            "supply %s; 'crocus-perf list' names each counter's sets",
            crocus_perf_sampler_set(sampler)->symbol,
            (const char *)names->pdata[i]);
   }
   return EXIT_SUCCESS;
}

static void
watch(struct crocus_perf_device *device, struct crocus_perf_sampler *sampler,
      const struct request *request)
{
   struct rows rows = {device, crocus_perf_sampler_set(sampler), request->json,
                       .per_second = true};

   catch_stop_signals();
   struct top_screen *screen =
      request->json ? NULL : top_screen_open(device, rows.set);
   catch_pause_signal();

   for (guint64 taken = 0; taken < request->sample_limit && !stop_requested() &&
                           (!screen || top_screen_read_keys(screen));) {
      const struct crocus_perf_sample *sample;
      pause_if_requested(device);
      crocus_perf_sampler_next(sampler, request->interval_ns, KEY_CHECK_NS,
                               &sample);
      if (!sample)
         continue;

      taken++;
      if (screen) {
         top_screen_show(screen, sample);
      } else {
         rows_print(&rows, sample);
         if (fflush(stdout) != 0)
            break;
      }
   }

   if (screen) {
      top_screen_close(screen);
      /* Closing the full-screen view has erased it. If the user asked for a
       * fixed number of samples, print their totals so that a result stays on
       * the terminal.
       */
      const struct crocus_perf_sample *totals =
         crocus_perf_sampler_totals(sampler);
      if (totals->duration_ns && request->sample_limit != G_MAXUINT64)
         rows_print(&rows, totals);
   }
}

static int
top(struct request *request)
{
   g_autoptr(gpu_device) device = gpu_open_with_sets();
   if (!device)
      return EXIT_FAILURE;

   const struct crocus_perf_set *set = NULL;
   if (request->set_name &&
       !(set = crocus_perf_find_set(device, request->set_name)))
      return gpu_error();
   if (!set && request->names->len == 0)
      choose_overview(device, request->names);
   if (check_names(device, request->names))
      return EXIT_FAILURE;

   const struct crocus_perf_sampler_options options = {
      .struct_B = sizeof(options),
      .names = (const char *const *)request->names->pdata,
      .name_count = request->names->len,
      .set = set,
      .period_ns = request->interval_ns / REPORTS_PER_INTERVAL,
   };
   struct crocus_perf_sampler *sampler;
   if (crocus_perf_sampler_create(device, &options, &sampler) != CROCUS_PERF_OK)
      return gpu_error();

   const int result = check_support(sampler, request->names);
   if (result == EXIT_SUCCESS)
      watch(device, sampler, request);
   crocus_perf_sampler_destroy(sampler);
   return result;
}

static bool
parse_option(int key, struct request *request)
{
   switch (key) {
   case 'c':
      return parse_names(optarg, request->names);
   case 's':
      request->set_name = optarg;
      return true;
   case 'j':
      request->json = true;
      return true;
   case 'i':
      if (!parse_duration("--interval", optarg, &request->interval_ns))
         return false;
      return request->interval_ns >= SHORTEST_INTERVAL_NS ||
             !cli_usage_error(
                "--interval must be 1ms or more; for finer detail, "
                "use 'crocus-perf record'");
   case 'n':
      return g_ascii_string_to_unsigned(optarg, 10, 1, G_MAXINT64,
                                        &request->sample_limit, NULL) ||
             !cli_usage_error(
                "--samples takes a whole number above 0, not '%s'", optarg);
   default:
      return !cli_try_help();
   }
}

static const struct option_spec own_options[] = {
   {"counters", 'c', "NAME,...", "these counters instead of an overview",
    .is_letter = true, .kind = VALUE_COUNTERS},
   {"set", 's', "SET", "this metric set; without -c, all of its counters",
    .is_letter = true, .kind = VALUE_SET},
   {"interval", 'i', "SECONDS", "the time between samples (default: 1)",
    .is_letter = true},
   {"samples", 'n', "N", "stop after N samples", .is_letter = true},
   {"json", 'j', .help = "one JSON object for each sample, with totals"},
   {0},
};

static int
command_top(int argc, char **argv)
{
   g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
   struct request request = {names, .interval_ns = NS_PER_S,
                             .sample_limit = G_MAXUINT64};

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (!parse_option(key, &request))
         return CLI_EXIT_USAGE;
   }
   return refuse_extra_arguments(argc, argv, 0) ? CLI_EXIT_USAGE
                                                : top(&request);
}

const struct subcommand top_command = {
   .name = "top",
   .summary = "watch the whole GPU",
   .usage = usage,
   .options = {own_options},
   .main = command_top,
};
