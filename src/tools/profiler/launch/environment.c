/* SPDX-License-Identifier: MIT */

#include "environment.h"

#include <stdlib.h>
#include <string.h>

#include "profiler/api/apis.h"

static void
clear_setting(void *data)
{
   g_free(((struct setting *)data)->entry);
}

/* Takes ownership of "entry". */
static void
add(GArray *settings, const char *variable, char *entry,
    const char *default_list)
{
   const struct setting setting = {variable, entry, default_list};
   g_array_append_val(settings, setting);
}

GArray *
environment_for_layers(const char *layers, const char *spool)
{
   GArray *settings = g_array_new(false, false, sizeof(struct setting));
   g_array_set_clear_func(settings, clear_setting);
   add(settings, SPOOL_VARIABLE, g_strdup(spool), NULL);

   /* The dynamic linker expands $LIB differently in 32-bit and 64-bit
    * processes, so each process finds the build of our libraries that fits it.
    * layers/meson.build creates a link for each possible expansion.
    */
   g_autofree char *libraries = g_build_filename(layers, "$LIB", NULL);

   /* LD_PRELOAD splits paths at spaces. If the folder has one, preload the bare
    * file name, and let LD_LIBRARY_PATH supply the folder.
    */
   const bool has_space = strchr(layers, ' ');
   if (has_space)
      add(settings, "LD_LIBRARY_PATH", g_strdup(libraries), "");
   add(settings, "LD_PRELOAD",
       g_build_filename(has_space ? "" : libraries, SPOOL_PRELOADED_LIBRARY,
                        NULL),
       "");

   /* The loader of the compute API reads a list of layers (libraries that
    * intercept the API's calls) from an environment variable. Ours must be
    * first in that list, because one such loader, ocl-icd, passes only the
    * first entry on to child processes.
    */
   add(settings, queue_api->layer_variable,
       g_build_filename(libraries, queue_api->layer_library, NULL), "");

   /* One graphics API's loader automatically starts every layer (a library that
    * intercepts the API's calls) whose manifest file it finds below a folder of
    * XDG_DATA_DIRS. So add the folder that has our manifest. Unlike the
    * loader's own environment variables, this works with all versions of the
    * loader.
    */
   add(settings, "XDG_DATA_DIRS", g_strdup(layers),
       "/usr/local/share:/usr/share");

   /* AddressSanitizer refuses to start after a preloaded library, in case that
    * library replaces malloc(). Ours does not, so turn the check off.
    */
   add(settings, "ASAN_OPTIONS", g_strdup("verify_asan_link_order=0"), "");
   add(settings, "TSAN_OPTIONS",
       g_strdup_printf("suppressions=\"%s/tsan.supp\"", layers), "");

   /* Steam's container, pressure-vessel, shares the folders that these two
    * variables list. It refuses to share a folder below /usr. If our libraries
    * are installed there, they need no entry, because it finds preloaded
    * libraries in /usr by itself.
    */
   add(settings, "PRESSURE_VESSEL_FILESYSTEMS_RW", g_strdup(spool), "");
   if (!g_str_has_prefix(layers, "/usr/"))
      add(settings, "PRESSURE_VESSEL_FILESYSTEMS_RO", g_strdup(layers), "");
   return settings;
}

char *
setting_value(const struct setting *setting, const char *old)
{
   const char *rest =
      setting->default_list && old && old[0] ? old : setting->default_list;
   return g_strjoin(":", setting->entry, rest && rest[0] ? rest : NULL, NULL);
}

void
environment_apply(const GArray *settings)
{
   for (unsigned i = 0; i < settings->len; i++) {
      const struct setting *setting =
         &g_array_index(settings, struct setting, i);
      g_autofree char *value =
         setting_value(setting, getenv(setting->variable));
      setenv(setting->variable, value, true);
   }
}
