/* SPDX-License-Identifier: MIT */

#include "driver.h"

#include <crocus-perf.h>
#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "cli.h"
#include "driver_trial.h"
#include "format.h"
#include "nearest.h"

#define SIMULATOR_LIBRARY "libcrocus-sim.so"
#define LOADER_OVERRIDE   "MESA_LOADER_DRIVER_OVERRIDE"
#define INTEL_VENDOR_ID   0x8086
#define MAX_GPUS          64

enum driver {
   DRIVER_SYSTEM,
   DRIVER_CROCUS,
   DRIVER_IRIS,
   DRIVER_ANY,
};

const char *const driver_choices[] = {
   [DRIVER_SYSTEM] = "system",
   [DRIVER_CROCUS] = "crocus",
   [DRIVER_IRIS] = "iris",
   [DRIVER_ANY] = NULL,
};

/* The names of the GPU models that --simulate accepts, separated by spaces.
 * Each string is printed as one line of --help.
 */
static const char *const simulated_devices[] = {
   "i965 g45 ilk snb ivb byt hsw hsw-gt1 hsw-gt2 hsw-gt3 chv",
   "bdw bdw-gt2 bdw-gt3",
   "skl skl-gt3 skl-gt4 kbl cfl bxt glk",
   "icl icl-48 ehl tgl tgl-80 tgl-gt1 rkl adl rpl",
   "mtl lnl tgl-xe",
};

static enum driver chosen = DRIVER_ANY;
static enum driver decided = DRIVER_SYSTEM;

static bool system_has_module;

/* True if the machine's GPU is a Broadwell. Both crocus and iris can drive that
 * GPU, so on it alone Mesa has to be told which of them to load.
 */
static bool is_broadwell;

bool
driver_choose(const char *name)
{
   for (enum driver each = DRIVER_SYSTEM; each <= DRIVER_IRIS; each++) {
      if (g_ascii_strcasecmp(name, driver_choices[each]) == 0) {
         chosen = each;
         return true;
      }
   }
   cli_usage_error("--driver takes system, crocus or iris, not '%s'", name);
   return false;
}

bool
driver_is_private(void)
{
   return decided != DRIVER_SYSTEM;
}

bool
driver_has_module(void)
{
   return driver_is_private() || system_has_module;
}

const char *
driver_name(void)
{
   return driver_choices[decided];
}

bool
driver_has_intel_gpu(void)
{
   drmDevice *gpus[MAX_GPUS];
   const int found = drmGetDevices2(0, gpus, MAX_GPUS);
   const int count = CLAMP(found, 0, MAX_GPUS);
   bool has_intel = false;

   for (int i = 0; i < count; i++) {
      has_intel |= gpus[i]->bustype == DRM_BUS_PCI &&
                   gpus[i]->deviceinfo.pci->vendor_id == INTEL_VENDOR_ID;
   }
   drmFreeDevices(gpus, count);
   return has_intel;
}

/* Whether the system's Mesa has this project's counter code for this machine's
 * GPU. Mesa's version number does not show that, so this creates a context in a
 * child process and asks the driver.
 */
static bool
try_system_driver(bool is_headless)
{
   struct crocus_perf_device *device;
   const bool has_counters =
      crocus_perf_open(NULL, &device) == CROCUS_PERF_OK &&
      crocus_perf_device_info(device)->counter_count;
   crocus_perf_close(device);
   return has_counters && driver_trial(driver_trial_platform(is_headless),
                                       NULL) == TRIAL_WITH_MODULE;
}

bool
driver_is_another(void)
{
   if (chosen != DRIVER_ANY)
      return chosen == DRIVER_SYSTEM &&
             !try_system_driver(driver_is_simulated());

   struct crocus_perf_device *device;
   const bool has_our_gpu = crocus_perf_open(NULL, &device) == CROCUS_PERF_OK;
   if (!has_our_gpu && driver_has_intel_gpu())
      cli_note("%s", crocus_perf_last_error());
   crocus_perf_close(device);
   return !has_our_gpu;
}

static enum driver
driver_of_broadwell(void)
{
   if (chosen != DRIVER_ANY)
      return chosen;
   if (g_strcmp0(getenv(LOADER_OVERRIDE), "crocus") == 0)
      return DRIVER_CROCUS;
   if (g_strcmp0(getenv(LOADER_OVERRIDE), "iris") == 0)
      return DRIVER_IRIS;
   return driver_is_simulated() ? DRIVER_CROCUS : DRIVER_IRIS;
}

/* Finds out whether crocus or iris drives the machine's GPU, and stores that in
 * "decided" as the GL driver that programs will get. Leaves "decided" unchanged
 * if neither does. If the user asked with --driver for one that does not drive
 * the GPU, prints an error and returns false.
 */
