/* SPDX-License-Identifier: MIT */

#include "apis.h"

#include <string.h>

#include "layers/apis.h"

extern const struct api gl_api, cl_api, vk_api;

#define NO_CONTEXT "no GL context was made current"

const struct api *const context_api = &gl_api;
const struct api *const queue_api = &cl_api;
const struct api *const queue_apis[] = {&cl_api, &vk_api, NULL};

const struct api *
apis_of_context(uint32_t api)
{
   return api == LAYER_API_VULKAN ? &vk_api : &gl_api;
}

const struct api *
apis_named(const char *name, const struct api *otherwise)
{
   static const struct api *const all[] = {&gl_api, &cl_api, &vk_api};
   for (unsigned i = 0; name && i < G_N_ELEMENTS(all); i++) {
      if (g_str_has_prefix(name, all[i]->name))
         return all[i];
   }
   return otherwise;
}

bool
apis_is_driver(const char *path)
{
   static const char *const names[] = {
      /* Mesa */
      "/libgallium", "_dri.so", "/libvulkan_", "/libMesaOpenCL",
      "/libRusticlOpenCL",
      /* NVIDIA */
      "/libnvidia-glcore", "/libnvidia-eglcore", "/libnvidia-opencl",
      /* AMD, Intel, PoCL and SwiftShader */
      "/amdvlk", "/libamdocl", "/libigdrcl", "/libpocl", "/libvk_swiftshader"};
   for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
      if (strstr(path, names[i]))
         return true;
   }
   return false;
}

bool
apis_only_lists_features(const char *name)
{
   static const char *const names[] = {"clinfo", "eglinfo", "glxinfo",
                                       "vulkaninfo", "wflinfo"};
   for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
      if (g_str_has_prefix(name, names[i]))
         return true;
   }
   return false;
}

/* The file names of an API's loader and of our layer for that API. A process
 * that has mapped the loader but not the layer may be running unmeasured.
 * OpenCL needs no entry: apis_unseen() checks once for the whole run, and not
 * for each process, whether our OpenCL layer was started.
 */
static const struct {
   enum layer_api api;
   const char *loader;
   const char *layer;
} loaders[] = {
   {LAYER_API_VULKAN, "/libvulkan.so", "libcrocus-perf-vk.so"},
};

uint32_t
apis_with_wrong_variable(const struct spool_session *session)
{
   uint32_t apis = 0;
   for (unsigned i = 0; i < G_N_ELEMENTS(loaders); i++) {
      if (session->wrong_variable[loaders[i].api][0])
         apis |= 1u << loaders[i].api;
   }
   return apis;
}

uint32_t
apis_of_loader(const char *path)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(loaders); i++) {
      if (strstr(path, loaders[i].loader))
         return 1u << loaders[i].api;
   }
   return 0;
}

uint32_t
apis_of_layer(const char *path)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(loaders); i++) {
      if (g_str_has_suffix(path, loaders[i].layer))
         return 1u << loaders[i].api;
   }
   return 0;
}

const char *
apis_blame_variable(const struct spool_session *session, enum layer_api api)
{
   const char *name = session->wrong_variable[api];
   const int length = (int)strnlen(name, sizeof(session->wrong_variable[api]));
   if (!length)
      return NULL;

   const bool is_list = api == LAYER_API_OPENCL || strncmp(name, "XDG", 3) == 0;
   return text_printf(
      is_list ? "the program's %s loader did not start the profiler's layer, "
                "because a launcher replaced %.*s. Make the launcher add to "
                "that variable, or run the program directly"
              : "the program's %s loader did not start the profiler's layer, "
                "probably because %.*s is set. Unset that variable",
      api == LAYER_API_VULKAN ? vk_api.name : cl_api.name, length, name);
}

const char *
apis_unseen(const struct spool_session *session)
{
   if (session->uses_api[LAYER_API_OPENCL] &&
       !session->has_layer[LAYER_API_OPENCL])
      return apis_blame_variable(session, LAYER_API_OPENCL)
                ?: "the program's OpenCL loader did not start the profiler's "
                   "layer. Put ocl-icd 2.3.0 or later, or Khronos's loader, in "
                   "LD_LIBRARY_PATH";

   /* Many programs load Vulkan only to see whether it is available, so report
    * that our Vulkan layer did not start only if nothing else was measured.
    */
   if (session->uses_api[LAYER_API_VULKAN] &&
       !session->has_layer[LAYER_API_VULKAN] && !session->context_count &&
       !session->stream_count)
      return apis_blame_variable(session, LAYER_API_VULKAN)
                ?: "the program uses Vulkan, but no loader started the "
                   "profiler's layer. Check that the program finds a Vulkan "
                   "driver, and does not load that driver by itself";
   return NULL;
}

const char *
apis_unused(const struct spool_session *session, bool is_simulated)
{
   if (!session->process_count)
      return "the profiler's layer was never loaded, so " NO_CONTEXT;
   if (session->has_layer[LAYER_API_VULKAN])
      return session->wait_status
                ? "the program loaded Vulkan, but failed before it submitted "
                  "any work"
                : "the program loaded Vulkan but submitted no work, "
                  "and " NO_CONTEXT;
   if (is_simulated && !session->options.is_replay)
      return NO_CONTEXT ". The simulated device serves headless EGL only; "
                        "record an X11 program with apitrace and replay that";
   if (session->has_layer[LAYER_API_OPENCL])
      return "the program loaded OpenCL but made no queue, and " NO_CONTEXT;
   if (session->wait_status)
      return "the program failed, and " NO_CONTEXT " before that";
   return NO_CONTEXT ". The program may use another API, or have handed its "
                     "work to a process that was running already";
}
