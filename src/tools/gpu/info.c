/* SPDX-License-Identifier: MIT */

/* crocus-perf info: describes the GPU and lists its metric sets, the
 * configurations of its counter hardware.
 */

#include "common.h"

static const char usage[] =
   "Usage: crocus-perf info [OPTION]...\n"
   "Show the GPU, its topology and clocks, and its metric sets. On any GL\n"
   "driver but crocus-perf's, show its sets, limits and known faults.";

static json_t *
describe(const struct crocus_perf_device *device)
{
   const struct crocus_perf_device_info *info = crocus_perf_device_info(device);
   const struct crocus_perf_set *set;
   json_t *sets = json_array();

   for (size_t i = 0; (set = crocus_perf_get_set(device, i)); i++) {
      json_array_append_new(
         sets,
         json_pack("{ss ss ss si sb}", "symbol", set->symbol, "name", set->name,
                   "guid", set->guid, "counters", (int)set->counter_count,
                   "uploaded", crocus_perf_set_kernel_id(device, set) != 0));
   }

   json_t *whole = gpu_json(device);
   json_object_update_new(
      whole,
      json_pack("{ss sI sI si ss? so}", "node", info->node, "safe_span_ns",
                (json_int_t)info->safe_span_ns, "current_gpu_hz",
                (json_int_t)crocus_perf_current_gpu_hz(device), "counters",
                (int)info->counter_count, "missing_permission",
                permission_obstacle(device), "sets", sets));
   return whole;
}

static void
print_device(const struct crocus_perf_device *device)
{
   const struct crocus_perf_device_info *info = crocus_perf_device_info(device);
   g_autofree char *title = gpu_title(device);

   printf("Device     %s\n", title);
   printf("Node       %s\n", info->node);
   printf("PCI id     8086:%04x, revision %u\n", info->pci_id, info->revision);
   printf("Platform   %s, Gen%g\n", info->platform,
          info->generation_x10 / 10.0);
   printf("Topology   slices %u, subslices %u, EUs %u, threads per EU %u\n",
          info->slice_count, info->subslice_count, info->eu_count,
          info->threads_per_eu);
   if (info->max_gpu_hz)
      printf("GPU clock  %.0f to %.0f MHz, now %.0f MHz\n",
             info->min_gpu_hz / 1e6, info->max_gpu_hz / 1e6,
             crocus_perf_current_gpu_hz(device) / 1e6);
   if (info->timestamp_hz)
      printf("Timestamp  %g MHz\n", info->timestamp_hz / 1e6);
   printf("Counters   %zu\n", info->counter_count);
   printf("Sets       %zu\n", info->set_count);
   if (permission_obstacle(device))
      printf("Note       %s\n", permission_obstacle(device));
}

static void
print_sets(const struct crocus_perf_device *device)
{
   const struct crocus_perf_set *set;

   for (size_t i = 0; (set = crocus_perf_get_set(device, i)); i++) {
      if (i == 0)
         printf("\n%-26s %8s  %-8s  %s\n", "SET", "COUNTERS", "UPLOADED",
                "NAME");
      printf("%-26s %8zu  %-8s  %s\n", set->symbol, set->counter_count,
             crocus_perf_set_kernel_id(device, set) ? "yes" : "no", set->name);
   }
}

static int
command_info(int argc, char **argv)
{
   bool json = false;
   for (int key; (key = syntax_next_option(argc, argv)) != -1;)
      json |= key == 'j';
   if (refuse_extra_arguments(argc, argv, 0))
      return CLI_EXIT_USAGE;
   if (driver_is_another())
      return command_info_gl(json);

   g_autoptr(gpu_device) device = gpu_open();
   if (!device)
      return EXIT_FAILURE;

   if (json) {
      print_json(describe(device));
   } else {
      print_device(device);
      print_sets(device);
   }
   return EXIT_SUCCESS;
}

const struct subcommand info_command = {
   .name = "info",
   .summary = "show the GPU and its metric sets",
   .usage = usage,
   .options = {driver_option, json_option},
   .main = command_info,
};
