/* SPDX-License-Identifier: MIT */

#include "sampling.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "capture/clock.h"
#include "capture/seccomp_filters.h"
#include "gaps.h"
#include "naming.h"
#include "perf_events.h"
#include "threads.h"

/* The CPU time between two stack samples of a running thread, for the two ways
 * of sampling: the kernel's perf events, and CPU-time timers in the program.
 * Each perf sample costs an interrupt, which takes some 30 us in a virtual
 * machine. A timer needs no interrupt of its own, but expires only at a tick of
 * the kernel's scheduler, which on Debian comes every 4 ms.
 */
#define EVENT_INTERVAL_NS (4 * NS_PER_MS)
#define TIMER_INTERVAL_NS (2 * NS_PER_MS)

#define POLL_INTERVAL_NS (4 * NS_PER_MS)

/* A process without our preloaded library does not announce itself, so we
 * search /proc for new child processes once in this many wake-ups of the
 * sampling thread.
 */
#define SEARCH_EVERY 32

struct stack_sampling {
   const struct spool_session *session;
   char *socket_path;
   struct raw_stacks raw;
   struct perf_events events;

   int listener;

   /* The descriptors (int) of accepted connections on which a process has yet
    * to send its shared memory.
    */
   GArray *connections;

   GHashTable *processes; /* struct sampled_process, by id */

   GThread *thread;
   _Atomic bool must_stop;
   bool is_capturing;
   struct rlimit file_limit;
};

/* Whether stacks can be sampled with CPU-time timers without disturbing the
 * program. Before Linux 5.10, such a timer raises its signal directly from the
 * timer interrupt, so the signal can make a system call that is just starting
 * fail with EINTR.
 */
static bool
timers_are_safe(void)
{
   struct utsname system;
   return uname(&system) == 0 && strverscmp(system.release, "5.10") >= 0;
}

static int
listen_in(const char *folder)
{
   /* Bind through /proc/self/fd, because the folder's own path may be too long
    * for a socket's address.
    */
   const int place = open(folder, O_PATH | O_CLOEXEC);
   struct sockaddr_un address = {AF_UNIX};
   snprintf(address.sun_path, sizeof(address.sun_path),
            "/proc/self/fd/%d/" STACK_SOCKET_FILE, place);

   int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
   if (fd >= 0 && (bind(fd, (void *)&address, sizeof(address)) != 0 ||
                   listen(fd, SOMAXCONN) != 0)) {
      close(fd);
      fd = -1;
   }
   if (place >= 0)
      close(place);
   return fd;
}

static struct sampled_process *
process_of(struct stack_sampling *sampling, pid_t id)
{
   struct sampled_process *process =
      g_hash_table_lookup(sampling->processes, GINT_TO_POINTER(id));
   if (!process) {
      process = process_new(&sampling->raw, id);
      g_hash_table_insert(sampling->processes, GINT_TO_POINTER(id), process);
   }
   return process;
}

/* Receives the descriptor of the shared memory in which a process leaves copies
 * of its stacks. Returns false if nothing has arrived yet, so that the caller
 * should keep the connection and try again.
 */
static bool
receive_ring(struct stack_sampling *sampling, int connection)
{
   char byte;
   _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
   struct msghdr message = {
      .msg_iov = &(struct iovec){&byte, 1},
      .msg_iovlen = 1,
      .msg_control = control,
      .msg_controllen = sizeof(control),
   };
   const ssize_t read_B = recvmsg(connection, &message, MSG_CMSG_CLOEXEC);
   if (read_B < 0)
      return errno != EAGAIN;

   const struct cmsghdr *header = read_B ? CMSG_FIRSTHDR(&message) : NULL;
   struct ucred peer;
   if (header && header->cmsg_type == SCM_RIGHTS &&
       getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer,
                  &(socklen_t){sizeof(peer)}) == 0) {
      int memory;
      memcpy(&memory, CMSG_DATA(header), sizeof(memory));
      process_take_ring(process_of(sampling, peer.pid), memory);
   }
   return true;
}

static void
receive_rings(struct stack_sampling *sampling)
{
   /* Check with poll() first, which costs much less than a failing accept(). */
   GArray *connections = sampling->connections;
   while (poll(&(struct pollfd){sampling->listener, POLLIN}, 1, 0) > 0) {
      const int fd =
         accept4(sampling->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (fd < 0)
         break;
      g_array_append_val(connections, fd);
   }

   for (unsigned i = 0; i < connections->len;) {
      const int fd = g_array_index(connections, int, i);
      if (receive_ring(sampling, fd)) {
         close(fd);
         g_array_remove_index(connections, i);
      } else {
         i++;
      }
   }
}

static void
find_children(struct stack_sampling *sampling)
{
   g_autoptr(GList) parents = g_hash_table_get_keys(sampling->processes);
   for (const GList *parent = parents; parent; parent = parent->next) {
      const int id = GPOINTER_TO_INT(parent->data);
      g_autofree char *path =
         g_strdup_printf("/proc/%d/task/%d/children", id, id);
      g_autofree char *text = NULL;
      if (!g_file_get_contents(path, &text, NULL, NULL))
         continue;
      char *rest = text;
      for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10)) > 0;)
         process_of(sampling, child);
   }
}

