/* SPDX-License-Identifier: MIT */

/* Scenarios about what the rows say. */

#include <unistd.h>
#include <pthread.h>
#include <CL/cl_ext.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "../support/timed_loops.h"
#include "subject.h"

static uint64_t
cpu_time_ns(void)
{
   struct timespec now;
   clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
   return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

/* One line: QUEUED, SUBMIT, START, END. */
static void
print_times(cl_event event)
{
   for (cl_uint name = CL_PROFILING_COMMAND_QUEUED;
        name <= CL_PROFILING_COMMAND_END; name++) {
      cl_ulong time;
      CHECK(clGetEventProfilingInfo(event, name, sizeof(time), &time, NULL));
      printf("%" PRIu64 "%c", time,
             name == CL_PROFILING_COMMAND_END ? '\n' : ' ');
   }
}

/* count kernels on each of two queues, all released by one user event. */
static void
timed(struct subject *subject, cl_command_queue_properties bits)
{
   cl_command_queue queues[2];
   for (unsigned i = 0; i < 2; i++)
      queues[i] = make_queue(subject, CL_QUEUE_PROFILING_ENABLE | bits);

   /* With a buffer each, the runtime can run them at once. */
   cl_event gate = clCreateUserEvent(subject->context, NULL);
   cl_event *events = calloc(2 * subject->count, sizeof(cl_event));
   for (long i = 0; i < 2 * subject->count; i++) {
      subject->buffer =
         clCreateBuffer(subject->context, 0, BUFFER_B, NULL, NULL);
      launch(queues[i % 2], make_kernel(subject, "spin", 500), gate,
             &events[i]);
   }
   CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK(clWaitForEvents(2 * subject->count, events));
   for (long i = 0; i < 2 * subject->count; i++)
      print_times(events[i]);
   free(events);
}

static void
timed_in_order(struct subject *subject)
{
   timed(subject, 0);
}

static void
timed_out_of_order(struct subject *subject)
{
   timed(subject, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void
use_buffers(const struct subject *subject, cl_command_queue queue)
{
   static char host[BUFFER_B];
   const size_t origin[3] = {0}, region[3] = {16, 4, 2};
   cl_mem a = subject->buffer;
   cl_mem b = clCreateBuffer(subject->context, 0, BUFFER_B, NULL, NULL);

   CHECK(clEnqueueWriteBuffer(queue, a, CL_FALSE, 0, 100, host, 0, 0, 0));
   CHECK(clEnqueueReadBuffer(queue, a, CL_TRUE, 0, 200, host, 0, 0, 0));
   CHECK(clEnqueueCopyBuffer(queue, a, b, 0, 0, 300, 0, 0, 0));
   CHECK(clEnqueueFillBuffer(queue, a, host, 4, 0, 400, 0, 0, 0));
   CHECK(clEnqueueWriteBufferRect(queue, a, CL_TRUE, origin, origin, region, 0,
                                  0, 0, 0, host, 0, 0, 0));
   CHECK(clEnqueueReadBufferRect(queue, a, CL_TRUE, origin, origin, region, 0,
                                 0, 0, 0, host, 0, 0, 0));
   CHECK(clEnqueueCopyBufferRect(queue, a, b, origin, origin, region, 0, 0, 0,
                                 0, 0, 0, 0));
   void *mapped =
      clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_READ, 0, 500, 0, 0, 0, NULL);
   CHECK(clEnqueueUnmapMemObject(queue, a, mapped, 0, 0, 0));
   CHECK(clEnqueueMigrateMemObjects(queue, 1, &a, 0, 0, 0, 0));
}

static void
use_images(const struct subject *subject, cl_command_queue queue)
{
   static char host[BUFFER_B];
   const size_t origin[3] = {0}, region[3] = {8, 2, 1};
   const cl_image_format format = {CL_RGBA, CL_FLOAT};
   const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 8, .image_height = 8};
   cl_mem a = clCreateImage(subject->context, 0, &format, &shape, NULL, NULL);
   cl_mem b = clCreateImage(subject->context, 0, &format, &shape, NULL, NULL);
   cl_mem buffer = subject->buffer;

   CHECK(clEnqueueFillImage(queue, a, host, origin, region, 0, 0, 0));
   CHECK(clEnqueueWriteImage(queue, a, CL_TRUE, origin, region, 0, 0, host, 0,
                             0, 0));
   CHECK(clEnqueueReadImage(queue, a, CL_TRUE, origin, region, 0, 0, host, 0, 0,
                            0));
   CHECK(clEnqueueCopyImage(queue, a, b, origin, origin, region, 0, 0, 0));
   CHECK(
      clEnqueueCopyImageToBuffer(queue, a, buffer, origin, region, 0, 0, 0, 0));
   CHECK(
      clEnqueueCopyBufferToImage(queue, buffer, a, 0, origin, region, 0, 0, 0));
   void *mapped = clEnqueueMapImage(queue, a, CL_TRUE, CL_MAP_READ, origin,
                                    region, &(size_t){0}, NULL, 0, 0, 0, NULL);
   CHECK(clEnqueueUnmapMemObject(queue, a, mapped, 0, 0, 0));
}

static void
transfers(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   use_buffers(subject, queue);
   use_images(subject, queue);
   CHECK(clFinish(queue));
}

static void
shared_memory(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   char *shared = clSVMAlloc(subject->context, CL_MEM_READ_WRITE, 1024, 0);
   CHECK(clEnqueueSVMMemFill(queue, shared, "abc", 4, 512, 0, 0, 0));
   CHECK(
      clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 512, shared, 256, 0, 0, 0));
   CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 1024, 0, 0, 0));
   puts(shared + 512);
   CHECK(clEnqueueSVMUnmap(queue, shared, 0, 0, 0));
   CHECK(clFinish(queue));
}

