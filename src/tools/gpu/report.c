/* SPDX-License-Identifier: MIT */

/* crocus-perf report, for a file from `crocus-perf record`: prints the
 * counters' totals, for the whole file or for each interval.
 */

#include "rows.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

const struct option_spec report_recording_options[] = {
   {"counters", 'c', "NAME,...",
    "these counters instead of those that the set lists", .is_letter = true,
    .kind = VALUE_COUNTERS},
   {"interval", 'i', "SECONDS",
    "one line for each interval instead of one total", .is_letter = true},
   {"json", 'j', .help = "print JSON; with -i, one object on each line"},
   {0},
};

struct request {
   const char *path;
   GPtrArray *names;

   /* The time that each line of output covers. 0 means one total for the whole
    * file.
    */
   uint64_t interval_ns;

   bool json;
};

static int
file_error(const struct request *request)
{
   return cli_error("%s: %s", request->path, crocus_perf_last_error());
}

static json_t *
totals_json(const struct crocus_perf_recording_info *info,
            const struct crocus_perf_sample *sample)
{
   json_t *units = json_object();
   for (size_t i = 0; i < sample->counter_count; i++) {
      json_object_set_new(units, sample->counters[i]->symbol,
                          json_string(sample->counters[i]->unit));
   }

   json_t *whole =
      json_pack("{so ss sI sI}", "device", gpu_json(info->device), "set",
                info->set->symbol, "reports", (json_int_t)info->report_count,
                "losses", (json_int_t)info->loss_count);
   json_object_update_new(whole, sample_json(sample));
   json_object_set_new(whole, "units", units);
   return whole;
}

static void
print_totals(const struct crocus_perf_recording_info *info,
             const struct crocus_perf_sample *sample)
{
   g_autofree char *title = gpu_title(info->device);
   int width = strlen("COUNTER");

   printf("Device   %s\n", title);
   printf("Set      %s\n", info->set->symbol);
   printf("Reports  %" PRIu64 " over %.3f s\n", info->report_count,
          (sample->duration_ns + sample->lost_ns) / 1e9);
   printf("Status   %s\n\n", crocus_perf_status_name(sample->status));

   for (size_t i = 0; i < sample->counter_count; i++)
      width = MAX(width, (int)strlen(sample->counters[i]->symbol));
   printf("%-*s %20s %16s  UNIT\n", width, "COUNTER", "VALUE", "PER SECOND");

   for (size_t i = 0; i < sample->counter_count; i++) {
      const double rate = crocus_perf_sample_per_second(sample, i);
      g_autofree char *total_text = sample_total_text(sample, i);
      g_autofree char *rate_text =
         isnan(rate) ? g_strdup("-") : g_strdup_printf("%.0f", rate);
      printf("%-*s %20s %16s  %s\n", width, sample->counters[i]->symbol,
             total_text, rate_text, sample->counters[i]->unit);
   }
}

static int
print_samples(struct crocus_perf_recording *recording,
              const struct request *request)
{
   const struct crocus_perf_recording_info *info =
      crocus_perf_recording_info(recording);
   struct rows rows = {
      .device = info->device, .set = info->set, .json = request->json};
   const struct crocus_perf_sample *sample;
   enum crocus_perf_status ending;
   bool lost_reports = false, too_long = false;
   json_t *totals = NULL;
   uint64_t covered_ns = 0, lost_ns = 0;

   while ((ending = crocus_perf_recording_next(recording, request->interval_ns,
                                               &sample)) == CROCUS_PERF_OK &&
          !ferror(stdout)) {
      if (request->interval_ns)
         rows_print(&rows, sample);
      else if (request->json)
         totals = totals_json(info, sample);
      else
         print_totals(info, sample);
      lost_reports |= sample->status == CROCUS_PERF_REPORTS_LOST;
      too_long |= sample->status == CROCUS_PERF_TOO_LONG;
      covered_ns += sample->duration_ns;
      lost_ns += sample->lost_ns;
   }

   if (totals) {
      json_object_set_new(totals, "whole_file",
                          json_boolean(ending != CROCUS_PERF_BAD_FILE));
      print_json(totals);
   }

   if (lost_reports && covered_ns)
      cli_warning(
         "reports were lost or too far apart, so counters may have wrapped "
         "unseen; the values leave out those gaps, at least %.3f s in all",
         lost_ns / 1e9);
   if (ending == CROCUS_PERF_BAD_FILE)
      return file_error(request);
   if (too_long)
      return cli_error("%s: totals are exact for up to 24 hours; split it with "
                       "--interval",
                       request->path);
   if (covered_ns == 0 && !ferror(stdout))
      return cli_error(
         "%s: the recording has no two reports within %.3g s of each "
         "other, so it measures nothing; record again, for longer or with a "
         "shorter --period",
         request->path,
         crocus_perf_device_info(info->device)->safe_span_ns / 1e9);
   return EXIT_SUCCESS;
}