static void
take_perf_sample(const struct perf_sample *sample, void *data)
{
   struct stack_sampling *sampling = data;
   if (!sampling->is_capturing || sample->process <= 0)
      return;
   struct sampled_process *process = process_of(sampling, sample->process);
   const struct running_stack stack = {
      (int64_t)sample->time_ns,
      process_unwind(process, &sample->copy, sample->time_ns).stack,
      EVENT_INTERVAL_NS,
   };
   threads_add_stack(process, sample->thread, false, &stack);
}

static void
take_slot(struct sampled_process *process, unsigned index)
{
   const struct stack_slot *slot = &process->ring->slots[index];
   const uint32_t stack_B = slot->stack_B;
   struct stack_copy copy = {
      .is_32_bit = process_is_32_bit(process),
      .known = (1u << STACK_REGISTER_COUNT) - 1,
      .bytes = process->ring->stacks[index],
      .size_B = MIN(stack_B, STACK_SLOT_B),
   };
   memcpy(copy.registers, slot->registers, sizeof(copy.registers));

   const uint64_t time_ns = MIN(slot->time_ns, now_ns());
   const struct running_stack stack = {
      (int64_t)time_ns,
      process_unwind(process, &copy, time_ns).stack,
      (int64_t)(slot->intervals * TIMER_INTERVAL_NS),
   };
   threads_add_stack(process, (pid_t)slot->thread_id, true, &stack);
}

static void
take_slots(const struct stack_sampling *sampling,
           struct sampled_process *process)
{
   struct stack_ring *ring = process->ring;
   if (!ring || !process->ring_has_stacks)
      return;
   ring->is_paused = !sampling->is_capturing;
   for (unsigned i = 0; i < STACK_SLOT_COUNT; i++) {
      if (ring->slots[i].state != STACK_SLOT_FULL)
         continue;
      if (sampling->is_capturing)
         take_slot(process, i);
      ring->slots[i].state = STACK_SLOT_FREE;
   }
}

/* Whether to sample now. Sampling starts one frame before the first measured
 * frame, and ends with the last measured frame.
 */
static bool
wants_samples(const struct stack_sampling *sampling)
{
   const struct spool_session *session = sampling->session;
   const uint64_t frame = session->frames_ended;
   if (session->capture != SPOOL_CAPTURE_ON)
      return sampling->is_capturing && session->open_frames;
   return frame + 1 >= session->options.first_frame &&
          frame <= session->options.last_frame;
}

static void
remove_process(void *process)
{
   threads_remove_all(process);
   process_free(process);
}

static void
poll_program(struct stack_sampling *sampling, bool searches)
{
   const bool is_wanted = wants_samples(sampling);
   sampling->is_capturing |= is_wanted;
   receive_rings(sampling);
   if (searches && is_wanted)
      find_children(sampling);
   perf_events_read(&sampling->events, take_perf_sample, sampling);

   GHashTableIter iterator;
   g_hash_table_iter_init(&iterator, sampling->processes);
   for (void *process; g_hash_table_iter_next(&iterator, NULL, &process);) {
      take_slots(sampling, process);
      if (sampling->is_capturing ? !threads_poll(process)
                                 : searches && process_has_ended(process))
         g_hash_table_iter_remove(&iterator);
      else if (sampling->is_capturing && !is_wanted)
         threads_pause(process);
   }
   sampling->is_capturing = is_wanted;
}

static void *
run_polls(void *data)
{
   struct stack_sampling *sampling = data;
   uint64_t next_ns = now_ns();

   /* On a busy core, a large timer slack lets the kernel wake this thread from
    * its regular tick, instead of interrupting the program once more.
    */
   prctl(PR_SET_TIMERSLACK, POLL_INTERVAL_NS);
   for (unsigned count = 1; !sampling->must_stop; count++) {
      poll_program(sampling, count % SEARCH_EVERY == 0);

      next_ns =
         MAX(next_ns + POLL_INTERVAL_NS, now_ns() + POLL_INTERVAL_NS / 16);
      const struct timespec time = {(time_t)(next_ns / NS_PER_S),
                                    (long)(next_ns % NS_PER_S)};
      clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
   }
   poll_program(sampling, false);
   return NULL;
}