/* One line: local bytes, private bytes, the largest group, its multiple. */
static void
print_resources(const struct subject *subject, cl_kernel kernel)
{
   static const cl_uint names[] = {
      CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_PRIVATE_MEM_SIZE,
      CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE};
   for (unsigned i = 0; i < 4; i++) {
      cl_ulong value = 0;
      CHECK(clGetKernelWorkGroupInfo(kernel, subject->device, names[i],
                                     sizeof(value), &value, NULL));
      printf("%" PRIu64 "%c", value, i == 3 ? '\n' : ' ');
   }
}

static void
sizes(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   cl_kernel kernel = make_kernel(subject, "scratch", 1);
   for (size_t local_B = 256; local_B <= 1024; local_B *= 4) {
      CHECK(clSetKernelArg(kernel, 2, local_B, NULL));
      print_resources(subject, kernel);
      launch(queue, kernel, NULL, NULL);
   }
   CHECK(clFinish(queue));

   /* The next kernel is likely to get this one's address. */
   CHECK(clReleaseKernel(kernel));
   kernel = make_kernel(subject, "add", 1);
   CHECK(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, (size_t[]){8, 4, 2},
                                NULL, 0, NULL, NULL));
   CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
   CHECK(clFinish(queue));
}

static void CL_CALLBACK
on_built(cl_program program, void *data)
{
   printf("called back with %s\n", (const char *)data);
}

static cl_program
from_source(const struct subject *subject, const char *source)
{
   return clCreateProgramWithSource(subject->context, 1, &source, NULL, NULL);
}

static void
builds(struct subject *subject)
{
   static char long_source[100000] = "kernel void k(global int *x) {} //";
   const size_t code_B = strlen(long_source);
   memset(long_source + code_B, 'x', sizeof(long_source) - code_B - 1);
   CHECK(clBuildProgram(from_source(subject, long_source), 0, NULL, NULL,
                        on_built, "its data"));

   printf("broken: %d\n", clBuildProgram(from_source(subject, "broken \xff"), 0,
                                         NULL, NULL, NULL, NULL));
   printf("rejected: %d\n",
          clBuildProgram(subject->program, 1, NULL, NULL, NULL, NULL));

   cl_program part = from_source(subject, "kernel void linked() {}");
   CHECK(clCompileProgram(part, 0, NULL, "-w", 0, NULL, NULL, NULL, NULL));
   cl_program whole =
      clLinkProgram(subject->context, 0, NULL, "", 1, &part, NULL, NULL, NULL);
   cl_command_queue queue = make_queue(subject, 0);
   launch(queue, clCreateKernel(whole, "linked", NULL), NULL, NULL);
   CHECK(clFinish(queue));
}

