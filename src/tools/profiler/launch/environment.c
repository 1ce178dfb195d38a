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

/* The array takes the entry over. */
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

   /* Each process's dynamic linker expands $LIB by itself, and so finds the
    * layer of its own width. layers/meson.build makes the links for that.
    */
   g_autofree char *libraries = g_build_filename(layers, "$LIB", NULL);

   /* LD_PRELOAD cannot hold a path with a space. */
   const bool has_space = strchr(layers, ' ');
   if (has_space)
      add(settings, "LD_LIBRARY_PATH", g_strdup(libraries), "");
   add(settings, "LD_PRELOAD",
       g_build_filename(has_space ? "" : libraries, SPOOL_PRELOADED_LIBRARY,
                        NULL),
       "");

   /* First, since ocl-icd hands only the first layer on to child processes. */
   add(settings, queue_api->layer_variable,
       g_build_filename(libraries, queue_api->layer_library, NULL), "");

   /* A loader that takes its layers from manifests looks for them in these
    * folders. Unlike its own variables, this works with every version of it.
    */
   add(settings, "XDG_DATA_DIRS", g_strdup(layers),
       "/usr/local/share:/usr/share");

   /* AddressSanitizer refuses to start behind a preloaded library, in case that
    * replaces malloc(). Ours does not.
    */
   add(settings, "ASAN_OPTIONS", g_strdup("verify_asan_link_order=0"), "");
   add(settings, "TSAN_OPTIONS",
       g_strdup_printf("suppressions=\"%s/tsan.supp\"", layers), "");

   /* Steam's container, pressure-vessel, shares the folders in these lists. It
    * refuses any below /usr, but finds preloaded libraries there by itself.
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