static void
free_sampling(struct stack_sampling *sampling)
{
   perf_events_close(&sampling->events);
   g_hash_table_unref(sampling->processes);
   for (unsigned i = 0; i < sampling->connections->len; i++)
      close(g_array_index(sampling->connections, int, i));
   g_array_unref(sampling->connections);
   if (sampling->listener >= 0)
      close(sampling->listener);
   unlink(sampling->socket_path);
   g_free(sampling->socket_path);

   struct raw_stacks *raw = &sampling->raw;
   sample_store_free(raw->samples);
   g_ptr_array_unref(raw->threads);
   call_tree_clear(&raw->tree);
   binaries_clear(&raw->binaries);
   setrlimit(RLIMIT_NOFILE, &sampling->file_limit);
   g_free(sampling);
}

static struct stack_sampling *
new_sampling(const struct round *round)
{
   struct stack_sampling *sampling = g_new(struct stack_sampling, 1);
   *sampling = (struct stack_sampling){
      .session = round->session,
      .socket_path = g_build_filename(round->folder, STACK_SOCKET_FILE, NULL),
      .raw.threads = g_ptr_array_new_with_free_func(g_free),
      .raw.samples = sample_store_new(),
      .raw.zero_ns = now_ns() / 1000 * 1000,
      .listener = listen_in(round->folder),
      .connections = g_array_new(false, false, sizeof(int)),
      .processes = g_hash_table_new_full(NULL, NULL, NULL, remove_process),
   };
   binaries_init(&sampling->raw.binaries);
   call_tree_init(&sampling->raw.tree);
   getrlimit(RLIMIT_NOFILE, &sampling->file_limit);
   return sampling;
}

static struct stack_sampling *
do_without(struct profile *profile, const char *why)
{
   profile->stacks.why_none = why;
   profile_note(profile, "there are no stack samples: %s", why);
   return NULL;
}

struct stack_sampling *
sampling_prepare(struct profile *profile, const struct round *round)
{
#ifndef __x86_64__
   return do_without(profile, "crocus-perf can unwind stacks only on x86-64");
#endif
   struct stack_sampling *sampling = new_sampling(round);
   const int error = perf_events_open(&sampling->events, EVENT_INTERVAL_NS);
   const char *no_timers =
      !timers_are_safe()
         ? "timers could interrupt the program's system calls before Linux 5.10"
      : sampling->listener < 0
         ? "timers need a socket in TMPDIR, which could not be made"
         : NULL;
   if (error && no_timers) {
      free_sampling(sampling);
      return do_without(
         profile, text_printf("the kernel refuses perf events (%s), and %s",
                              strerror(error), no_timers));
   }

   /* Ask our preloaded library in the program to sample stacks with timers,
    * unless perf events work and also cover time in the kernel. Without
    * privilege they leave that time out, while timers include it.
    */
   struct spool_session *session = round->session;
   session->samples_stacks = true;
   session->seccomp_filters = seccomp_filter_count();
   if (!sampling->events.covers_kernel && !no_timers)
      session->stack_timer_ns = TIMER_INTERVAL_NS;
   return sampling;
}

void
sampling_start(struct stack_sampling *sampling, pid_t child)
{
   /* Raise our limit on open files, because we keep two open for each thread of
    * the program. The program has been forked already, so it keeps the old
    * limit.
    */
   const rlim_t most = sampling->file_limit.rlim_max;
   setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});

   process_of(sampling, child);
   sampling->thread =
      g_thread_try_new("crocus-stacks", run_polls, sampling, NULL);
}

void
sampling_finish(struct stack_sampling *sampling, struct profile *profile)
{
   if (!sampling->thread) {
      free_sampling(sampling);
      do_without(profile,
                 "crocus-perf could not start the thread that takes them");
      return;
   }
   sampling->must_stop = true;
   g_thread_join(sampling->thread);
   g_hash_table_remove_all(sampling->processes);

   struct timespec tick = {0};
   clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
   struct stacks *stacks = &profile->stacks;
   const bool has_events = sampling->events.buffers;
   stacks->method = has_events ? SAMPLING_PERF_EVENTS : SAMPLING_TIMERS;
   stacks->why_none = NULL;
   stacks->interval_ns = has_events
                            ? EVENT_INTERVAL_NS
                            : fmax(TIMER_INTERVAL_NS, (double)tick.tv_nsec);
   stacks->poll_interval_ns = POLL_INTERVAL_NS;
   stacks->zero_ns = (int64_t)sampling->raw.zero_ns;

   perf_events_close(&sampling->events);
   name_stacks(&sampling->raw, stacks);
   gaps_explain(&sampling->raw, profile);
   free_sampling(sampling);
}
