/* SPDX-License-Identifier: MIT */

/*
 * Hooks for kernel launches. Each launch is recorded with its kernel's name,
 * its work sizes, and the memory that the kernel needs.
 */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "enqueue.h"
#include "hooks.h"

/* A cache of what the runtime reported about a kernel. */
struct kernel {
   cl_kernel handle;

   /* The device for which "name" and "launch" were queried, or NULL if they are
    * out of date.
    */
   cl_device_id device;

   const char *name;
   /* The kernel's memory needs and work-group limits. The work sizes in this
    * struct are left at 0, since they differ from one launch to the next.
    */
   struct opencl_launch launch;
};

static struct id_map kernels;

/* A tsearch() tree of the names of all kernels launched so far. The strings are
 * never freed, so a pointer to one can be used without holding layer_lock().
 * Each distinct name is stored only once, because some programs create a new
 * kernel for every launch.
 */
static void *names;

static int
compare_names(const void *a, const void *b)
{
   return strcmp(a, b);
}

static const char *
interned_name(cl_kernel handle)
{
   size_t size_B = 0;
   next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size_B);
   char *name = calloc(1, size_B + 1);
   if (!name)
      return "";
   next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size_B, name, NULL);

   layer_lock();
   const char **node = tsearch(name, &names, compare_names);
   const char *kept = node ? *node : "";
   layer_unlock();
   if (kept != name)
      free(name);
   return kept;
}

static uint32_t
ask_group_size(const struct kernel *kernel, cl_kernel_work_group_info name)
{
   size_t size = 0;
   next.clGetKernelWorkGroupInfo(kernel->handle, kernel->device, name,
                                 sizeof(size), &size, NULL);
   return size;
}

static uint64_t
ask_memory_size(const struct kernel *kernel, cl_kernel_work_group_info name)
{
   cl_ulong size_B = OPENCL_UNKNOWN;
   next.clGetKernelWorkGroupInfo(kernel->handle, kernel->device, name,
                                 sizeof(size_B), &size_B, NULL);
   return size_B;
}