static bool
select_counters(struct crocus_perf_recording *recording, const GPtrArray *names)
{
   const struct crocus_perf_device *device =
      crocus_perf_recording_info(recording)->device;
   g_autoptr(GPtrArray) counters = g_ptr_array_new();

   /* Accept the name "all", as Intel's tool i915-perf-reader does. Nothing
    * needs to be done for it, because all counters of the recording are
    * selected by default.
    */
   if (names->len == 1 && g_ascii_strcasecmp(names->pdata[0], "all") == 0)
      return true;

   for (unsigned i = 0; i < names->len; i++) {
      const struct crocus_perf_counter *counter =
         crocus_perf_find_counter(device, names->pdata[i]);
      if (!counter)
         return false;
      g_ptr_array_add(counters, (void *)counter);
   }
   return names->len == 0 ||
          crocus_perf_recording_select(recording, (const void *)counters->pdata,
                                       counters->len) == CROCUS_PERF_OK;
}

/* Handles SIGBUS. The recording is mapped into memory, so that signal arrives
 * if the file is truncated or becomes unreadable while it is in use.
 */
static void
exit_on_shortened_file(int signal_number)
{
   static const char message[] = "crocus-perf: the recording became shorter or "
                                 "unreadable while it was being read; try "
                                 "again once nothing is writing to it\n";

   G_GNUC_UNUSED const ssize_t written_B =
      write(STDERR_FILENO, message, sizeof(message) - 1);
   _exit(EXIT_FAILURE);
}

static int
report_from(int fd, const struct request *request)
{
   struct crocus_perf_recording *recording;
   signal(SIGBUS, exit_on_shortened_file);
   if (crocus_perf_recording_open(fd, CROCUS_PERF_RECORDING_MAP, &recording) !=
       CROCUS_PERF_OK)
      return file_error(request);

   const struct crocus_perf_recording_info *info =
      crocus_perf_recording_info(recording);
   if (info->other_guid)
      cli_warning(
         "%s was recorded with another version of the set %s; counters "
         "that only this set supplies may mean something else",
         request->path, info->set->symbol);

   const int result = select_counters(recording, request->names)
                         ? print_samples(recording, request)
                         : gpu_error();
   crocus_perf_recording_close(recording);
   return result;
}

static int
report(const struct request *request)
{
   if (strcmp(request->path, "-") == 0)
      return report_from(STDIN_FILENO, request);

   const int fd = open(request->path, O_RDONLY | O_CLOEXEC);
   if (fd < 0)
      return cli_error("cannot read %s: %s", request->path, strerror(errno));
   const int result = report_from(fd, request);
   close(fd);
   return result;
}

int
command_report_recording(int argc, char **argv)
{
   g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
   struct request request = {.names = names};

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      switch (key) {
      case 'c':
         if (!parse_names(optarg, names))
            return CLI_EXIT_USAGE;
         break;
      case 'i':
         if (!parse_duration("--interval", optarg, &request.interval_ns))
            return CLI_EXIT_USAGE;
         break;
      case 'j':
         request.json = true;
         break;
      }
   }
   if (optind == argc)
      return cli_usage_error(
         "no recording given; name a file from 'crocus-perf record'");

   request.path = argv[optind];
   return refuse_extra_arguments(argc, argv, 1) ? CLI_EXIT_USAGE
                                                : report(&request);
}
