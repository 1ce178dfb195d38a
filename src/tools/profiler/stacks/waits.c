/* SPDX-License-Identifier: MIT */

#include "waits.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "address_space.h"

/* These extend enum wait_kind, for the system calls whose arguments decide what
 * the thread waits for.
 */
enum {
   /* The system call's first argument is a file descriptor. The type of that
    * file, such as a pipe or a regular file, shows what the thread waits for.
    */
   BY_DESCRIPTOR = WAIT_KIND_COUNT,

   /* The system call's second argument is the number of descriptors to wait
    * for, as in poll(). If it is 0, the thread is only sleeping.
    */
   BY_SECOND_COUNT,

   /* The system call's first argument is the number of descriptors to wait for,
    * as in select(). If it is 0, the thread is only sleeping.
    */
   BY_FIRST_COUNT,
   BY_FUTEX,
};

#define NO (-1)

/* What a thread waits for in each blocking system call. The calls' numbers are
 * written out because <sys/syscall.h> has those of only one ABI, and we need
 * those of both x86-64 and i386.
 */
/* clang-format off */
static const struct {
   int16_t numbers[2]; /* on x86-64, and on i386 */
   uint8_t kind;
} calls[] = {
   {{0, 3}, BY_DESCRIPTOR},      /* read */
   {{1, 4}, BY_DESCRIPTOR},      /* write */
   {{17, 180}, BY_DESCRIPTOR},   /* pread64 */
   {{18, 181}, BY_DESCRIPTOR},   /* pwrite64 */
   {{19, 145}, BY_DESCRIPTOR},   /* readv */
   {{20, 146}, BY_DESCRIPTOR},   /* writev */
   {{295, 333}, BY_DESCRIPTOR},  /* preadv */
   {{296, 334}, BY_DESCRIPTOR},  /* pwritev */
   {{327, 378}, BY_DESCRIPTOR},  /* preadv2 */
   {{328, 379}, BY_DESCRIPTOR},  /* pwritev2 */
   {{40, 239}, BY_DESCRIPTOR},   /* sendfile */
   {{3, 6}, WAIT_FILE},          /* close */
   {{2, 5}, WAIT_FILE},          /* open */
   {{257, 295}, WAIT_FILE},      /* openat */
   {{437, 437}, WAIT_FILE},      /* openat2 */
   {{4, 195}, WAIT_FILE},        /* stat */
   {{6, 196}, WAIT_FILE},        /* lstat */
   {{262, 300}, WAIT_FILE},      /* newfstatat */
   {{332, 383}, WAIT_FILE},      /* statx */
   {{21, 33}, WAIT_FILE},        /* access */
   {{217, 220}, WAIT_FILE},      /* getdents64 */
   {{74, 118}, WAIT_FILE},       /* fsync */
   {{75, 148}, WAIT_FILE},       /* fdatasync */
   {{162, 36}, WAIT_FILE},       /* sync */
   {{306, 344}, WAIT_FILE},      /* syncfs */
   {{277, 314}, WAIT_FILE},      /* sync_file_range */
   {{26, 144}, WAIT_FILE},       /* msync */
   {{77, 194}, WAIT_FILE},       /* ftruncate */
   {{285, 324}, WAIT_FILE},      /* fallocate */
   {{73, 143}, WAIT_FILE},       /* flock */
   {{82, 38}, WAIT_FILE},        /* rename */
   {{264, 302}, WAIT_FILE},      /* renameat */
   {{316, 353}, WAIT_FILE},      /* renameat2 */
   {{83, 39}, WAIT_FILE},        /* mkdir */
   {{87, 10}, WAIT_FILE},        /* unlink */
   {{263, 301}, WAIT_FILE},      /* unlinkat */
   {{187, 225}, WAIT_FILE},      /* readahead */
   {{221, 272}, WAIT_FILE},      /* fadvise64 */
   {{326, 377}, WAIT_FILE},      /* copy_file_range */
   {{208, 247}, WAIT_FILE},      /* io_getevents */
   {{35, 162}, WAIT_SLEEP},      /* nanosleep */
   {{230, 267}, WAIT_SLEEP},     /* clock_nanosleep */
   {{NO, 407}, WAIT_SLEEP},      /* clock_nanosleep_time64 */
   {{7, 168}, BY_SECOND_COUNT},  /* poll */
   {{271, 309}, BY_SECOND_COUNT}, /* ppoll */
   {{NO, 414}, BY_SECOND_COUNT}, /* ppoll_time64 */
   {{23, 142}, BY_FIRST_COUNT},  /* select */
   {{270, 308}, BY_FIRST_COUNT}, /* pselect6 */
   {{NO, 413}, BY_FIRST_COUNT},  /* pselect6_time64 */
   {{232, 256}, WAIT_POLL},      /* epoll_wait */
   {{281, 319}, WAIT_POLL},      /* epoll_pwait */
   {{441, 441}, WAIT_POLL},      /* epoll_pwait2 */
   {{42, 362}, WAIT_POLL},       /* connect */
   {{43, 102}, WAIT_POLL},       /* accept; on i386, socketcall */
   {{288, 364}, WAIT_POLL},      /* accept4 */
   {{44, 369}, WAIT_POLL},       /* sendto */
   {{45, 371}, WAIT_POLL},       /* recvfrom */
   {{46, 370}, WAIT_POLL},       /* sendmsg */
   {{47, 372}, WAIT_POLL},       /* recvmsg */
   {{16, 54}, WAIT_DEVICE},      /* ioctl */
   {{61, 114}, WAIT_CHILD},      /* wait4 */
   {{NO, 7}, WAIT_CHILD},        /* waitpid */
   {{247, 284}, WAIT_CHILD},     /* waitid */
   {{202, 240}, BY_FUTEX},       /* futex */
   {{NO, 422}, BY_FUTEX},        /* futex_time64 */
   {{449, 449}, WAIT_FUTEX},     /* futex_waitv */
};
/* clang-format on */