static bool
match_gpu(void)
{
   struct crocus_perf_device *device;
   if (crocus_perf_open(NULL, &device) != CROCUS_PERF_OK) {
      if (chosen != DRIVER_ANY) {
         cli_error("--driver %s: %s", driver_choices[chosen],
                   crocus_perf_last_error());
         return false;
      }
      if (driver_has_intel_gpu())
         cli_note("%s", crocus_perf_last_error());
      return true;
   }

   const struct crocus_perf_device_info *info = crocus_perf_device_info(device);
   is_broadwell = strcmp(info->platform, "bdw") == 0;
   decided = is_broadwell                 ? driver_of_broadwell()
             : info->generation_x10 <= 80 ? DRIVER_CROCUS
                                          : DRIVER_IRIS;

   const bool agrees = chosen == DRIVER_ANY || chosen == decided;
   if (!agrees)
      cli_error("%s does not drive %s; %s does", driver_choices[chosen],
                info->name, driver_name());
   crocus_perf_close(device);
   return agrees;
}

bool
driver_decide(bool is_headless)
{
   is_headless |= driver_is_simulated();
   system_has_module = (chosen == DRIVER_ANY || chosen == DRIVER_SYSTEM) &&
                       try_system_driver(is_headless);
   if (chosen != DRIVER_SYSTEM && !system_has_module && !match_gpu())
      return false;

   /* Check that our own build of Mesa can create a context. It has only the
    * drivers crocus and iris, so it fails if the display is Xvfb or is driven
    * by a different GPU.
    */
   if (driver_is_private() && !driver_is_simulated() &&
       driver_trial(driver_trial_platform(is_headless),
                    driver_select_private_mesa) == TRIAL_NO_CONTEXT) {
      if (chosen != DRIVER_ANY) {
         cli_error("our %s gives no GL context on this display, which may be "
                   "driven by another GPU or by none; try --driver system",
                   driver_name());
         return false;
      }
      decided = DRIVER_SYSTEM;
   }

   if (driver_is_private())
      cli_note("using our %s driver", driver_name());
   else
      cli_note("using the system's driver%s",
               system_has_module ? ", which has our counter module" : "");
   return true;
}

bool
driver_select_private_mesa(void)
{
   g_autofree char *libraries = cli_private_path("");
   g_autofree char *backends = libraries ? cli_private_path("gbm") : NULL;
   g_autofree char *vendor = backends ? cli_private_path("50_mesa.json") : NULL;
   if (!vendor)
      return false;

   cli_prepend_env("LD_LIBRARY_PATH", libraries);
   setenv("GBM_BACKENDS_PATH", backends, true);
   setenv("__EGL_VENDOR_LIBRARY_FILENAMES", vendor, true);
   if (is_broadwell)
      setenv(LOADER_OVERRIDE, driver_name(), true);
   else if (chosen != DRIVER_ANY || driver_is_simulated())
      unsetenv(LOADER_OVERRIDE);
   if (is_broadwell && decided == DRIVER_CROCUS)
      setenv("CROCUS_GEN8", "1", true);
   return true;
}

bool
driver_is_simulated(void)
{
   return dlsym(RTLD_DEFAULT, "crocus_sim_set") != NULL;
}

/* Sets the environment for programs that must render without a display. By
 * default, piglit and apitrace need an X server, so they must be told to use
 * another window-system platform. That is normally surfaceless EGL. If
 * GALLIUM_HUD is set it has to be GBM, because Mesa draws its HUD only into a
 * window, and the surfaceless platform has no windows.
 */
void
driver_choose_platforms(void)
{
   const char *hud = getenv("GALLIUM_HUD");
   const char *platform = hud && hud[0] ? "gbm" : "surfaceless_egl";

   if (driver_is_simulated()) {
      setenv("EGL_PLATFORM", "surfaceless", false);
      setenv("WAFFLE_GBM_DEVICE", "/dev/dri/renderD128", false);
   } else if (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY")) {
      return;
   }
   setenv("PIGLIT_PLATFORM", platform, false);
   setenv("WAFFLE_PLATFORM", platform, false);
}

void
driver_print_simulated_devices(FILE *out)
{
   fputs("Simulated devices:\n", out);
   for (size_t i = 0; i < G_N_ELEMENTS(simulated_devices); i++)
      fprintf(out, "  %s\n", simulated_devices[i]);
}

