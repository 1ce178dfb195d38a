/* SPDX-License-Identifier: MIT */

/*
 * Usage: iris-choice PCI_ID i915|xe
 *
 * Prints the module to which iris's entry points lead for that GPU. The
 * simulator cannot run iris on xe, so this gives them a screen of its own.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "iris_context.h"
#include "iris_monitor.h"
#include "iris_perf_monitor.h"
#include "iris_screen.h"

/* The linker puts these in the place of Mesa's module. */
int
__wrap_iris_get_monitor_group_info(struct pipe_screen *pscreen, unsigned index,
                                   struct pipe_driver_query_group_info *info);
void __wrap_iris_init_perfquery_functions(struct pipe_context *ctx);

int
__wrap_iris_get_monitor_group_info(struct pipe_screen *pscreen, unsigned index,
                                   struct pipe_driver_query_group_info *info)
{
   puts("screen: intel_perf");
   return 0;
}

void
__wrap_iris_init_perfquery_functions(struct pipe_context *ctx)
{
   puts("context: intel_perf");
}

int
main(int argc, char **argv)
{
   static struct intel_device_info info;
   static struct iris_screen screen = {.devinfo = &info};
   static struct iris_context ice = {.ctx.screen = &screen.base};

   if (argc != 3 || !intel_get_device_info_from_pci_id(
                       (int)strtol(argv[1], NULL, 16), &info))
      return 2;
   info.kmd_type =
      strcmp(argv[2], "xe") == 0 ? INTEL_KMD_TYPE_XE : INTEL_KMD_TYPE_I915;

   if (iris_perf_get_monitor_group_info(&screen.base, 0, NULL) > 0)
      puts("screen: OA module");
   iris_perf_init_context(&ice.ctx);
   if (ice.ctx.begin_intel_perf_query)
      puts("context: OA module");
   return 0;
}
