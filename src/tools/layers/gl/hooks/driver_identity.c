/* SPDX-License-Identifier: MIT */

#include "driver_identity.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Finds the path of the context's driver library, by asking dladdr() which
 * library contains a string that glGetString() returned. Several vendors'
 * libraries may be loaded, but with Mesa these strings lie in the one that runs
 * this context. Several strings are tried, because Mesa's configuration files
 * (drirc) can replace them with strings that lie in no library.
 */
static void
find_library(struct driver_identity *identity, const struct gl_api *gl)
{
   const char *const strings[] = {
      gl_string(gl, GL_VENDOR),
      gl->renderer,
      gl->has_programs ? gl_string(gl, GL_SHADING_LANGUAGE_VERSION) : NULL,
   };
   for (size_t i = 0; i < sizeof(strings) / sizeof(strings[0]); i++) {
      Dl_info place;
      if (strings[i] && dladdr(strings[i], &place) &&
          realpath(place.dli_fname, identity->library))
         return;
   }
   identity->library[0] = '\0';
}

static const char *
find_name(const struct window_system *system)
{
   const struct binding binding = system->current();
   const char *name = system->driver_name(&binding);
   if (!name)
      return NULL;
   return strcmp(name, "crocus") == 0 ? "crocus"
          : strcmp(name, "iris") == 0 ? "iris"
                                      : "";
}

void
driver_identity_find(struct driver_identity *identity, const struct gl_api *gl,
                     const struct window_system *system)
{
   const int saved_errno = errno;
   find_library(identity, gl);

   /* Decide whether the context runs on our simulator of an Intel GPU, which
    * exports crocus_sim_set(). While the simulator is loaded, Mesa's hardware
    * drivers see no real GPU. So the context is simulated if its driver is
    * crocus or iris. Assume the same if Mesa does not give the driver's name
    * (NULL), so that simulated values are never presented as measured.
    */
   const char *name = gl->is_mesa && !gl->is_software ? find_name(system) : "";
   identity->name = name ? name : "";
   identity->is_simulated =
      (!name || name[0]) && dlsym(RTLD_DEFAULT, "crocus_sim_set");

   /* Clear any error from our dlsym(), so that the program does not see it. */
   dlerror();
   errno = saved_errno;
}