char **
driver_simulated_devices(void)
{
   g_autoptr(GString) all = g_string_new(NULL);
   for (size_t i = 0; i < G_N_ELEMENTS(simulated_devices); i++)
      g_string_append_printf(all, "%s%s", i ? " " : "", simulated_devices[i]);
   return g_strsplit(all->str, " ", -1);
}

/* Returns the short name that --simulate expects for a GPU's full name, such as
 * "hsw" for "Haswell" and "tgl" for "tiger-lake", to suggest it in an error
 * message. Returns NULL for any other text.
 */
static const char *
device_for_full_name(const char *name)
{
   /* clang-format off */
   static const char *const devices[][2] = {
      {"ironlake", "ilk"},   {"sandybridge", "snb"}, {"ivybridge", "ivb"},
      {"baytrail", "byt"},   {"haswell", "hsw"},     {"cherryview", "chv"},
      {"broadwell", "bdw"},  {"skylake", "skl"},     {"kabylake", "kbl"},
      {"coffeelake", "cfl"}, {"broxton", "bxt"},     {"geminilake", "glk"},
      {"icelake", "icl"},    {"elkhartlake", "ehl"}, {"tigerlake", "tgl"},
      {"rocketlake", "rkl"}, {"alderlake", "adl"},   {"raptorlake", "rpl"},
      {"meteorlake", "mtl"}, {"lunarlake", "lnl"},
   };
   /* clang-format on */

   g_autofree char *spaced = g_strdelimit(g_strdup(name), "-_", ' ');
   g_autofree char *key = format_name_key(spaced);
   for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
      if (g_str_has_prefix(key, devices[i][0]))
         return devices[i][1];
   }
   return NULL;
}

/* If no simulated device has this name, prints an error and returns false. */
static bool
check_simulated_device(const char *wanted)
{
   g_auto(GStrv) names = driver_simulated_devices();
   g_autoptr(GPtrArray) known = g_ptr_array_new();
   for (char **name = names; *name; name++) {
      if (g_ascii_strcasecmp(*name, wanted) == 0)
         return true;
      g_ptr_array_add(known, *name);
   }

   const char *meant = device_for_full_name(wanted);
   g_autofree char *hint =
      meant ? g_strdup_printf("; use its short name, %s", meant)
            : nearest_hint(wanted, known);
   cli_error("no simulated device is called '%s'%s", wanted, hint);
   driver_print_simulated_devices(stderr);
   return false;
}

/* Sets the environment so that the next exec() loads the simulator. On failure,
 * prints an error and returns false.
 */
static bool
preload_simulator(void)
{
   /* A build without Mesa (-Ddriver=false) has no simulator, and no built-in
    * lists of each GPU model's counters either. Detect such a build by asking
    * for Haswell's list, as any model would do. In such a build the call fails,
    * with a message that explains what is missing.
    */
   struct crocus_perf_device *catalog;
   if (crocus_perf_open_catalog("hsw", &catalog) != CROCUS_PERF_OK) {
      cli_error("--simulate: %s", crocus_perf_last_error());
      return false;
   }
   crocus_perf_close(catalog);

   /* The simulator's path may contain a space, which LD_PRELOAD does not allow.
    * So LD_PRELOAD gets only the file name, and LD_LIBRARY_PATH gets the
    * folder. That folder is separate from the one with crocus-perf's own build
    * of Mesa, which must not be on LD_LIBRARY_PATH if the user chose --driver
    * system.
    */
   g_autofree char *link = cli_private_path("simulator/" SIMULATOR_LIBRARY);
   g_autofree char *folder = link ? cli_private_path("simulator") : NULL;
   if (!folder)
      return false;

   cli_prepend_env("LD_LIBRARY_PATH", folder);
   cli_prepend_env("LD_PRELOAD", SIMULATOR_LIBRARY);
   return true;
}

int
driver_enter_simulator(const char *wanted, char **argv)
{
   if (!check_simulated_device(wanted))
      return CLI_EXIT_USAGE;

   g_autofree char *device = g_ascii_strdown(wanted, -1);
   const char *preloaded = getenv("LD_PRELOAD");
   if (g_strcmp0(getenv("CROCUS_SIM_DEVICE"), device) == 0 && preloaded &&
       strstr(preloaded, SIMULATOR_LIBRARY)) {
      return driver_is_simulated()
                ? EXIT_SUCCESS
                : cli_error("cannot load " SIMULATOR_LIBRARY);
   }

   if (!preload_simulator())
      return EXIT_FAILURE;
   setenv("CROCUS_SIM_DEVICE", device, true);

   g_autofree char *self = realpath("/proc/self/exe", NULL);
   if (self)
      execv(self, argv);
   return cli_error("cannot restart on the simulated device: %s",
                    strerror(errno));
}
