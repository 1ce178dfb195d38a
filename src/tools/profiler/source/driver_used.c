/* SPDX-License-Identifier: MIT */

#include "driver_used.h"

#include <stdlib.h>
#include <string.h>

#include "common/cli.h"

/* In the build folder, the private folder holds links to the libraries. */
static bool
is_private_library(const char *library)
{
   g_autofree char *folder = library[0] ? cli_private_path("") : NULL;
   if (!folder)
      return false;

   g_autofree char *name = g_path_get_basename(library);
   g_autofree char *path = g_build_filename(folder, name, NULL);
   g_autofree char *ours = realpath(path, NULL);
   return g_strcmp0(ours, library) == 0;
}

const char *
driver_used_by(const struct profile *profile, const struct record *context)
{
   /* A Mesa that the user's own environment loads is the system's, wherever its
    * files lie.
    */
   if (profile->system_has_module || !is_private_library(context->texts[2]))
      return "system";

   const char *name = context->texts[3];
   return strcmp(name, "crocus") == 0 ? "crocus"
          : strcmp(name, "iris") == 0 ? "iris"
                                      : "unknown";
}
