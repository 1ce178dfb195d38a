/* SPDX-License-Identifier: MIT */

#include "perf_events.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The limits on the size of the buffer in which the kernel delivers perf
 * samples, of which each CPU has one. These buffers are locked in memory. The
 * kernel grants any user MIN_BUFFER_B per CPU, and counts anything more against
 * RLIMIT_MEMLOCK. So we use larger buffers only if together they fit in
 * ALL_BUFFERS_B.
 */
#define MIN_BUFFER_B  (512 << 10)
#define MAX_BUFFER_B  (2 << 20)
#define ALL_BUFFERS_B (4 << 20)

/* A perf record must be smaller than 64 KiB, which limits the copy of the stack
 * in it. The copy is made smaller still if a buffer would otherwise hold fewer
 * than RECORDS_A_BUFFER records.
 */
#define MAX_RECORD_B     (1 << 16)
#define MAX_STACK_B      (63 << 10)
#define RECORDS_A_BUFFER 16

/* The mask selects these registers of asm/perf_regs.h: ax, bx, cx, dx, si, di,
 * bp, sp, ip, and from bit 16 r8 to r15. The two tables give DWARF's number for
 * each of them, in 64-bit and in 32-bit code.
 */
#define REGISTER_MASK 0xff01ff
static const uint8_t dwarf_numbers_64[STACK_REGISTER_COUNT] = {
   0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15};
static const uint8_t dwarf_numbers_32[] = {0, 3, 1, 2, 6, 7, 5, 4, 8};

struct buffer {
   int fd;
   struct perf_event_mmap_page *page;
   size_t map_B;

   /* How far the kernel had written (page->data_head) when the current
    * perf_events_read() began. That call reads no further.
    */
   uint64_t head;
};

/* The start of a PERF_RECORD_SAMPLE. Unless `abi` is PERF_SAMPLE_REGS_ABI_NONE,
 * it is followed by the registers, the size of the space for the stack, that
 * space, and the number of bytes that are used in it.
 */
struct sample_head {
   struct perf_event_header header;
   uint32_t process, thread;
   uint64_t time_ns;
   uint64_t abi;
};

static int
open_event(const struct perf_event_attr *attributes, int cpu)
{
   return (int)syscall(SYS_perf_event_open, attributes, 0, cpu, -1,
                       PERF_FLAG_FD_CLOEXEC);
}

/* Returns whether it is safe to call perf_event_open(). A seccomp filter may
 * kill the process for that, so a child process tries the call first.
 */
