/* SPDX-License-Identifier: MIT */

/* Makes CL_KERNEL_LOCAL_MEM_SIZE include the latest local argument, as OpenCL
 * says that it does. PoCL 6 gives 0 instead. This layer goes between the
 * runtime and the profiler's.
 */

#include <CL/cl_layer.h>
#include <string.h>

static cl_icd_dispatch runtime, hooks;
static cl_kernel holder;
static cl_ulong local_B;

static cl_int
set_argument(cl_kernel kernel, cl_uint index, size_t size_B, const void *value)
{
   if (!value) {
      holder = kernel;
      local_B = size_B;
   }
   return runtime.clSetKernelArg(kernel, index, size_B, value);
}

static cl_int
release_kernel(cl_kernel kernel)
{
   if (kernel == holder)
      holder = NULL;
   return runtime.clReleaseKernel(kernel);
}

static cl_int
get_group_info(cl_kernel kernel, cl_device_id device, cl_uint name,
               size_t capacity_B, void *value, size_t *size_B)
{
   const cl_int result = runtime.clGetKernelWorkGroupInfo(
      kernel, device, name, capacity_B, value, size_B);
   if (result == CL_SUCCESS && value && kernel == holder &&
       name == CL_KERNEL_LOCAL_MEM_SIZE && *(cl_ulong *)value < local_B)
      *(cl_ulong *)value = local_B;
   return result;
}

cl_int
clGetLayerInfo(cl_layer_info name, size_t capacity_B, void *value,
               size_t *size_B)
{
   if (name != CL_LAYER_API_VERSION)
      return CL_INVALID_VALUE;
   if (value)
      *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
   if (size_B)
      *size_B = sizeof(cl_layer_api_version);
   return CL_SUCCESS;
}

cl_int
clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
            const cl_icd_dispatch **own)
{
   const cl_uint known = sizeof(runtime) / sizeof(void *);
   *own_count = count < known ? count : known;
   memcpy(&runtime, target, *own_count * sizeof(void *));

   hooks = runtime;
   hooks.clSetKernelArg = set_argument;
   hooks.clReleaseKernel = release_kernel;
   hooks.clGetKernelWorkGroupInfo = get_group_info;
   *own = &hooks;
   return CL_SUCCESS;
}
