/* SPDX-License-Identifier: MIT */

/* crocus-perf setup: uploads every metric set (configuration of the counter
 * hardware) to the kernel. Only a privileged user can upload one. On Haswell
 * and Gen12, any user can then use the uploaded sets to measure their own
 * programs.
 */

#include "common.h"

#define RETRY_US 250000

static const char usage[] =
   "Usage: crocus-perf setup [OPTION]...\n"
   "As root, upload all metric sets. On Haswell and Gen12 every user "
   "can\n"
   "then measure their own programs, with dev.i915.perf_stream_paranoid left "
   "alone.\n"
   "The sets last until the next boot; to repeat this at each boot, run\n"
   "'systemctl enable crocus-perf-setup'.";

static void
wait_for_gpu(uint64_t wait_ns)
{
   struct crocus_perf_device *device = NULL;

   for (const uint64_t end_ns = monotonic_ns() + wait_ns;
        monotonic_ns() < end_ns &&
        crocus_perf_open(NULL, &device) == CROCUS_PERF_NO_DEVICE;)
      g_usleep(RETRY_US);
   crocus_perf_close(device);
}

static void
print_outcome(const struct crocus_perf_device *device, size_t uploaded)
{
   const struct crocus_perf_device_info *info = crocus_perf_device_info(device);
   g_autofree char *title = gpu_title(device);

   printf("%s: uploaded %zu sets; the kernel now holds all %zu.\n", title,
          uploaded, info->set_count);

   const char *scope = gpu_unprivileged_scope(info);
   if (scope)
      printf("Until the next boot, every user's program can measure %s.\n",
             scope);
   else
      printf("On Gen%g that is not enough for other users: they need "
             "CAP_PERFMON, or\n'sysctl dev.i915.perf_stream_paranoid=0'.\n",
             info->generation_x10 / 10.0);
}

static int
upload_all(struct crocus_perf_device *device, bool json)
{
   json_auto_t *sets = json_array();
   const struct crocus_perf_set *set;
   size_t uploaded = 0;
   int result = EXIT_SUCCESS;

   for (size_t i = 0; (set = crocus_perf_get_set(device, i)); i++) {
      const bool is_new = crocus_perf_set_kernel_id(device, set) == 0;
      const enum crocus_perf_status status =
         crocus_perf_upload_set(device, set);
      if (status == CROCUS_PERF_DENIED)
         return cli_error("only root may upload metric sets: run 'sudo "
                          "crocus-perf setup'");
      if (status != CROCUS_PERF_OK)
         result = cli_error("%s: %s", set->symbol, crocus_perf_last_error());

      uploaded += is_new;
      json_array_append_new(
         sets,
         json_pack("{ss ss sI sb}", "symbol", set->symbol, "guid", set->guid,
                   "id", (json_int_t)crocus_perf_set_kernel_id(device, set),
                   "new", is_new));
   }

   if (result == EXIT_SUCCESS && json)
      print_json(
         json_pack("{so sO}", "device", gpu_json(device), "sets", sets));
   else if (result == EXIT_SUCCESS)
      print_outcome(device, uploaded);
   return result;
}

static const struct option_spec own_options[] = {
   {"wait", 'w', "SECONDS", "wait this long for the GPU to appear",
    .is_letter = true},
   {0},
};

static int
command_setup(int argc, char **argv)
{
   uint64_t wait_ns = 0;
   bool json = false;

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (key == 'j')
         json = true;
      else if (!parse_duration("--wait", optarg, &wait_ns))
         return CLI_EXIT_USAGE;
   }
   if (refuse_extra_arguments(argc, argv, 0))
      return CLI_EXIT_USAGE;

   wait_for_gpu(wait_ns);
   g_autoptr(gpu_device) device = gpu_open_with_sets();
   return device ? upload_all(device, json) : EXIT_FAILURE;
}

const struct subcommand setup_command = {
   .name = "setup",
   .summary = "upload the metric sets, for unprivileged users",
   .usage = usage,
   .options = {own_options, json_option},
   .main = command_setup,
};