static bool
survives_asking(void)
{
   if (prctl(PR_GET_SECCOMP) <= 0)
      return true;
   const pid_t child = fork();
   if (child == 0) {
      prctl(PR_SET_DUMPABLE, 0);
      open_event(&(struct perf_event_attr){0}, 0);
      _exit(0);
   }
   int status;
   return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void
close_buffer(void *data)
{
   const struct buffer *buffer = data;
   munmap(buffer->page, buffer->map_B);
   close(buffer->fd);
}

/* Opens and maps one perf event per CPU, because an event that children inherit
 * cannot be mapped unless it is for one CPU. Returns 0 or an errno.
 */
static int
open_buffers(struct perf_events *events, uint64_t interval_ns, int cpu_count,
             size_t buffer_B)
{
   const struct perf_event_attr attributes = {
      .size = sizeof(attributes),
      .type = PERF_TYPE_SOFTWARE,
      .config = PERF_COUNT_SW_CPU_CLOCK,
      .sample_period = interval_ns,
      .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                     PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
      .sample_regs_user = REGISTER_MASK,
      .sample_stack_user = MIN(buffer_B / RECORDS_A_BUFFER, MAX_STACK_B),
      .disabled = true,
      .enable_on_exec = true,
      .inherit = true,
      .exclude_kernel = !events->covers_kernel,
      .exclude_hv = true,
      .use_clockid = true,
      .clockid = CLOCK_MONOTONIC,

      /* Make the kernel wake up readers of the buffer as rarely as possible.
       * The profiler polls the buffer and never waits on it, and each wake-up
       * costs the profiled program an interrupt.
       */
      .watermark = true,
      .wakeup_watermark = buffer_B,
   };

   g_array_set_size(events->buffers, 0);
   for (int cpu = 0; cpu < cpu_count; cpu++) {
      struct buffer buffer = {open_event(&attributes, cpu),
                              .map_B = getpagesize() + buffer_B};
      if (buffer.fd < 0 && errno == ENODEV)
         continue; /* the CPU is offline */
      if (buffer.fd < 0)
         return errno;
      buffer.page = mmap(NULL, buffer.map_B, PROT_READ | PROT_WRITE, MAP_SHARED,
                         buffer.fd, 0);
      if (buffer.page == MAP_FAILED) {
         close(buffer.fd);
         return ENOMEM;
      }
      g_array_append_val(events->buffers, buffer);
   }
   return events->buffers->len ? 0 : ENODEV;
}

int
perf_events_open(struct perf_events *events, uint64_t interval_ns)
{
   if (!survives_asking())
      return EPERM;
   *events = (struct perf_events){
      .buffers = g_array_new(false, false, sizeof(struct buffer)),
      .covers_kernel = true,
      .scratch = g_malloc(MAX_RECORD_B),
   };
   g_array_set_clear_func(events->buffers, close_buffer);

   const int cpu_count = (int)sysconf(_SC_NPROCESSORS_CONF);
   size_t buffer_B = MAX_BUFFER_B;
   while (buffer_B > MIN_BUFFER_B && buffer_B * cpu_count > ALL_BUFFERS_B)
      buffer_B /= 2;

   int error = open_buffers(events, interval_ns, cpu_count, buffer_B);
   if (error == EACCES || error == EPERM) {
      events->covers_kernel = false;
      error = open_buffers(events, interval_ns, cpu_count, buffer_B);
   }
   if (error == ENOMEM)
      error = open_buffers(events, interval_ns, cpu_count, MIN_BUFFER_B);
   if (error)
      perf_events_close(events);
   return error;
}

void
perf_events_close(struct perf_events *events)
{
   if (events->buffers)
      g_array_unref(events->buffers);
   g_free(events->scratch);
   *events = (struct perf_events){0};
}

/* Returns the buffer's next bytes without consuming them. If they wrap around
 * the buffer's end, it returns a copy in events->scratch.
 */
static const void *
peek(const struct perf_events *events, const struct buffer *buffer,
     size_t size_B)
{
   const struct perf_event_mmap_page *page = buffer->page;
   const uint8_t *data = (const uint8_t *)page + page->data_offset;
   const size_t offset_B = page->data_tail % page->data_size;
   const size_t first_B = page->data_size - offset_B;
   if (size_B <= first_B)
      return data + offset_B;
   memcpy(mempcpy(events->scratch, data + offset_B, first_B), data,
          size_B - first_B);
   return events->scratch;
}

static void
pass_record(const struct buffer *buffer, size_t size_B)
{
   __atomic_store_n(&buffer->page->data_tail, buffer->page->data_tail + size_B,
                    __ATOMIC_RELEASE);
}

/* Skips records that are not samples, and returns the time of the buffer's next
 * sample, or UINT64_MAX if there is none.
 */
static uint64_t
next_time_ns(const struct perf_events *events, const struct buffer *buffer)
{
   while (buffer->page->data_tail < buffer->head) {
      const struct sample_head *head = peek(events, buffer, sizeof(*head));
      if (head->header.type == PERF_RECORD_SAMPLE)
         return head->time_ns;
      pass_record(buffer, MAX(head->header.size, sizeof(head->header)));
   }
   return UINT64_MAX;
}

static struct perf_sample
decode(const struct sample_head *head)
{
   const uint64_t *registers = (const uint64_t *)(head + 1);
   const uint64_t room_B = registers[STACK_REGISTER_COUNT];
   struct perf_sample sample = {(pid_t)head->process, (pid_t)head->thread,
                                head->time_ns};
   struct stack_copy *copy = &sample.copy;

   copy->is_32_bit = head->abi == PERF_SAMPLE_REGS_ABI_32;
   const uint8_t *numbers =
      copy->is_32_bit ? dwarf_numbers_32 : dwarf_numbers_64;
   const unsigned count =
      copy->is_32_bit ? sizeof(dwarf_numbers_32) : sizeof(dwarf_numbers_64);
   for (unsigned i = 0; i < count; i++)
      copy->registers[numbers[i]] = registers[i];
   copy->known = (1u << count) - 1;

   copy->bytes = (const uint8_t *)&registers[STACK_REGISTER_COUNT + 1];
   copy->size_B = room_B ? *(const uint64_t *)(copy->bytes + room_B) : 0;
   return sample;
}

void
perf_events_read(struct perf_events *events,
                 void (*visit)(const struct perf_sample *, void *data),
                 void *data)
{
   const unsigned count = events->buffers ? events->buffers->len : 0;
   struct buffer *buffers = count ? (void *)events->buffers->data : NULL;
   for (unsigned i = 0; i < count; i++)
      buffers[i].head =
         __atomic_load_n(&buffers[i].page->data_head, __ATOMIC_ACQUIRE);

   for (;;) {
      const struct buffer *oldest = NULL;
      uint64_t oldest_ns = UINT64_MAX;
      for (unsigned i = 0; i < count; i++) {
         const uint64_t time_ns = next_time_ns(events, &buffers[i]);
         if (time_ns < oldest_ns) {
            oldest = &buffers[i];
            oldest_ns = time_ns;
         }
      }
      if (!oldest)
         return;

      const struct sample_head *head = peek(events, oldest, sizeof(*head));
      const size_t size_B = head->header.size;
      if (head->abi != PERF_SAMPLE_REGS_ABI_NONE) {
         const struct perf_sample sample = decode(peek(events, oldest, size_B));
         visit(&sample, data);
      }
      pass_record(oldest, size_B);
   }
}
