/* SPDX-License-Identifier: MIT */

#include "apis.h"

#include <string.h>

#include "layers/apis.h"

extern const struct api gl_api, cl_api;

#define NO_CONTEXT "no GL context was made current"

const struct api *const context_api = &gl_api;
const struct api *const queue_api = &cl_api;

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

const char *
apis_unseen(const struct spool_session *session)
{
   if (session->uses_api[LAYER_API_OPENCL] &&
       !session->has_layer[LAYER_API_OPENCL])
      return "the program's OpenCL loader did not start the profiler's layer. "
             "Put ocl-icd 2.3.0 or later, or Khronos's loader, in "
             "LD_LIBRARY_PATH, and leave OPENCL_LAYERS as it is";
   if (session->uses_api[LAYER_API_VULKAN] && !session->context_count &&
       !session->stream_count)
      return "the program uses Vulkan, and the profiler measures only GL, GLES "
             "and OpenCL";
   return NULL;
}

const char *
apis_unused(const struct spool_session *session, bool is_simulated)
{
   if (!session->process_count)
      return "the profiler's layer was never loaded, so " NO_CONTEXT;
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