bool
system_call_parse(const char *text, struct system_call *call)
{
   char *rest;
   *call = (struct system_call){g_ascii_strtoll(text, &rest, 10)};
   if (rest == text)
      return false;
   for (unsigned i = 0; call->number >= 0 && i < 6; i++)
      call->arguments[i] = g_ascii_strtoull(rest, &rest, 16);
   call->stack_pointer = g_ascii_strtoull(rest, &rest, 16);
   call->program_counter = g_ascii_strtoull(rest, &rest, 16);
   return true;
}

static enum wait_kind
wait_on_descriptor(pid_t thread, int fd)
{
   char path[64], target[32] = "";
   snprintf(path, sizeof(path), "/proc/%d/fd/%d", thread, fd);
   if (readlink(path, target, sizeof(target) - 1) < 0)
      return WAIT_UNKNOWN;
   if (g_str_equal(target, "anon_inode:[timerfd]") ||
       g_str_has_prefix(target, "/dev/dri/"))
      return WAIT_SLEEP;
   if (target[0] != '/')
      return g_str_has_prefix(target, "pipe:") ? WAIT_PIPE : WAIT_POLL;

   /* AT_STATX_DONT_SYNC keeps a slow network file system, which the thread may
    * be waiting for, from blocking the profiler too.
    */
   struct statx file;
   if (statx(AT_FDCWD, path, AT_STATX_DONT_SYNC, STATX_TYPE, &file) != 0)
      return WAIT_UNKNOWN;
   return S_ISCHR(file.stx_mode) ? WAIT_POLL : WAIT_FILE;
}

/* Returns the id of the thread that owns the contended pthread_mutex_t at
 * `address`, or 0 if the memory does not look like a mutex.
 */
static pid_t
mutex_owner(pid_t thread, bool is_32_bit, uint64_t address)
{
   /* glibc's mutex starts with the lock word, the depth of recursion and the
    * owner. The number of users and the mutex type follow, in an order that
    * differs between x86-64 and i386.
    */
   uint32_t words[5];
   if (read_process_memory(thread, address, words, sizeof(words)) !=
       sizeof(words))
      return 0;
   const uint32_t users = words[is_32_bit ? 4 : 3];
   const uint32_t kind = words[is_32_bit ? 3 : 4];
   return users >= 1 && users < 1024 && kind < 1024 && words[1] < 1024
             ? (pid_t)words[2]
             : 0;
}

static struct wait
wait_on_futex(pid_t thread, bool is_32_bit, const uint64_t *arguments)
{
   const uint32_t command = arguments[1] & FUTEX_CMD_MASK;
   const uint32_t expected = arguments[2];
   const bool is_private = arguments[1] & FUTEX_PRIVATE_FLAG;
   uint32_t word;

   /* The futex word of a priority-inheriting lock holds its owner's thread id.
    */
   if (command == FUTEX_LOCK_PI &&
       read_process_memory(thread, arguments[0], &word, sizeof(word)))
      return (struct wait){WAIT_LOCK, (pid_t)(word & FUTEX_TID_MASK)};

   /* glibc sets a mutex's futex word to 2 when threads are waiting for it, so a
    * wait on that value is probably a wait for a mutex.
    */
   if (command == FUTEX_WAIT && expected == 2)
      return (struct wait){WAIT_LOCK,
                           mutex_owner(thread, is_32_bit, arguments[0])};

   /* pthread_join() makes this kind of call, on a word that holds the joined
    * thread's id until the kernel clears it at that thread's exit. So the
    * expected value is that id.
    */
   if (command == FUTEX_WAIT_BITSET && !is_private)
      return (struct wait){WAIT_JOIN, (pid_t)expected};
   return (struct wait){WAIT_FUTEX};
}

struct wait
wait_of(pid_t thread, bool is_32_bit, const struct system_call *call)
{
   const uint64_t *arguments = call->arguments;
   unsigned kind = WAIT_UNKNOWN;
   for (unsigned i = 0; call->number >= 0 && i < G_N_ELEMENTS(calls); i++) {
      if (calls[i].numbers[is_32_bit] == call->number)
         kind = calls[i].kind;
   }

   switch (kind) {
   case BY_DESCRIPTOR:
      return (struct wait){wait_on_descriptor(thread, (int)arguments[0])};
   case BY_FIRST_COUNT:
      return (struct wait){(uint32_t)arguments[0] ? WAIT_POLL : WAIT_SLEEP};
   case BY_SECOND_COUNT:
      return (struct wait){(uint32_t)arguments[1] ? WAIT_POLL : WAIT_SLEEP};
   case BY_FUTEX:
      return wait_on_futex(thread, is_32_bit, arguments);
   default:
      return (struct wait){kind};
   }
}
