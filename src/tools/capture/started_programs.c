/* SPDX-License-Identifier: MIT */

/*
 * Hooks for exec and spawn, which record the programs that the profiled
 * processes start, and whether those will load the profiler's preloaded library
 * too. crocus-perf uses the records to explain why a program was not measured.
 * This file is linked only into that library.
 *
 * The hooks can run in a child of vfork(), so they must not lock or allocate.
 */

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "obstacles.h"
#include "session.h"

static struct {
   __typeof__(&execve) execve;
   __typeof__(&execvpe) execvpe;
   __typeof__(&posix_spawn) posix_spawn;
   __typeof__(&posix_spawnp) posix_spawnp;
} next;

/* The path of this process's program. For a script, it is the script's path and
 * not its interpreter's.
 */
static const char *own_path;

/* Looks up the functions that our hooks wrap. The hooks call this too, because
 * another library's constructor may start a program before ours has run.
 */
__attribute__((constructor)) static void
find_next(void)
{
   if (next.posix_spawnp)
      return;
   /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
   own_path = (const char *)getauxval(AT_EXECFN);
   next.execve = dlsym(RTLD_NEXT, "execve");
   next.execvpe = dlsym(RTLD_NEXT, "execvpe");
   next.posix_spawn = dlsym(RTLD_NEXT, "posix_spawn");
   next.posix_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
}

/* Records that a program is being started. Returns NULL if this process does
 * not run under crocus-perf.
 */
static struct spool_started *
note(const char *path, char *const *environment)
{
   find_next();
   struct spool_session *session = session_get();
   if (!session)
      return NULL;

   const uint32_t obstacles = obstacles_find(environment, AT_FDCWD);
   struct spool_started_list *list =
      obstacles ? &session->started_without_layer : &session->started;
   struct spool_started *started =
      &list->latest[list->count++ % SPOOL_MAX_STARTED];
   started->obstacles = obstacles;
   started->process_count = session->process_count;
   strncpy(started->path, path, sizeof(started->path) - 1);
   strncpy(started->launcher, own_path ? own_path : "",
           sizeof(started->launcher) - 1);
   return started;
}

/* Handles the outcome of an exec or spawn call, and returns its return value,
 * "result", unchanged. "started" is our record that the program was started. It
 * is erased if the program was not found or not permitted, as happens during a
 * search of PATH. Other failures keep the record, because the cause may be that
 * the program is a 32-bit one, which crocus-perf can then tell the user.
 */
static int
check(struct spool_started *started, int result, int error)
{
   if (started && result &&
       (error == ENOENT || error == ENOTDIR || error == EACCES))
      started->path[0] = '\0';
   return result;
}

#define EXEC(function, real, parameters, environment)                          \
   EXPORTED int function parameters                                            \
   {                                                                           \
      struct spool_started *started = note(path, environment);                 \
      const int result = next.real(path, argv, environment);                   \
      return check(started, result, errno);                                    \
   }

/* clang-format off */
EXEC(execve, execve, (const char *path, char *const argv[], char *const envp[]), envp)
EXEC(execvpe, execvpe, (const char *path, char *const argv[], char *const envp[]), envp)
EXEC(execv, execve, (const char *path, char *const argv[]), environ)
EXEC(execvp, execvpe, (const char *path, char *const argv[]), environ)
/* clang-format on */

#define SPAWN(function)                                                        \
   EXPORTED int function(pid_t *pid, const char *path,                         \
                         const posix_spawn_file_actions_t *actions,            \
                         const posix_spawnattr_t *attributes,                  \
                         char *const argv[], char *const envp[])               \
   {                                                                           \
      struct spool_started *started = note(path, envp);                        \
      const int error =                                                        \
         next.function(pid, path, actions, attributes, argv, envp);            \
      return check(started, error, error);                                     \
   }

SPAWN(posix_spawn)
SPAWN(posix_spawnp)
