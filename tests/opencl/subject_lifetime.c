/* SPDX-License-Identifier: MIT */

/* Scenarios about what the program sees, and how it ends. */

#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

#define THREADS 4

static void
print_queue(const struct subject *subject, cl_command_queue queue)
{
   cl_command_queue_properties bits = 0;
   cl_int error = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES,
                                        sizeof(bits), &bits, NULL);
   printf("bits %d %" PRIu64 ";", error, bits);

   cl_queue_properties list[8] = {0};
   size_t size_B = 99;
   error = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof(list),
                                 list, &size_B);
   printf(" list %d %zu %" PRIu64 " %" PRIu64 ";", error, size_B, list[0],
          list[1]);

   /* The command cannot end while its references are counted. */
   cl_event gate = clCreateUserEvent(subject->context, NULL), event;
   launch(queue, make_kernel(subject, "add", 1), gate, &event);
   cl_uint references = 0;
   CHECK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof(references),
                        &references, NULL));
   CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK(clFinish(queue));
   printf(" references %u; times %d\n", references,
          clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                  sizeof(cl_ulong), &(cl_ulong){0}, NULL));
}

static void
looking(struct subject *subject)
{
   const cl_queue_properties lists[][3] = {
      {0},
      {CL_QUEUE_PROPERTIES, 0},
      {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
      {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE},
      {0x7777, 1},
   };
   print_queue(subject, make_queue(subject, 0));
   print_queue(subject, make_queue(subject, CL_QUEUE_PROFILING_ENABLE));
   for (size_t i = 0; i <= sizeof(lists) / sizeof(*lists); i++) {
      cl_int error;
      cl_command_queue queue = clCreateCommandQueueWithProperties(
         subject->context, subject->device, i ? lists[i - 1] : NULL, &error);
      if (queue)
         print_queue(subject, queue);
      else
         printf("refused %d\n", error);
   }
}

static void
failing(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   cl_kernel kernel = make_kernel(subject, "add", 1);
   cl_int error;
   printf("%d\n", clEnqueueNDRangeKernel(queue, kernel, 9, NULL, NULL, NULL, 0,
                                         NULL, NULL));
   printf("%d\n", clEnqueueTask(NULL, kernel, 0, NULL, NULL));
   printf("%d\n",
          clEnqueueReadBufferRect(queue, subject->buffer, CL_TRUE, NULL, NULL,
                                  NULL, 0, 0, 0, 0, &error, 0, NULL, NULL));
   clEnqueueMapBuffer(queue, subject->buffer, CL_TRUE, CL_MAP_READ, 0,
                      2 * BUFFER_B, 0, NULL, NULL, &error);
   printf("%d\n", error);

   launch_adds(subject, queue, 1);
   CHECK(clFinish(queue));
   cl_event gate = clCreateUserEvent(subject->context, NULL), event;
   launch(queue, kernel, gate, &event);
   CHECK(clSetUserEventStatus(gate, -1));
   printf("%d\n", clWaitForEvents(1, &event));
}

/* Commands that never run, ahead of count that do. */
static void
stuck(struct subject *subject)
{
   cl_command_queue queue =
      make_queue(subject, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
   cl_event gate = clCreateUserEvent(subject->context, NULL);
   cl_kernel kernel = make_kernel(subject, "spin", 1);
   for (unsigned i = 0; i < 100; i++)
      launch(queue, kernel, gate, NULL);

   subject->buffer = clCreateBuffer(subject->context, 0, BUFFER_B, NULL, NULL);
   kernel = make_kernel(subject, "add", 1);
   for (long i = 0; i < subject->count; i++) {
      cl_event event;
      launch(queue, kernel, NULL, &event);
      CHECK(clWaitForEvents(1, &event));
      CHECK(clReleaseEvent(event));
   }
}

static void
no_finish(struct subject *subject)
{
   launch_adds(subject, make_queue(subject, 0), subject->count);
}

static void
released(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   launch_adds(subject, queue, subject->count);
   CHECK(clReleaseCommandQueue(queue));
   CHECK(clReleaseMemObject(subject->buffer));
   CHECK(clReleaseProgram(subject->program));
   CHECK(clReleaseContext(subject->context));
}

/* Ends during a kernel that would take minutes. */
static void
endless(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   launch(queue, make_kernel(subject, "spin", 1), NULL, NULL);
   CHECK(clFinish(queue));
   launch(queue, make_kernel(subject, "spin", INT32_MAX), NULL, NULL);
}

/* count kernels end, and one more cannot, before the program is killed. */
static void
killed(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   launch_adds(subject, queue, subject->count);
   CHECK(clFinish(queue));
   launch(queue, make_kernel(subject, "spin", 1),
          clCreateUserEvent(subject->context, NULL), NULL);
   raise(SIGKILL);
}

/* After count kernels, one that writes far outside its buffer. */
static void
crashing(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   launch_adds(subject, queue, subject->count);
   CHECK(clFinish(queue));

   cl_event gate = clCreateUserEvent(subject->context, NULL);
   subject->buffer = NULL;
   launch(queue, make_kernel(subject, "spin", 1), gate, NULL);
   CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK(clFinish(queue));
}

/* Its rows are completed long after the layer has written on. */
static void
backlog(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   cl_event gate = clCreateUserEvent(subject->context, NULL);
   launch(queue, make_kernel(subject, "spin", 1), gate, NULL);

   cl_command_queue other = make_queue(subject, 0);
   subject->buffer = clCreateBuffer(subject->context, 0, BUFFER_B, NULL, NULL);
   launch_adds(subject, other, subject->count);
   CHECK(clFinish(other));
   CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK(clFinish(queue));
}

struct chain {
   cl_context context;
   cl_command_queue queue;
   cl_kernel kernel;
   long left;
   sem_t is_done;
};

static void CL_CALLBACK
launch_next(cl_event previous, cl_int status, void *data)
{
   struct chain *chain = data;
   if (!chain->left--) {
      sem_post(&chain->is_done);
      return;
   }

   cl_event gate = clCreateUserEvent(chain->context, NULL), event;
   launch(chain->queue, chain->kernel, gate, &event);
   CHECK(clSetEventCallback(event, CL_COMPLETE, launch_next, chain));
   CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK(clFlush(chain->queue));
}

/* Each kernel is enqueued by the callback of the one before. */
static void
callbacks(struct subject *subject)
{
   static struct chain chain;
   chain.context = subject->context;
   chain.queue = make_queue(subject, 0);
   chain.kernel = make_kernel(subject, "add", 1);
   chain.left = subject->count;
   sem_init(&chain.is_done, 0, 0);
   launch_next(NULL, CL_COMPLETE, &chain);
   sem_wait(&chain.is_done);
}

static void *
launch_and_leave(void *data)
{
   no_finish(data);
   return NULL;
}

static void
no_finish_in_thread(struct subject *subject)
{
   pthread_t id;
   pthread_create(&id, NULL, launch_and_leave, subject);
   pthread_join(id, NULL);
}

struct worker {
   const struct subject *subject;
   cl_command_queue shared;
};

static void *
work(void *data)
{
   const struct worker *worker = data;
   cl_command_queue own = make_queue(worker->subject, 0);
   for (long i = 0; i < worker->subject->count; i++) {
      launch_adds(worker->subject, i % 2 ? own : worker->shared, 1);
      if (i % 50 == 0)
         CHECK(clFinish(worker->shared));
   }
   CHECK(clFinish(own));
   CHECK(clFinish(worker->shared));
   CHECK(clReleaseCommandQueue(own));
   return NULL;
}

static void
threads(struct subject *subject)
{
   struct worker worker = {subject, make_queue(subject, 0)};
   pthread_t ids[THREADS];
   for (unsigned i = 0; i < THREADS; i++)
      pthread_create(&ids[i], NULL, work, &worker);
   for (unsigned i = 0; i < THREADS; i++)
      pthread_join(ids[i], NULL);
}

/* With a command pending, one child just exits and one runs a new program. */
static void
children(struct subject *subject)
{
   cl_command_queue queue = make_queue(subject, 0);
   cl_event gate = clCreateUserEvent(subject->context, NULL);
   launch(queue, make_kernel(subject, "spin", 1), gate, NULL);
   for (unsigned i = 0; i < 2; i++) {
      const pid_t child = fork();
      if (child == 0 && i)
         execl("/proc/self/exe", "subject", "waiting", "3", NULL);
      if (child == 0)
         exit(0);

      int status;
      waitpid(child, &status, 0);
      printf("child %d\n", status);
   }
   CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK(clFinish(queue));
}

const struct scenario lifetime_scenarios[] = {
   {"looking", looking},
   {"failing", failing},
   {"stuck", stuck},
   {"no-finish", no_finish},
   {"released", released},
   {"endless", endless},
   {"killed", killed},
   {"threads", threads},
   {"children", children},
   {"crashing", crashing},
   {"backlog", backlog},
   {"callbacks", callbacks},
   {"no-finish-in-thread", no_finish_in_thread},
   {0},
};
