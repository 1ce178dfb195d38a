/* SPDX-License-Identifier: MIT */

#include "other_apis.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "capture/session.h"

static bool
is_set(const char *variable)
{
   const char *value = getenv(variable);
   return value && value[0];
}

static bool
can_find_manifest(void)
{
   for (const char *at = getenv("XDG_DATA_DIRS"); at && *at;) {
      char path[PATH_MAX];
      const int length = (int)strcspn(at, ":");
      snprintf(path, sizeof(path), "%.*s/" LAYER_VULKAN_MANIFEST, length, at);
      if (access(path, R_OK) == 0)
         return true;
      at += length + (at[length] == ':');
   }
   return false;
}

/* Returns the name of an environment variable whose value may stop the API's
 * loader from loading our layer, or "" if there is none.
 */
static const char *
find_wrong_variable(enum layer_api api)
{
   if (api == LAYER_API_OPENCL) {
      const char *layers = getenv("OPENCL_LAYERS");
      return layers && strstr(layers, "libcrocus-perf-") ? "" : "OPENCL_LAYERS";
   }

   static const char *const switches[] = {"CROCUS_PERF_DISABLE_VULKAN",
                                          "VK_LOADER_LAYERS_DISABLE",
                                          "VK_IMPLICIT_LAYER_PATH"};
   for (size_t i = 0; i < sizeof(switches) / sizeof(switches[0]); i++) {
      if (is_set(switches[i]))
         return switches[i];
   }
   return can_find_manifest() ? "" : "XDG_DATA_DIRS";
}

void
other_apis_note_use(enum layer_api api)
{
   struct spool_session *session = session_get();
   if (!session)
      return;

   const int saved_errno = errno;
   const char *variable = find_wrong_variable(api);
   if (variable[0])
      strncpy(session->wrong_variable[api], variable,
              sizeof(session->wrong_variable[api]) - 1);
   session->uses_api[api] = true;
   errno = saved_errno;
}
