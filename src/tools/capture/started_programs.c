/* SPDX-License-Identifier: MIT */

/*
 * Notes which programs the profiled processes start, and whether they pass the
 * layer on, so that the command can tell why nothing was measured. This file
 * belongs in the preloaded library.
 *
 * A child of vfork() runs these, so they take no lock and allocate nothing.
 */

#include <dlfcn.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

#include "session.h"

static struct {
   __typeof__(&execve) execve;
   __typeof__(&execvpe) execvpe;
   __typeof__(&posix_spawn) posix_spawn;
   __typeof__(&posix_spawnp) posix_spawnp;
} next;

/* Another library's constructor may start a program before ours has run. */
__attribute__((constructor)) static void
find_next(void)
{
   if (next.posix_spawnp)
      return;
   next.execve = dlsym(RTLD_NEXT, "execve");
   next.execvpe = dlsym(RTLD_NEXT, "execvpe");
   next.posix_spawn = dlsym(RTLD_NEXT, "posix_spawn");
   next.posix_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
}

static bool
has_variable(char *const *environment, const char *start, const char *part)
{
   for (; environment && *environment; environment++) {
      if (strncmp(*environment, start, strlen(start)) == 0)
         return strstr(*environment, part);
   }
   return false;
}

static void
note(const char *path, char *const *environment)
{
   find_next();
   struct spool_session *session = session_get();
   if (!session || session->context_count)
      return;

   struct spool_started *started =
      &session->started[session->started_count++ % SPOOL_MAX_STARTED];
   strncpy(started->path, path, sizeof(started->path) - 1);
   started->lacks_layer =
      !has_variable(environment, "LD_PRELOAD=", SPOOL_PRELOADED_LIBRARY) ||
      !has_variable(environment, SPOOL_VARIABLE "=", "");
}

EXPORTED int
execve(const char *path, char *const argv[], char *const envp[])
{
   note(path, envp);
   return next.execve(path, argv, envp);
}

EXPORTED int
execv(const char *path, char *const argv[])
{
   note(path, environ);
   return next.execve(path, argv, environ);
}

EXPORTED int
execvpe(const char *file, char *const argv[], char *const envp[])
{
   note(file, envp);
   return next.execvpe(file, argv, envp);
}

EXPORTED int
execvp(const char *file, char *const argv[])
{
   note(file, environ);
   return next.execvpe(file, argv, environ);
}

#define SPAWN(function)                                                        \
   EXPORTED int function(pid_t *pid, const char *path,                         \
                         const posix_spawn_file_actions_t *actions,            \
                         const posix_spawnattr_t *attributes,                  \
                         char *const argv[], char *const envp[])               \
   {                                                                           \
      note(path, envp);                                                        \
      return next.function(pid, path, actions, attributes, argv, envp);        \
   }

SPAWN(posix_spawn)
SPAWN(posix_spawnp)
