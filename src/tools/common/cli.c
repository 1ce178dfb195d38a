/* SPDX-License-Identifier: MIT */

#include "cli.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The exit statuses that a shell gives for a command that it cannot run. */
#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND      127

static char command_words[64] = "crocus-perf";

#define PRINT_MESSAGE(prefix, format)                                          \
   do {                                                                        \
      va_list args;                                                            \
      va_start(args, format);                                                  \
      fflush(stdout);                                                          \
      fputs("crocus-perf: " prefix, stderr);                                   \
      vfprintf(stderr, format, args);                                          \
      fputc('\n', stderr);                                                     \
      va_end(args);                                                            \
   } while (0)

void
cli_note(const char *format, ...)
{
   PRINT_MESSAGE("", format);
}

void
cli_warning(const char *format, ...)
{
   PRINT_MESSAGE("warning: ", format);
}

int
cli_error(const char *format, ...)
{
   PRINT_MESSAGE("", format);
   return EXIT_FAILURE;
}

int
cli_usage_error(const char *format, ...)
{
   PRINT_MESSAGE("", format);
   return cli_try_help();
}

int
cli_try_help(void)
{
   fprintf(stderr, "Try '%s --help'.\n", command_words);
   return CLI_EXIT_USAGE;
}

void
cli_enter_subcommand(const char *name)
{
   snprintf(command_words, sizeof(command_words), "crocus-perf%s%s",
            name ? " " : "", name ? name : "");
}

char *
cli_private_path(const char *name)
{
   char executable[PATH_MAX];
   if (!realpath("/proc/self/exe", executable)) {
      cli_error("cannot resolve /proc/self/exe: %s", strerror(errno));
      return NULL;
   }
   const char *bindir = dirname(executable);

   char path[2 * PATH_MAX];
   snprintf(path, sizeof(path), "%s/%s", bindir, PRIVATE_DIR_IN_BUILD);
   const bool in_build = access(path, F_OK) == 0;
   snprintf(path, sizeof(path), "%s/%s/%s", bindir,
            in_build ? PRIVATE_DIR_IN_BUILD : PRIVATE_DIR_FROM_BINDIR, name);

   char *found = realpath(path, NULL);
   if (!found)
      cli_error("incomplete installation: %s: %s; install crocus-perf again",
                path, strerror(errno));
   return found;
}

void
cli_prepend_env(const char *variable, const char *entry)
{
   const char *old = getenv(variable);
   if (!old || !*old) {
      setenv(variable, entry, true);
      return;
   }

   char *joined;
   if (asprintf(&joined, "%s:%s", entry, old) < 0)
      exit(cli_error("out of memory"));
   setenv(variable, joined, true);
   free(joined);
}

int
cli_become(char **command, int errors_fd)
{
   execvp(command[0], command);

   const int error = errno;
   dup2(errors_fd, STDERR_FILENO);
   const bool is_assignment = command[0][strcspn(command[0], "=/")] == '=';
   cli_error("cannot run %s: %s%s", command[0], strerror(error),
             is_assignment ? ". To set a variable, write 'env' before it" : "");
   return error == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
}