static void
command_buffer(struct subject *subject)
{
#define LOOK_UP(name)                                                          \
   ((name##_fn)clGetExtensionFunctionAddressForPlatform(subject->platform,     \
                                                        #name))
   cl_command_queue queue = make_queue(subject, 0);
   cl_command_buffer_khr buffer =
      LOOK_UP(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
   CHECK(LOOK_UP(clCommandNDRangeKernelKHR)(
      buffer, NULL, NULL, make_kernel(subject, "spin", 20000), 1, NULL,
      &(size_t){ITEMS}, &(size_t){64}, 0, NULL, NULL, NULL));
   CHECK(LOOK_UP(clFinalizeCommandBufferKHR)(buffer));
   CHECK(LOOK_UP(clEnqueueCommandBufferKHR)(0, NULL, buffer, 0, NULL, NULL));
   CHECK(clFinish(queue));
}

/* Prints the CPU time for each kernel, in ns. It waits after each thousand. */
static void
many(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   cl_kernel kernel = make_kernel(subject, "add", 1);
   uint64_t start_ns = 0;
   for (long i = 0; i < subject->count; i++) {
      CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
      if (i % 1000 == 0)
         CHECK(clFinish(queue));
      if (i == 0)
         start_ns = cpu_time_ns();
   }
   CHECK(clFinish(queue));
   printf("%.1f\n",
          (double)(cpu_time_ns() - start_ns) / (double)subject->count);
}

static void
waiting(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   for (long i = 0; i < subject->count; i++) {
      launch_adds(subject, queue, 1);
      CHECK(clFinish(queue));
   }
}

/* Two kernels in turn over count global sizes, and all of that once more. */
static void
growing(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   const cl_kernel kernels[] = {make_kernel(subject, "add", 1),
                                make_kernel(subject, "spin", 1)};
   for (long i = 0; i < 4 * subject->count; i++) {
      const size_t items = 1 + i / 2 % subject->count;
      CHECK(clEnqueueNDRangeKernel(queue, kernels[i % 2], 1, NULL, &items,
                                   &(size_t){1}, 0, NULL, NULL));
   }
   CHECK(clFinish(queue));
}

/* Waits for each kernel by asking for its status again and again. */
static void
polling(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   cl_kernel kernel = make_kernel(subject, "add", 1);
   for (long i = 0; i < subject->count; i++) {
      cl_event gate = clCreateUserEvent(subject->context, NULL), event;
      launch(queue, kernel, gate, &event);
      cl_int status = CL_QUEUED;
      for (long asked = 0; status != CL_COMPLETE; asked++) {
         if (asked == 10)
            CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
         CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                              sizeof(status), &status, NULL));
      }
   }
}

/* "spin" for count rounds in groups of one, and "add" in groups that fit. */
static void
spinning(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   cl_kernel kernel = make_kernel(subject, "spin", (cl_int)subject->count);
   CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS},
                                &(size_t){1}, 0, NULL, NULL));
   launch_adds(subject, queue, 1);
   CHECK(clFinish(queue));
}

/* "add" from one source under two options, and then from the first again. */
static void
namesakes(struct subject *subject)
{
   const char *source =
      "kernel void add(global int *x, int n) { x[get_global_id(0)] += STEP; }";
   cl_command_queue queue = make_queue(subject, 0);
   for (long i = 0; i < 3; i++) {
      subject->program =
         clCreateProgramWithSource(subject->context, 1, &source, NULL, NULL);
      CHECK(clBuildProgram(subject->program, 0, NULL,
                           i == 1 ? "-DSTEP=2" : "-DSTEP=1", NULL, NULL));
      launch_adds(subject, queue, i + 1);
   }
   CHECK(clFinish(queue));
}

static void *
open_later(void *gate)
{
   usleep(500000);
   CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
   return NULL;
}

/* With a count of 1, this thread waits while another opens the gate. */
static void
gated(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   launch_adds(subject, queue, 1);
   CHECK(clFinish(queue));

   cl_event gate = clCreateUserEvent(subject->context, NULL);
   launch(queue, make_kernel(subject, "add", 1), gate, NULL);
   CHECK(clFlush(queue));
   pthread_t thread;
   pthread_create(&thread, NULL, open_later, gate);
   if (subject->count)
      CHECK(clFinish(queue));
   pthread_join(thread, NULL);
   CHECK(clFinish(queue));
}

static double program_start_ms;

__attribute__((constructor)) static void
note_program_start(void)
{
   program_start_ms = clock_ms(CLOCK_MONOTONIC);
}

static __attribute__((noinline)) void
prepare_input(void)
{
   /* Longer than all that came before, however slow the build was. */
   FOR_CPU_MS(300 + 1.5 * (clock_ms(CLOCK_MONOTONIC) - program_start_ms)) {
      for (volatile int step = 0; step < 100000; step++)
         continue;
   }
}

/* The device has nothing to do while the host computes. */
static void
preparing(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   launch_adds(subject, queue, 1);
   CHECK(clFinish(queue));
   prepare_input();
   launch_adds(subject, queue, 1);
   CHECK(clFinish(queue));
}

const struct scenario work_scenarios[] = {
   {"timed", timed_in_order},
   {"timed-out-of-order", timed_out_of_order},
   {"transfers", transfers},
   {"shared-memory", shared_memory},
   {"sizes", sizes},
   {"builds", builds},
   {"command-buffer", command_buffer},
   {"many", many},
   {"waiting", waiting},
   {"growing", growing},
   {"polling", polling},
   {"spinning", spinning},
   {"namesakes", namesakes},
   {"gated", gated},
   {"preparing", preparing},
   {"frames", draw_frames},
   {0},
};
