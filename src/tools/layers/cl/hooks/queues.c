/* SPDX-License-Identifier: MIT */

/*
 * Hooks that enable CL_QUEUE_PROFILING_ENABLE on every queue, so that commands
 * get timestamps. They also hide this change from the program's queries.
 */

#include <unistd.h>

#include "layers/cl/providers/pending.h"
#include "layers/cl/state/devices.h"
#include "layers/cl/state/stream.h"
#include "hooks.h"

#define PROFILING ((cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE)

struct request {
   cl_device_id device;
   cl_command_queue_properties bits;
   bool has_list;
   const cl_queue_properties *list;
   size_t list_length; /* including the terminator; 0 if "list" is NULL */
};

static cl_command_queue
remember(cl_command_queue handle, const struct request *request,
         bool hides_profiling)
{
   if (!handle)
      return NULL;

   cl_platform_id platform = device_platform(request->device);
   struct opencl_queue record = {
      .device = device_id(request->device),
      .process_id = getpid(),
      .is_out_of_order =
         (request->bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
   };

   layer_lock();
   struct queue *queue = queue_add(handle);
   if (queue) {
      queue->handle = handle;
      queue->id = record.id = stream_new_id();
      queue->device = request->device;
      queue->platform = platform;
      queue->references = 1;
      queue->is_out_of_order = record.is_out_of_order;
      queue->hides_profiling = hides_profiling;
      queue->has_property_list = hides_profiling && request->has_list;
      queue->property_count = hides_profiling ? request->list_length : 0;
      for (size_t i = 0; i < queue->property_count; i++)
         queue->properties[i] = request->list[i];
      stream_append(RECORD(OPENCL_RECORD_QUEUE, &record));
   }
   layer_unlock();
   return handle;
}

/* Tries to create the queue with profiling added. If the runtime refuses,
 * repeats the program's call unchanged and returns that result.
 */
static cl_command_queue
create_queue(cl_context context, cl_device_id device,
             cl_command_queue_properties bits, cl_int *error)
{
   const struct request request = {.device = device, .bits = bits};
   cl_command_queue handle =
      bits & PROFILING
         ? NULL
         : next.clCreateCommandQueue(context, device, bits | PROFILING, error);
   if (handle)
      return remember(handle, &request, true);
   return remember(next.clCreateCommandQueue(context, device, bits, error),
                   &request, false);
}

/* Sets CL_QUEUE_PROFILING_ENABLE in a zero-terminated list of property names
 * and values, appending CL_QUEUE_PROPERTIES if the list lacks it. The array
 * must therefore have two more zeros after the terminator.
 */
static void
add_profiling(cl_queue_properties *list)
{
   while (list[0] && list[0] != CL_QUEUE_PROPERTIES)
      list += 2;
   list[0] = CL_QUEUE_PROPERTIES;
   list[1] |= PROFILING;
}

cl_command_queue
queue_create_with_list(create_queue_fn create, cl_context context,
                       cl_device_id device,
                       const cl_queue_properties *properties, cl_int *error)
{
   struct request request = {
      .device = device,
      .has_list = true,
      .list = properties,
   };
   if (properties) {
      for (; properties[request.list_length]; request.list_length += 2) {
         if (properties[request.list_length] == CL_QUEUE_PROPERTIES)
            request.bits = properties[request.list_length + 1];
      }
      request.list_length++;
   }

   /* Leave a device-side queue unchanged. The host cannot enqueue on it, so
    * there is nothing to measure.
    */
   if (!(request.bits & (PROFILING | CL_QUEUE_ON_DEVICE)) &&
       request.list_length <= QUEUE_MAX_PROPERTIES) {
      cl_queue_properties ours[QUEUE_MAX_PROPERTIES + 2] = {0};
      for (size_t i = 0; i < request.list_length; i++)
         ours[i] = properties[i];
      add_profiling(ours);

      cl_command_queue handle = create(context, device, ours, error);
      if (handle)
         return remember(handle, &request, true);
   }
   return remember(create(context, device, properties, error), &request, false);
}

static cl_command_queue
create_queue_with_list(cl_context context, cl_device_id device,
                       const cl_queue_properties *properties, cl_int *error)
{
   return queue_create_with_list(next.clCreateCommandQueueWithProperties,
                                 context, device, properties, error);
}

static void
count_reference(cl_command_queue handle, int change)
{
   layer_lock();
   struct queue *queue = queue_find(handle);
   if (queue && queue->references)
      queue->references += change;
   layer_unlock();
}

static cl_int
retain_queue(cl_command_queue handle)
{
   count_reference(handle, 1);
   return next.clRetainCommandQueue(handle);
}

static cl_int
release_queue(cl_command_queue handle)
{
   count_reference(handle, -1);
   const cl_int result = next.clReleaseCommandQueue(handle);
   pending_collect(NULL);
   return result;
}

static bool
hides_profiling(cl_command_queue handle)
{
   layer_lock();
   const struct queue *queue = queue_find(handle);
   const bool hides = queue && queue->hides_profiling;
   layer_unlock();
   return hides;
}

/* Answers CL_QUEUE_PROPERTIES_ARRAY with the program's original list, if the
 * layer changed that list. Returns false if the runtime should answer instead.
 */
static bool
answer_property_list(cl_command_queue handle, size_t capacity_B, void *value,
                     size_t *size_B, cl_int *result)
{
   /* First check that the runtime accepts this query. It is invalid before
    * OpenCL 3.0, and the program must then get the runtime's error and not an
    * answer from the layer.
    */
   size_t ours_B;
   if (next.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL,
                                  &ours_B) != CL_SUCCESS)
      return false;

   layer_lock();
   const struct queue *queue = queue_find(handle);
   const bool answers = queue && queue->has_property_list;
   if (answers)
      *result = layer_answer(queue->properties,
                             queue->property_count * sizeof(*queue->properties),
                             capacity_B, value, size_B);
   layer_unlock();
   return answers;
}

