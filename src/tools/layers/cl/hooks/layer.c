/* SPDX-License-Identifier: MIT */

/*
 * The entry points that the OpenCL loader calls, as specified by the extension
 * cl_loader_layers.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "capture/session.h"
#include "layers/apis.h"
#include "layers/cl/providers/pending.h"
#include "layers/cl/providers/teardown.h"
#include "layers/cl/state/callbacks.h"
#include "layers/cl/state/rows.h"
#include "layers/cl/state/stream.h"
#include "hooks.h"

#define SLOT_COUNT (sizeof(cl_icd_dispatch) / sizeof(void *))

EXPORTED cl_int
clGetLayerInfo(cl_layer_info name, size_t capacity_B, void *value,
               size_t *size_B)
{
   static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
   static const char title[] = "crocus-perf";
   if (name == CL_LAYER_API_VERSION)
      return layer_answer(&version, sizeof(version), capacity_B, value, size_B);
   if (name == CL_LAYER_NAME)
      return layer_answer(title, sizeof(title), capacity_B, value, size_B);
   return CL_INVALID_VALUE;
}

static void
start_over_in_child(void)
{
   callbacks_forget();
   pending_forget();
   rows_forget();
   stream_forget();
   layer_unlock();
}

static void
prepare_for_forks(void)
{
   pthread_atfork(layer_lock, layer_unlock, start_over_in_child);
}

static cl_int
start(cl_uint slot_count, const cl_icd_dispatch *target,
      cl_uint *hook_count_out, const cl_icd_dispatch **hooks_out)
{
   static cl_icd_dispatch hooks;
   if (!target || !hook_count_out || !hooks_out)
      return CL_INVALID_VALUE;

   /* If the layer is listed twice in OPENCL_LAYERS, the loader initializes it a
    * second time with the layer's own hooks as the functions to forward to.
    * Each hook would then call itself forever, so refuse.
    */
   if (target->clFinish && target->clFinish == hooks.clFinish)
      return CL_INVALID_OPERATION;

   /* An older loader has a shorter dispatch table, and never calls hooks beyond
    * its end.
    */
   *hook_count_out = slot_count < SLOT_COUNT ? slot_count : SLOT_COUNT;
   *hooks_out = &hooks;
   memcpy(&next, target, *hook_count_out * sizeof(void *));

   /* If crocus-perf did not start this process, install no hooks. The loader
    * then passes every call straight to the runtime.
    */
   if (session_get()) {
      static pthread_once_t once = PTHREAD_ONCE_INIT;
      pthread_once(&once, prepare_for_forks);
      session_get()->has_layer[LAYER_API_OPENCL] = true;
      teardown_note_thread();
      queues_hook(&hooks);
      programs_hook(&hooks);
      kernels_hook(&hooks);
      transfers_hook(&hooks);
      waits_hook(&hooks);
      hooks.clSetEventCallback = callbacks_set;
      extensions_hook(&hooks);
   }
   return CL_SUCCESS;
}

/* The entry point that an older OpenCL loader calls to start the layer. Such a
 * loader does not tell the layer if the program unloads it with dlclose(), and
 * the layer still calls the loader's functions at exit. So this reopens the
 * loader with RTLD_NODELETE, to keep it in memory.
 */
EXPORTED cl_int
clInitLayer(cl_uint slot_count, const cl_icd_dispatch *target,
            cl_uint *hook_count_out, const cl_icd_dispatch **hooks_out)
{
   Dl_info loader;
   if (session_get() && dladdr(__builtin_return_address(0), &loader))
      dlopen(loader.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
   return start(slot_count, target, hook_count_out, hooks_out);
}

/* A loader that implements cl_loader_layers 1.0.1 calls this in place of
 * clInitLayer(), and calls clDeinitLayer() when it shuts down.
 */
EXPORTED cl_int
clInitLayerWithProperties(cl_uint slot_count, const cl_icd_dispatch *target,
                          cl_uint *hook_count_out,
                          const cl_icd_dispatch **hooks_out,
                          const cl_properties *properties)
{
   if (properties && properties[0])
      return CL_INVALID_PROPERTY;
   teardown_leave_to_loader();
   return start(slot_count, target, hook_count_out, hooks_out);
}

EXPORTED cl_int
clDeinitLayer(void)
{
   teardown_finish();
   return CL_SUCCESS;
}
