/* SPDX-License-Identifier: MIT */

/* crocus-perf record: writes the whole GPU's periodic counter values to a file,
 * in the format of IGT's i915-perf-recorder.
 */

#include "common.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define STOP_CHECK_NS (50 * NS_PER_MS)

static const char usage[] =
   "Usage: crocus-perf record [OPTION]... -o FILE\n"
   "Record the whole GPU's counters in IGT's i915-perf format, for "
   "'crocus-perf\n"
   "report', i915-perf-reader or GPUVis. Ctrl-C ends it with a valid file.";

struct request {
   const char *path;
   const char *set_name;

   /* How long to record. 0 means until a signal such as Ctrl-C arrives. */
   uint64_t duration_ns;

   uint64_t period_ns;
   bool json;
};

static bool
is_stdout(const struct request *request)
{
   return strcmp(request->path, "-") == 0;
}

static bool
write_all(int fd, const char *bytes, size_t size_B)
{
   while (size_B > 0) {
      const ssize_t written_B = TEMP_FAILURE_RETRY(write(fd, bytes, size_B));
      if (written_B < 0)
         return false;
      bytes += written_B;
      size_B -= written_B;
   }
   return true;
}

/* Writes the counter values that the recorder collects to fd, until duration_ns
 * has passed (0 means no limit) or a signal such as Ctrl-C asks to stop.
 * Returns false, with errno set, if a write fails.
 */
static bool
copy_recording(struct crocus_perf_device *device,
               struct crocus_perf_recorder *recorder, int fd,
               uint64_t duration_ns)
{
   const uint64_t end_ns =
      duration_ns ? monotonic_ns() + duration_ns : UINT64_MAX;

   for (;;) {
      pause_if_requested(device);

      const uint64_t now_ns = monotonic_ns();
      const bool over = now_ns >= end_ns || stop_requested();
      const void *bytes;
      size_t size_B;

      if (over)
         crocus_perf_recorder_stop(recorder);
      if (crocus_perf_recorder_read(recorder,
                                    over ? STOP_CHECK_NS
                                         : MIN(end_ns - now_ns, STOP_CHECK_NS),
                                    &bytes, &size_B) == CROCUS_PERF_END)
         return true;
      if (!write_all(fd, bytes, size_B))
         return false;
   }
}

static int
print_outcome(const struct crocus_perf_recording_info *info,
              const struct request *request)
{
   if (info->report_count < 2)
      return cli_error("the GPU sent no reports, so %s measures nothing; run "
                       "'crocus-perf doctor'",
                       request->path);
   if (info->loss_count)
      cli_warning(
         "the recording has %" PRIu64
         " %s. A system suspend or Ctrl-Z causes a gap, and so does the kernel "
         "losing OA reports. If it was the kernel, a longer --period may help",
         info->loss_count, info->loss_count == 1 ? "gap" : "gaps");

   if (request->json) {
      print_json(json_pack(
         "{so ss sI sI sI sI}", "device", gpu_json(info->device), "set",
         info->set->symbol, "period_ns", (json_int_t)info->period_ns, "reports",
         (json_int_t)info->report_count, "losses", (json_int_t)info->loss_count,
         "bytes", (json_int_t)info->size_B));
   } else {
      cli_note("wrote %" PRIu64 " reports, %.1f MB, to %s", info->report_count,
               info->size_B / 1e6, request->path);
   }
   return EXIT_SUCCESS;
}

static int
record_with(struct crocus_perf_device *device,
            struct crocus_perf_recorder *recorder,
            const struct request *request)
{
   const struct crocus_perf_recording_info *info =
      crocus_perf_recorder_info(recorder);
   g_autofree char *title = gpu_title(info->device);

   catch_stop_signals();
   catch_pause_signal();
   signal(SIGXFSZ, SIG_IGN);

   /* Open the file only now that recording has started. Opening truncates it,
    * and an earlier recording must not be lost if the GPU's counters turn out
    * to be unavailable.
    */
   const int fd =
      is_stdout(request)
         ? dup(STDOUT_FILENO)
         : open(request->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
   if (fd < 0)
      return cli_error("cannot write %s: %s", request->path, strerror(errno));

   cli_note("recording %s every %.3g ms on %s; Ctrl-C stops", info->set->symbol,
            info->period_ns / 1e6, title);

   int error =
      copy_recording(device, recorder, fd, request->duration_ns) ? 0 : errno;
   if (close(fd) != 0 && !error)
      error = errno;
   if (error)
      return cli_error(
         "cannot write %s: %s; 'crocus-perf report' reads the part "
         "that is there",
         request->path, strerror(error));
   return print_outcome(info, request);
}

static int
record(const struct request *request)
{
   g_autoptr(gpu_device) device = gpu_open_with_sets();
   if (!device)
      return EXIT_FAILURE;

   if (!request->path)
      return cli_usage_error("name the file to write with -o");
   if (is_stdout(request) && (request->json || isatty(STDOUT_FILENO)))
      return cli_usage_error("-o - needs a pipe or a file as standard output, "
                             "and cannot be used with --json");

   const struct crocus_perf_set *set =
      crocus_perf_find_set(device, request->set_name);
   struct crocus_perf_recorder *recorder;
   if (!set || crocus_perf_recorder_create(device, set, request->period_ns,
                                           &recorder) != CROCUS_PERF_OK)
      return gpu_error();

   const int result = record_with(device, recorder, request);
   crocus_perf_recorder_destroy(recorder);
   return result;
}

static const struct option_spec own_options[] = {
   {"output", 'o', "FILE", "the file to write; - for standard output",
    .is_letter = true, .kind = VALUE_FILE},
   {"set", 's', "SET", "the metric set (default: RenderBasic)",
    .is_letter = true, .kind = VALUE_SET},
   {"duration", 'd', "SECONDS", "stop after this time (default: at Ctrl-C)",
    .is_letter = true},
   {"period", 'p', "SECONDS", "the longest time between reports (default: 1ms)",
    .is_letter = true},
   {"json", 'j', .help = "print the summary as JSON"},
   {0},
};

static int
command_record(int argc, char **argv)
{
   struct request request = {.set_name = "RenderBasic", .period_ns = NS_PER_MS};

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      switch (key) {
      case 'o':
         request.path = optarg;
         break;
      case 's':
         request.set_name = optarg;
         break;
      case 'd':
         if (!parse_duration("--duration", optarg, &request.duration_ns))
            return CLI_EXIT_USAGE;
         break;
      case 'p':
         if (!parse_duration("--period", optarg, &request.period_ns))
            return CLI_EXIT_USAGE;
         break;
      case 'j':
         request.json = true;
         break;
      }
   }
   return refuse_extra_arguments(argc, argv, 0) ? CLI_EXIT_USAGE
                                                : record(&request);
}

const struct subcommand record_command = {
   .name = "record",
   .summary = "record the whole GPU's counters",
   .usage = usage,
   .options = {own_options},
   .main = command_record,
};
