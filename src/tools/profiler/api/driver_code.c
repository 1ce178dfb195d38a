/* SPDX-License-Identifier: MIT */

#include "driver_code.h"

#include <string.h>

/* Patterns for the file names of API loaders, of drivers, and of the compilers
 * that drivers use.
 */
static const char *const driver_modules[] = {
   "libGL.so*",   "libGLX*",        "libGLES*",    "libGLdispatch*",
   "libEGL*",     "libOpenGL.so*",  "libglapi*",   "libgbm*",
   "libgallium*", "*_dri.so",       "pipe_*.so",   "libdrm*",
   "libLLVM*",    "libclang-cpp*",  "libnvidia-*", "libcuda.so*",
   "libvulkan*",  "libVkLayer*",    "amdvlk*",     "libOpenCL*",
   "libpocl*",    "lib*OpenCL.so*", "libigdrcl*",  "libigc*",
   "libamdocl*",  "libcrocus-sim*", NULL,
};

/* The GL calls that our layer times directly while the program runs. The
 * analysis must recognise them in sampled call stacks, or it would count their
 * time twice. gen_lists.py writes the list.
 */
static const char *const timed_gl_calls[] = {
#include "timed_names.inc"
   NULL,
};

/* The name that is shown for every OpenCL call found in a sampled call stack.
 * The stack does not show the real name, because the OpenCL loader jumps
 * straight into our layer, whose functions have other names. The analysis
 * assumes that the layer has already measured the time of a call with this
 * name, because the layer times every OpenCL call that can take long.
 */
#define ANY_OPENCL_CALL "an OpenCL call"

static const char *const other_timed_calls[] = {
   ANY_OPENCL_CALL,
   "eglSwapBuffers*",
   "eglPostSubBuffer*",
   "eglClientWaitSync*",
   "eglWaitClient",
   "eglWaitGL",
   "glXSwapBuffers*",
   "glXCopySubBuffer*",
   "glXWaitGL",
   "cl*",
   "vkAcquireNextImage*",
   "vkAllocateMemory",
   "vkCmdBlit*",
   "vkCmdClear*",
   "vkCmdCopy*",
   "vkCmdDispatch*",
   "vkCmdDraw*",
   "vkCmdFillBuffer",
   "vkCmdResolve*",
   "vkCmdUpdateBuffer",
   "vkCreate*Pipelines*",
   "vkCreateShader*",
   "vkDeviceWaitIdle",
   "vkGetFenceStatus",
   "vkGetSemaphoreCounterValue*",
   "vkQueuePresentKHR",
   "vkQueueSubmit*",
   "vkQueueWaitIdle",
   "vkWait*",
   NULL,
};

static const char *const query_result_calls[] = {"glGetQueryObject*",
                                                 "vkGetQueryPoolResults", NULL};

static bool
matches_any(const char *const *patterns, const char *name)
{
   while (*patterns && !g_pattern_match_simple(*patterns, name))
      patterns++;
   return *patterns;
}

static bool
is_driver_module(const char *name)
{
   return matches_any(driver_modules, name);
}

/* Returns the API call that a function in a call stack implements, or NULL if
 * it implements none. The libraries that we load into the program name their
 * wrappers glFoo, glFoo_linked or glFoo.lookup for the call glFoo, and
 * vkFoo.layer or layer_vkFoo for the call vkFoo, so these prefixes and suffixes
 * are removed.
 */
static const char *
call_of(const char *module, const char *function)
{
   if (g_str_has_prefix(module, "libcrocus-perf-cl"))
      return ANY_OPENCL_CALL;

   static const char *const prefixes[] = {"gl", "egl", "cl", "vk"};
   if (g_str_has_prefix(function, "layer_"))
      function += strlen("layer_");
   for (unsigned i = 0; i < G_N_ELEMENTS(prefixes); i++) {
      if (g_str_has_prefix(function, prefixes[i]) &&
          g_ascii_isupper(function[strlen(prefixes[i])]))
         return text_printf("%.*s", (int)strcspn(function, "_.@"), function);
   }
   return NULL;
}

static enum call_class
class_of(const char *call)
{
   if (matches_any(query_result_calls, call))
      return CALL_QUERY_RESULT;
   return g_strv_contains(timed_gl_calls, call) ||
                matches_any(other_timed_calls, call)
             ? CALL_TIMED
             : CALL_UNTIMED;
}

const struct driver_code driver_code = {is_driver_module, call_of, class_of};