static cl_int
get_queue_info(cl_command_queue handle, cl_command_queue_info name,
               size_t capacity_B, void *value, size_t *size_B)
{
   cl_int result;
   if (name == CL_QUEUE_PROPERTIES_ARRAY &&
       answer_property_list(handle, capacity_B, value, size_B, &result))
      return result;

   /* The layer holds an event for each command that it measures, and some
    * runtimes count each event as a reference to its queue. So first release
    * the events of finished commands, which would inflate the count.
    */
   if (name == CL_QUEUE_REFERENCE_COUNT)
      pending_collect(NULL);

   result = next.clGetCommandQueueInfo(handle, name, capacity_B, value, size_B);
   if (result == CL_SUCCESS && value && name == CL_QUEUE_PROPERTIES &&
       hides_profiling(handle))
      *(cl_command_queue_properties *)value &= ~PROFILING;
   return result;
}

/* OpenCL 1.0's clSetCommandQueueProperty() can turn profiling on and off. The
 * layer never turns profiling off, and only changes whether the program can see
 * that it is on.
 */
static cl_int
set_queue_property(cl_command_queue handle, cl_command_queue_properties bits,
                   cl_bool enable, cl_command_queue_properties *old_bits)
{
   const cl_int result = next.clSetCommandQueueProperty(
      handle, enable ? bits : bits & ~PROFILING, enable, old_bits);

   layer_lock();
   struct queue *queue = result == CL_SUCCESS ? queue_find(handle) : NULL;
   if (queue && queue->hides_profiling && old_bits)
      *old_bits &= ~PROFILING;
   if (queue && (bits & PROFILING))
      queue->hides_profiling = !enable;
   layer_unlock();
   return result;
}

static cl_int
get_profiling_info(cl_event event, cl_profiling_info name, size_t capacity_B,
                   void *value, size_t *size_B)
{
   if (hides_profiling(queue_of_event(event)))
      return CL_PROFILING_INFO_NOT_AVAILABLE;
   return next.clGetEventProfilingInfo(event, name, capacity_B, value, size_B);
}

void
queues_hook(cl_icd_dispatch *hooks)
{
   hooks->clCreateCommandQueue = create_queue;
   hooks->clCreateCommandQueueWithProperties = create_queue_with_list;
   hooks->clRetainCommandQueue = retain_queue;
   hooks->clReleaseCommandQueue = release_queue;
   hooks->clGetCommandQueueInfo = get_queue_info;
   hooks->clSetCommandQueueProperty = set_queue_property;
   hooks->clGetEventProfilingInfo = get_profiling_info;
}
