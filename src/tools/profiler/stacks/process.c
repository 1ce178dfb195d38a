/* SPDX-License-Identifier: MIT */

#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/clock.h"

/* In a process without our preloaded library, nothing reports that a library
 * was unloaded. So its /proc/PID/maps is read again this often.
 */
#define UNREPORTED_CHANGE_NS (250 * NS_PER_MS)

/* If a sampled stack has an address in no known mapping, that may be newly
 * loaded code, so we read /proc/PID/maps again. But the address may also be
 * garbage that recurs in every sample. So if it is still unknown after the
 * read, we do not read again for this reason until this many times the duration
 * of that read has passed.
 */
#define READING_PAUSE_FACTOR 20

struct sampled_process *
process_new(struct raw_stacks *raw, pid_t id)
{
   g_autofree char *path = g_strdup_printf("/proc/%d/task", id);
   struct sampled_process *process = g_new(struct sampled_process, 1);
   *process = (struct sampled_process){
      .id = id,
      .raw = raw,
      .tasks = opendir(path),
      .threads = g_hash_table_new(NULL, NULL),
   };
   address_space_init(&process->space, id, &raw->binaries);
   return process;
}

static void
drop_ring(struct sampled_process *process)
{
   if (!process->ring)
      return;
   process->ring->is_paused = true;
   munmap(process->ring, stack_ring_size_B(process->ring_has_stacks));
   process->ring = NULL;
}

void
process_free(struct sampled_process *process)
{
   drop_ring(process);
   if (process->tasks)
      closedir(process->tasks);
   g_hash_table_unref(process->threads);
   address_space_clear(&process->space);
   g_free(process);
}

void
process_take_ring(struct sampled_process *process, int memory)
{
   drop_ring(process);
   address_space_clear(&process->space);
   address_space_init(&process->space, process->id, &process->raw->binaries);
   process->unload_count = 0;

   /* Map the file only if it is sealed against shrinking. Otherwise the process
    * could truncate it, and so kill the profiler with SIGBUS.
    */
   struct stat file;
   const int seals = fcntl(memory, F_GET_SEALS);
   if (seals >= 0 && seals & F_SEAL_SHRINK && fstat(memory, &file) == 0 &&
       (uint64_t)file.st_size >= stack_ring_size_B(false)) {
      process->ring_has_stacks =
         (uint64_t)file.st_size >= stack_ring_size_B(true);
      const size_t size_B = stack_ring_size_B(process->ring_has_stacks);
      void *map =
         mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
      process->ring = map == MAP_FAILED ? NULL : map;
   }
   close(memory);
}

/* Returns how many dlclose() calls had unloaded a library by `time_ns`. */
static uint64_t
unloads_before(const struct sampled_process *process, uint64_t time_ns)
{
   const struct stack_ring *ring = process->ring;
   uint64_t count = ring ? ring->unload_count : 0;
   for (unsigned i = 0;
        i < STACK_UNLOAD_COUNT && count &&
        ring->unload_ns[(count - 1) % STACK_UNLOAD_COUNT] > time_ns;
        i++)
      count--;
   return count;
}

/* Reads the process's mappings in order to unwind a stack that was copied when
 * `unload_count` libraries had been unloaded. Returns false if the process has
 * unloaded another since, because the mappings then no longer fit that stack.
 */
static bool
read_mappings(struct sampled_process *process, uint64_t unload_count)
{
   if (unloads_before(process, UINT64_MAX) != unload_count)
      return false;
   const uint64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
   address_space_read(&process->space);
   process->reading_cost_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
   process->unload_count = unloads_before(process, UINT64_MAX);
   return process->unload_count == unload_count;
}

struct unwound
process_unwind(struct sampled_process *process, const struct stack_copy *copy,
               uint64_t time_ns)
{
   struct address_space *space = &process->space;
   struct call_tree *tree = &process->raw->tree;
   const uint64_t unload_count = unloads_before(process, time_ns);
   const bool is_stale = !space->read_ns ||
                         unload_count != process->unload_count ||
                         (!process_has_ring(process) &&
                          time_ns > space->read_ns + UNREPORTED_CHANGE_NS);
   if (is_stale && !read_mappings(process, unload_count))
      return (struct unwound){.stack = NONE};

   const bool may_retry = time_ns > space->read_ns + process->reading_pause_ns;
   struct unwound result = unwind(tree, space, copy, may_retry);
   if (!may_retry || !result.met_unknown_code)
      return result;

   read_mappings(process, unload_count);
   if (process->unload_count != unload_count)
      return result;
   result = unwind(tree, space, copy, false);
   process->reading_pause_ns =
      result.met_unknown_code ? READING_PAUSE_FACTOR * process->reading_cost_ns
                              : 0;
   return result;
}

bool
process_is_32_bit(struct sampled_process *process)
{
   if (!process->space.read_ns)
      read_mappings(process, unloads_before(process, UINT64_MAX));
   return process->space.is_32_bit;
}

bool
process_has_ended(const struct sampled_process *process)
{
   return kill(process->id, 0) != 0 && errno == ESRCH;
}

void
process_note_new_name(struct sampled_process *process)
{
   read_mappings(process, unloads_before(process, UINT64_MAX));
}

bool
process_has_ring(const struct sampled_process *process)
{
   return process->ring && !process->space.lacks_ring;
}