static void
ask_runtime(struct kernel *kernel)
{
   cl_program program = NULL;
   next.clGetKernelInfo(kernel->handle, CL_KERNEL_PROGRAM, sizeof(cl_program),
                        &program, NULL);
   kernel->name = interned_name(kernel->handle);
   kernel->launch = (struct opencl_launch){
      .program = program_id(program),
      .local_memory_B = ask_memory_size(kernel, CL_KERNEL_LOCAL_MEM_SIZE),
      .private_memory_B = ask_memory_size(kernel, CL_KERNEL_PRIVATE_MEM_SIZE),
      .max_work_group = ask_group_size(kernel, CL_KERNEL_WORK_GROUP_SIZE),
      .preferred_multiple =
         ask_group_size(kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
   };
}

static void
describe_kernel(struct command *command, cl_kernel handle, cl_device_id device)
{
   layer_lock();
   struct kernel *known =
      id_map_get(&kernels, (uintptr_t)handle, sizeof(*known));
   struct kernel kernel = known ? *known : (struct kernel){0};
   layer_unlock();

   if (kernel.device != device) {
      kernel = (struct kernel){.handle = handle, .device = device};
      ask_runtime(&kernel);
      layer_lock();
      if (known)
         *known = kernel;
      layer_unlock();
   }
   command->record.kind = OPENCL_KERNEL;
   command->name = kernel.name;
   command->launch = kernel.launch;
}

static cl_kernel
mark_stale(cl_kernel handle)
{
   layer_lock();
   struct kernel *kernel = id_map_find(&kernels, (uintptr_t)handle);
   if (kernel)
      kernel->device = NULL;
   layer_unlock();
   return handle;
}

static cl_kernel
create_kernel(cl_program program, const char *name, cl_int *error)
{
   return mark_stale(next.clCreateKernel(program, name, error));
}

static cl_kernel
clone_kernel(cl_kernel original, cl_int *error)
{
   return mark_stale(next.clCloneKernel(original, error));
}

static cl_int
create_kernels(cl_program program, cl_uint capacity, cl_kernel *handles,
               cl_uint *count)
{
   cl_uint own_count = 0;
   count = count ? count : &own_count;
   const cl_int result =
      next.clCreateKernelsInProgram(program, capacity, handles, count);
   for (cl_uint i = 0; result == CL_SUCCESS && handles && i < *count; i++)
      mark_stale(handles[i]);
   return result;
}

/* The hook of clSetKernelArg(). A NULL value may set the size of a __local
 * argument, which changes the kernel's CL_KERNEL_LOCAL_MEM_SIZE. So in that
 * case, the layer's cached properties of the kernel are marked as out of date.
 */
static cl_int
set_argument(cl_kernel handle, cl_uint index, size_t size_B, const void *value)
{
   return next.clSetKernelArg(value ? handle : mark_stale(handle), index,
                              size_B, value);
}

static void
commit_launch(struct enqueue *enqueue, cl_kernel kernel, cl_uint dimensions,
              const size_t *global_size, const size_t *local_size)
{
   describe_kernel(&enqueue->command, kernel, enqueue->device);

   /* Since OpenCL 2.1, global_size may be NULL, which launches no work items.
    */
   struct opencl_launch *launch = &enqueue->command.launch;
   launch->dimensions = dimensions < 3 ? dimensions : 3;
   for (unsigned i = 0; i < launch->dimensions; i++) {
      launch->global_size[i] = global_size ? global_size[i] : 0;
      launch->local_size[i] = local_size ? local_size[i] : 0;
   }
   enqueue_commit(enqueue, false);
}

static cl_int
enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
              const size_t *offset, const size_t *global_size,
              const size_t *local_size, cl_uint wait_count,
              const cl_event *wait_list, cl_event *event)
{
   struct enqueue enqueue;
   event = enqueue_begin(&enqueue, "clEnqueueNDRangeKernel", queue, event);
   const cl_int result = next.clEnqueueNDRangeKernel(
      queue, kernel, dimensions, offset, global_size, local_size, wait_count,
      wait_list, event);
   if (enqueue_end(&enqueue, result))
      commit_launch(&enqueue, kernel, dimensions, global_size, local_size);
   return result;
}

static cl_int
enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
             const cl_event *wait_list, cl_event *event)
{
   static const size_t one = 1;
   struct enqueue enqueue;
   event = enqueue_begin(&enqueue, "clEnqueueTask", queue, event);
   const cl_int result =
      next.clEnqueueTask(queue, kernel, wait_count, wait_list, event);
   if (enqueue_end(&enqueue, result))
      commit_launch(&enqueue, kernel, 1, &one, &one);
   return result;
}

static cl_int
enqueue_native(cl_command_queue queue, void(CL_CALLBACK *function)(void *),
               void *arguments, size_t arguments_B, cl_uint memory_count,
               const cl_mem *memories, const void **places, cl_uint wait_count,
               const cl_event *wait_list, cl_event *event)
{
   struct enqueue enqueue;
   event = enqueue_begin(&enqueue, "clEnqueueNativeKernel", queue, event);
   const cl_int result = next.clEnqueueNativeKernel(
      queue, function, arguments, arguments_B, memory_count, memories, places,
      wait_count, wait_list, event);
   if (enqueue_end(&enqueue, result)) {
      enqueue.command.uses_host_memory = true;
      enqueue_commit_opaque(&enqueue, "native kernel");
   }
   return result;
}

void
kernels_hook(cl_icd_dispatch *hooks)
{
   hooks->clCreateKernel = create_kernel;
   hooks->clCloneKernel = clone_kernel;
   hooks->clCreateKernelsInProgram = create_kernels;
   hooks->clSetKernelArg = set_argument;
   hooks->clEnqueueNDRangeKernel = enqueue_range;
   hooks->clEnqueueTask = enqueue_task;
   hooks->clEnqueueNativeKernel = enqueue_native;
}
