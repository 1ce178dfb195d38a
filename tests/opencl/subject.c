/* SPDX-License-Identifier: MIT */

#include "subject.h"

#include <string.h>

static const char *source =
   "kernel void add(global int *x, int n) { x[get_global_id(0)] += n; }\n"
   "kernel void spin(global volatile int *x, int n)\n"
   "{ for (int i = 0; i < n; i++) x[get_global_id(0)] ^= i; }\n"
   "kernel void scratch(global int *x, int n, local int *s)\n"
   "{ s[get_local_id(0)] = n; barrier(CLK_LOCAL_MEM_FENCE);\n"
   "  x[get_global_id(0)] = s[0]; }\n";

void
subject_open(struct subject *subject)
{
   cl_int error;
   CHECK(clGetPlatformIDs(1, &subject->platform, NULL));
   CHECK(clGetDeviceIDs(subject->platform, CL_DEVICE_TYPE_ALL, 1,
                        &subject->device, NULL));
   subject->context =
      clCreateContext(NULL, 1, &subject->device, NULL, NULL, &error);
   CHECK(error);
   subject->program =
      clCreateProgramWithSource(subject->context, 1, &source, NULL, NULL);
   CHECK(clBuildProgram(subject->program, 0, NULL, "-DTESTED=1", NULL, NULL));
   subject->buffer = clCreateBuffer(subject->context, CL_MEM_COPY_HOST_PTR,
                                    BUFFER_B, (cl_int[ITEMS]){0}, &error);
   CHECK(error);
}

cl_command_queue
make_queue(const struct subject *subject, cl_command_queue_properties bits)
{
   cl_int error;
   cl_command_queue queue =
      clCreateCommandQueue(subject->context, subject->device, bits, &error);
   CHECK(error);
   return queue;
}

cl_kernel
make_kernel(const struct subject *subject, const char *name, cl_int number)
{
   cl_kernel kernel = clCreateKernel(subject->program, name, NULL);
   CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &subject->buffer));
   CHECK(clSetKernelArg(kernel, 1, sizeof(number), &number));
   return kernel;
}

void
launch(cl_command_queue queue, cl_kernel kernel, cl_event gate, cl_event *event)
{
   CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS},
                                &(size_t){64}, gate ? 1 : 0,
                                gate ? &gate : NULL, event));
}

void
launch_adds(const struct subject *subject, cl_command_queue queue, long count)
{
   cl_kernel kernel = make_kernel(subject, "add", 1);
   for (long i = 0; i < count; i++)
      launch(queue, kernel, NULL, NULL);
   CHECK(clReleaseKernel(kernel));
}

static const struct scenario *
find(const struct scenario *scenario, const char *name)
{
   while (scenario->name && strcmp(scenario->name, name) != 0)
      scenario++;
   return scenario->name ? scenario : NULL;
}

int
main(int argc, char **argv)
{
   const char *name = argc > 1 ? argv[1] : "";
   const struct scenario *scenario = find(work_scenarios, name);
   if (!scenario && !(scenario = find(lifetime_scenarios, name))) {
      fputs("Usage: subject SCENARIO [COUNT]\n", stderr);
      return 2;
   }

   struct subject subject = {.count = argc > 2 ? atol(argv[2]) : 1};
   setvbuf(stdout, NULL, _IOLBF, 0);
   subject_open(&subject);
   scenario->run(&subject);
   return 0;
}
