/* SPDX-License-Identifier: MIT */

/*
 * A loader and runtime in one, for what Debian's do not have: version 1.0.1 of
 * the layer interface, Intel's extension functions, a queue with a vendor's
 * property, two devices of one model, and a clock that runs 400 ppm fast.
 *
 * With the argument "rusticl" it has two faults of that runtime in Mesa 22.3:
 * made-up times, and an event that is locked during its callback.
 */

#include <CL/cl_ext.h>
#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DELAY_NS    2000
#define DURATION_NS 5000
#define COPIES      100

struct _cl_event {
   cl_ulong queued_ns;
   int references;
   bool is_locked;
};

static char platform, devices[2], queues[2];
static int live_events;
static bool is_rusticl;

#define ANSWER(text) (memcpy(value, text, sizeof(text)), CL_SUCCESS)

static cl_int
get_platform_info(cl_platform_id handle, cl_uint name, size_t capacity_B,
                  void *value, size_t *size_B)
{
   return ANSWER("Mock");
}

static cl_int
get_devices(cl_platform_id handle, cl_device_type type, cl_uint capacity,
            cl_device_id *list, cl_uint *count)
{
   for (*count = 0; *count < 2; ++*count)
      list[*count] = (cl_device_id)&devices[*count];
   return CL_SUCCESS;
}

static cl_int
get_device_info(cl_device_id device, cl_uint name, size_t capacity_B,
                void *value, size_t *size_B)
{
   if (name == CL_DEVICE_NAME)
      return ANSWER("=Twin <b>\033");
   if (name != CL_DEVICE_PLATFORM)
      return CL_INVALID_VALUE;
   *(void **)value = &platform;
   return CL_SUCCESS;
}

static cl_command_queue
create_queue(cl_context context, cl_device_id device,
             const cl_queue_properties *properties, cl_int *error)
{
   for (; properties[0]; properties += 2)
      printf("%#" PRIx64 "=%" PRIu64 " ", properties[0], properties[1]);
   puts("");
   return (cl_command_queue)&queues[(char *)device - devices];
}

static cl_int
copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
     size_t size_B, cl_uint wait_count, const cl_event *wait_list,
     cl_event *event)
{
   struct timespec now;
   clock_gettime(CLOCK_MONOTONIC, &now);
   const cl_ulong host_ns = now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
   if (event && (*event = malloc(sizeof(**event)))) {
      **event = (struct _cl_event){
         .queued_ns = (UINT64_C(1) << 60) + host_ns + host_ns / 2500,
         .references = 1,
      };
      live_events++;
   }
   return CL_SUCCESS;
}

static cl_int
get_event_info(cl_event event, cl_uint name, size_t capacity_B, void *value,
               size_t *size_B)
{
   if (event->is_locked)
      puts("deadlock");
   *(cl_int *)value = CL_COMPLETE;
   return CL_SUCCESS;
}

static cl_int
get_times(cl_event event, cl_uint name, size_t capacity_B, void *value,
          size_t *size_B)
{
   *(cl_ulong *)value = event->queued_ns +
                        (name >= CL_PROFILING_COMMAND_START ? DELAY_NS : 0) +
                        (name == CL_PROFILING_COMMAND_END ? DURATION_NS : 0);
   if (is_rusticl)
      *(cl_ulong *)value = name - CL_PROFILING_COMMAND_QUEUED;
   return CL_SUCCESS;
}

static cl_int
retain_event(cl_event event)
{
   event->references++;
   return CL_SUCCESS;
}

static cl_int
release_event(cl_event event)
{
   if (--event->references == 0) {
      free(event);
      live_events--;
   }
   return CL_SUCCESS;
}

static cl_int
call_back(cl_event event, cl_int status,
          void(CL_CALLBACK *function)(cl_event, cl_int, void *), void *data)
{
   event->is_locked = true;
   function(event, status, data);
   event->is_locked = false;
   return CL_SUCCESS;
}

static void *
get_address(cl_platform_id handle, const char *name)
{
   if (strcmp(name, "clCreateCommandQueueWithPropertiesKHR") == 0)
      return create_queue;
   return strcmp(name, "clEnqueueMemcpyINTEL") == 0 ? copy : NULL;
}

#define LOOK_UP(name)                                                          \
   ((name##_fn)cl->clGetExtensionFunctionAddressForPlatform(                   \
      (cl_platform_id)&platform, #name))

static void CL_CALLBACK
copy_many(cl_event event, cl_int status, void *data)
{
   const cl_icd_dispatch *cl = data;
   for (unsigned i = 0; i < COPIES; i++)
      LOOK_UP(clEnqueueMemcpyINTEL)
   ((cl_command_queue)queues, CL_FALSE, NULL, NULL, 1000, 0, NULL, NULL);
}

static void
copy_from_callback(const cl_icd_dispatch *cl)
{
   cl_event event;
   LOOK_UP(clEnqueueMemcpyINTEL)
   ((cl_command_queue)queues, CL_FALSE, NULL, NULL, 1000, 0, NULL, &event);
   cl->clSetEventCallback(event, CL_COMPLETE, copy_many, (void *)cl);
   release_event(event);
}

static void
be_the_program(const cl_icd_dispatch *cl)
{
   /* The vendor's value is the number of the key that the layer looks for. */
   const cl_queue_properties lists[2][5] = {
      {CL_QUEUE_FAMILY_INTEL, CL_QUEUE_PROPERTIES},
      {CL_QUEUE_PROPERTIES, 0, CL_QUEUE_INDEX_INTEL, 0},
   };
   cl_command_queue made[2];
   for (unsigned i = 0; i < 2; i++)
      made[i] = LOOK_UP(clCreateCommandQueueWithPropertiesKHR)(
         NULL, (cl_device_id)&devices[i], lists[i], NULL);
   printf("missing: %d\n", LOOK_UP(clEnqueueMemFillINTEL) == NULL);

   for (unsigned i = 0; i < COPIES; i++) {
      nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
      LOOK_UP(clEnqueueMemcpyINTEL)
      (made[i % 2], CL_FALSE, NULL, NULL, 1000, 0, NULL, NULL);
   }
}

int
main(int argc, char **argv)
{
   static cl_icd_dispatch runtime = {
      .clGetPlatformInfo = get_platform_info,
      .clGetDeviceIDs = get_devices,
      .clGetDeviceInfo = get_device_info,
      .clGetEventInfo = get_event_info,
      .clGetEventProfilingInfo = get_times,
      .clSetEventCallback = call_back,
      .clRetainEvent = retain_event,
      .clReleaseEvent = release_event,
      .clGetExtensionFunctionAddressForPlatform = get_address,
   };
   void *layer = dlopen(getenv("OPENCL_LAYERS"), RTLD_NOW);
   cl_int (*start)(cl_uint, const cl_icd_dispatch *, cl_uint *,
                   const cl_icd_dispatch **, const cl_properties *) =
      dlsym(layer, "clInitLayerWithProperties");
   cl_int (*stop)(void) = dlsym(layer, "clDeinitLayer");

   const cl_icd_dispatch *hooks;
   if (start(sizeof(runtime) / sizeof(void *), &runtime, &(cl_uint){0}, &hooks,
             NULL) != CL_SUCCESS)
      return 1;
   is_rusticl = argc > 1 && strcmp(argv[1], "rusticl") == 0;
   be_the_program(hooks);
   if (is_rusticl)
      copy_from_callback(hooks);
   stop();
   printf("live events: %d\n", live_events);
   return 0;
}
