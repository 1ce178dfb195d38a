/* SPDX-License-Identifier: MIT */

/* Usage: with_method METHOD COMMAND...
 *
 * Runs a command as a system would that allows only so much:
 *
 *    timers   perf_event_open() fails, as on stock Debian
 *    refused  the same, but root keeps its privileges, which Flatpak needs
 *    deadly   perf_event_open() kills the process
 *    user     no privilege, so perf events cover no time in the kernel
 *    blind    as timers, and no process may read another's memory
 *    strict   socket(), memfd_create() and timer_create() kill the process
 *    events   nothing is changed
 *
 * Without a command, the exit status says whether perf events can be opened.
 */

#include <errno.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void
forbid(unsigned call, unsigned action)
{
   struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
   };
   const struct sock_fprog program = {sizeof(filter) / sizeof(*filter), filter};
   if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
      perror("seccomp");
      exit(99);
   }
}

int
main(int argc, char **argv)
{
   if (argc < 3) {
      struct perf_event_attr attributes = {
         PERF_TYPE_SOFTWARE, sizeof(attributes), .exclude_kernel = 1};
      return syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0) < 0;
   }

   const char *method = argv[1];
   if (strcmp(method, "timers") == 0 || strcmp(method, "refused") == 0 ||
       strcmp(method, "blind") == 0)
      forbid(SYS_perf_event_open, SECCOMP_RET_ERRNO | EACCES);
   if (strcmp(method, "blind") == 0)
      forbid(SYS_process_vm_readv, SECCOMP_RET_ERRNO | EPERM);
   if (strcmp(method, "deadly") == 0)
      forbid(SYS_perf_event_open, SECCOMP_RET_KILL_PROCESS);
   if (strcmp(method, "strict") == 0) {
      forbid(SYS_socket, SECCOMP_RET_KILL_PROCESS);
      forbid(SYS_memfd_create, SECCOMP_RET_KILL_PROCESS);
      forbid(SYS_timer_create, SECCOMP_RET_KILL_PROCESS);
   }

   /* This fails for a user other than root, who has none of them anyway. */
   if (strcmp(method, "events") != 0 && strcmp(method, "refused") != 0) {
      for (int capability = 0; capability <= CAP_LAST_CAP; capability++) {
         if (capability != CAP_DAC_OVERRIDE && capability != CAP_SETFCAP &&
             capability != CAP_SETUID && capability != CAP_SETGID)
            prctl(PR_CAPBSET_DROP, capability, 0, 0, 0);
      }
   }
   execvp(argv[2], argv + 2);
   perror(argv[2]);
   return 99;
}
