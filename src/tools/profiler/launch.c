/* SPDX-License-Identifier: MIT */

#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/driver.h"

#define LAYER_LIBRARY "libcrocus-perf-layer.so"

/* A shell's statuses for a command that it cannot run. */
#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND      127

static sigset_t held_signals;
static sigset_t original_mask;
static int interruption;
static bool has_started;

void
launch_hold_signals(void)
{
   static const int held[] = {SIGALRM, SIGCHLD, SIGHUP,  SIGINT, SIGPIPE,
                              SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
   sigemptyset(&held_signals);
   for (unsigned i = 0; i < G_N_ELEMENTS(held); i++)
      sigaddset(&held_signals, held[i]);
   sigprocmask(SIG_BLOCK, &held_signals, &original_mask);
   signal(SIGCHLD, SIG_DFL);
}

int
launch_interruption(void)
{
   return interruption;
}

bool
launch_has_started(void)
{
   return has_started;
}

static bool
preload_layer(void)
{
   g_autofree char *layer = cli_private_path("layer/" LAYER_LIBRARY);
   if (!layer)
      return false;

   /* LD_PRELOAD cannot hold a path with a space. */
   if (strchr(layer, ' ')) {
      g_autofree char *folder = g_path_get_dirname(layer);
      cli_prepend_env("LD_LIBRARY_PATH", folder);
      cli_prepend_env("LD_PRELOAD", LAYER_LIBRARY);
   } else {
      cli_prepend_env("LD_PRELOAD", layer);
   }
   return true;
}

/* Returns only on failure, with an exit status. */
static int
become_program(const struct launch *launch, const struct round *round)
{
   if (!preload_layer() ||
       (launch->uses_our_driver && !driver_select_private_mesa()))
      return EXIT_FAILURE;
   setenv(SPOOL_VARIABLE, round->folder, true);

   /* A shader from the cache is not compiled, so the driver says nothing. */
   if (launch->uses_our_driver)
      setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
   if (driver_is_simulated())
      setenv("EGL_PLATFORM", "surfaceless", false);

   const int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
   g_autofree char *errors_path =
      g_build_filename(round->folder, LAUNCH_ERRORS_FILE, NULL);
   if (launch->hides_output)
      dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
   if (launch->keeps_errors)
      dup2(open(errors_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
           STDERR_FILENO);

   /* SIGKILL cannot be passed on in any other way. */
   prctl(PR_SET_PDEATHSIG, SIGKILL);
   sigprocmask(SIG_SETMASK, &original_mask, NULL);
   execvp(launch->command[0], launch->command);

   const int error = errno;
   dup2(errors, STDERR_FILENO);
   cli_error("cannot run %s: %s", launch->command[0], strerror(error));
   return error == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
}

static void
forward(const siginfo_t *info, pid_t child)
{
   const int number = info->si_signo;
   if (number == SIGCHLD || number == SIGPIPE)
      return;

   struct sigaction action;
   sigaction(number, NULL, &action);
   if (number != SIGUSR1 && number != SIGUSR2 && action.sa_handler != SIG_IGN)
      interruption = number;

   /* A terminal's keys, and the child's own kill(0), reach the whole group. */
   const bool child_has_it = info->si_code == SI_KERNEL
                                ? number == SIGINT || number == SIGQUIT
                                : info->si_pid == child;
   if (!child_has_it)
      kill(child, number);
}

static int
wait_for(pid_t child, const struct launch *launch, const struct round *round)
{
   const struct timespec tick = {.tv_nsec = 100000000};
   int status = LAUNCH_FAILED;
   for (bool running = true; running;) {
      siginfo_t info;
      if (sigtimedwait(&held_signals, &info, &tick) > 0)
         forward(&info, child);
      running = waitpid(child, &status, WNOHANG) == 0;
      if (launch->tick)
         launch->tick(round, launch->data);
   }
   return status;
}

int
launch_round(const struct launch *launch, struct round *round,
             const struct spool_options *options)
{
   has_started = false;
   if (!round_prepare(round, options))
      return LAUNCH_FAILED;

   fflush(NULL);
   const pid_t child = fork();
   if (child < 0) {
      cli_error("cannot start a process: %s", strerror(errno));
      return LAUNCH_FAILED;
   }
   if (child == 0) {
      const int status = become_program(launch, round);
      round->session->has_not_started = true;
      _exit(status);
   }

   const int status = wait_for(child, launch, round);
   has_started = !round->session->has_not_started;
   round->context_count = round->session->context_count;
   return status;
}

int
launch_pass_on(int status)
{
   if (status == LAUNCH_FAILED)
      return EXIT_FAILURE;
   if (WIFEXITED(status))
      return WEXITSTATUS(status);

   /* The only core file should be the program's. */
   const int number = WTERMSIG(status);
   fflush(NULL);
   setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
   signal(number, SIG_DFL);

   sigset_t only;
   sigemptyset(&only);
   sigaddset(&only, number);
   sigprocmask(SIG_UNBLOCK, &only, NULL);
   raise(number);
   return 128 + number;
}
