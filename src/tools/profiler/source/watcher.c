/* SPDX-License-Identifier: MIT */

#include "watcher.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"

/* The command's end of a socket, which closes when it dies. */
static int lifeline = -1;

static void
watch(int socket, const char *path, const char *message)
{
   /* In a session of its own, it outlives a kill of the whole process group. */
   setsid();
   prctl(PR_SET_NAME, "crocus-watcher");
   dup2(socket, STDIN_FILENO);
   close(STDOUT_FILENO);
   closefrom(STDERR_FILENO + 1);

   char word;
   ssize_t read_B;
   while ((read_B = read(STDIN_FILENO, &word, 1)) < 0 && errno == EINTR)
      continue;
   if (read_B == 0 && access(path, F_OK) == 0)
      cli_note("%s", message);
}

void
watcher_start(const char *path, const char *message)
{
   int ends[2];
   if (lifeline >= 0 ||
       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      return;

   /* The command waits for its children, and as a subreaper for its orphans.
    * The watcher must be neither.
    */
   int is_subreaper = 0;
   prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
   prctl(PR_SET_CHILD_SUBREAPER, 0);
   fflush(NULL);
   const pid_t child = fork();
   if (child == 0) {
      if (fork() == 0)
         watch(ends[1], path, message);
      _exit(EXIT_SUCCESS);
   }
   if (child > 0)
      waitpid(child, NULL, 0);
   prctl(PR_SET_CHILD_SUBREAPER, is_subreaper);

   close(ends[1]);
   lifeline = ends[0];
}

void
watcher_dismiss(void)
{
   if (lifeline >= 0)
      send(lifeline, "", 1, MSG_NOSIGNAL);
}
