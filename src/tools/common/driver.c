/* SPDX-License-Identifier: MIT */

#include "driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli.h"

#define SIMULATOR_LIBRARY "libcrocus-sim.so"

static const char *const simulated_devices[] = {
   "hsw", "hsw-gt1", "hsw-gt2", "hsw-gt3", "bdw", "bdw-gt2", "bdw-gt3", "chv",
   "snb", "ivb",     "byt",     "ilk",     "g45", "i965",    NULL,
};

void
driver_print_simulated_devices(FILE *out)
{
   fputs("Simulated devices:\n ", out);
   for (const char *const *device = simulated_devices; *device; device++)
      fprintf(out, " %s", *device);
   fputc('\n', out);
}

bool
driver_select_private_mesa(void)
{
   char *libraries = cli_private_path("");
   char *backends = libraries ? cli_private_path("gbm") : NULL;
   char *vendor = backends ? cli_private_path("50_mesa.json") : NULL;
   const bool complete = vendor != NULL;

   if (complete) {
      cli_prepend_env("LD_LIBRARY_PATH", libraries);
      setenv("GBM_BACKENDS_PATH", backends, true);
      setenv("__EGL_VENDOR_LIBRARY_FILENAMES", vendor, true);
   }
   free(vendor);
   free(backends);
   free(libraries);
   return complete;
}

bool
driver_is_simulated(void)
{
   return dlsym(RTLD_DEFAULT, "crocus_sim_set") != NULL;
}

int
driver_enter_simulator(const char *wanted, char **argv)
{
   const char *const *device = simulated_devices;
   while (*device && strcasecmp(*device, wanted) != 0)
      device++;
   if (!*device) {
      cli_error("no simulated device is called '%s'", wanted);
      driver_print_simulated_devices(stderr);
      return CLI_EXIT_USAGE;
   }

   const char *current = getenv("CROCUS_SIM_DEVICE");
   const char *preloaded = getenv("LD_PRELOAD");
   if (current && strcmp(current, *device) == 0 && preloaded &&
       strstr(preloaded, SIMULATOR_LIBRARY)) {
      return driver_is_simulated()
                ? EXIT_SUCCESS
                : cli_error("cannot load " SIMULATOR_LIBRARY);
   }

   char *library = cli_private_path(SIMULATOR_LIBRARY);
   const bool installed = library != NULL;
   free(library);
   if (!installed || !driver_select_private_mesa())
      return EXIT_FAILURE;

   /* By bare name, since LD_PRELOAD cannot hold a path with a space. */
   cli_prepend_env("LD_PRELOAD", SIMULATOR_LIBRARY);
   setenv("CROCUS_SIM_DEVICE", *device, true);
   if (strncmp(*device, "bdw", 3) == 0) {
      setenv("MESA_LOADER_DRIVER_OVERRIDE", "crocus", true);
      setenv("CROCUS_GEN8", "1", true);
   }

   char *self = realpath("/proc/self/exe", NULL);
   if (self)
      execv(self, argv);
   cli_error("cannot restart on the simulated device: %s", strerror(errno));
   free(self);
   return EXIT_FAILURE;
}
