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
#include "common/driver_trial.h"
#include "layers/gl/shader_statistics.h"
#include "environment.h"
#include "flatpak.h"
#include "profiler/stacks/sampling.h"
#include "keep_rows.h"
#include "no_rows.h"
#include "process_tree.h"

#define TICK_NS 20000000

static sigset_t held_signals;
static sigset_t original_mask;
static int interruption;
static bool has_started;

void
launch_hold_signals(void)
{
   static const int held[] = {SIGALRM, SIGCHLD, SIGHUP,  SIGINT,  SIGPIPE,
                              SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ};
   sigemptyset(&held_signals);
   for (unsigned i = 0; i < G_N_ELEMENTS(held); i++)
      sigaddset(&held_signals, held[i]);
   sigprocmask(SIG_BLOCK, &held_signals, &original_mask);
   signal(SIGCHLD, SIG_DFL);
}

void
launch_release_signals(void)
{
   static const int released[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
   sigset_t signals;
   sigemptyset(&signals);
   for (unsigned i = 0; i < G_N_ELEMENTS(released); i++) {
      if (!sigismember(&original_mask, released[i]))
         sigaddset(&signals, released[i]);
   }

   /* Discard signals that arrived as the program was ending, because they were
    * meant for the program.
    */
   while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
      continue;
   sigprocmask(SIG_UNBLOCK, &signals, NULL);
}

int
launch_interruption(void)
{
   return interruption;
}

int
launch_poll_interruption(void)
{
   static const int ending[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
   sigset_t pending;
   sigpending(&pending);
   for (unsigned i = 0; i < G_N_ELEMENTS(ending); i++) {
      struct sigaction action;
      sigaction(ending[i], NULL, &action);
      if (sigismember(&pending, ending[i]) && action.sa_handler != SIG_IGN)
         interruption = ending[i];
   }
   return interruption;
}

bool
launch_has_started(void)
{
   return has_started;
}

/* What is needed to load the profiler's layers into the program. */
struct delivery {
   /* The folder of the layers' libraries, or for a Flatpak a temporary copy. */
   char *layers;

   char **flatpak_command; /* NULL unless the command runs a Flatpak */
};

/* Finds the folder of the measuring libraries (layers) that we load into the
 * program. For a Flatpak, it also copies them to where the sandbox can see
 * them, and rewrites the command to load them. Returns false after printing an
 * error message.
 */
static bool
delivery_init(struct delivery *delivery, char **command, const char *spool)
{
   *delivery = (struct delivery){.layers = cli_private_path("layer")};
   if (delivery->layers && flatpak_is_in(command)) {
      g_autofree char *installed = delivery->layers;
      delivery->layers = flatpak_copy_layers(installed);
      if (delivery->layers)
         delivery->flatpak_command =
            flatpak_add_options(command, delivery->layers, spool);
   }
   return delivery->layers != NULL;
}

static void
delivery_clear(struct delivery *delivery)
{
   if (delivery->flatpak_command)
      flatpak_remove_copy(delivery->layers);
   g_strfreev(delivery->flatpak_command);
   g_free(delivery->layers);
}

/* Runs in the child, and executes the program. Returns an exit status if that
 * fails.
 */
static int
become_program(const struct launch *launch, const struct round *round,
               const struct delivery *delivery)
{
   /* Skip this for a Flatpak. It gets our variables through options of "flatpak
    * run", and it uses the drivers of its runtime, so it cannot use the Mesa
    * that comes with crocus-perf.
    */
   if (!delivery->flatpak_command) {
      if (driver_is_private() && !driver_select_private_mesa())
         return EXIT_FAILURE;
      g_autoptr(GArray) settings =
         environment_for_layers(delivery->layers, round->folder);
      environment_apply(settings);
   }

   if (driver_is_simulated())
      driver_choose_platforms();

   const int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
   g_autofree char *errors_path =
      g_build_filename(round->folder, LAUNCH_ERRORS_FILE, NULL);
   if (launch->hides_output)
      dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
   if (launch->keeps_errors)
      dup2(open(errors_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
           STDERR_FILENO);

   /* We cannot catch SIGKILL to forward it, so have the kernel kill the program
    * when we die.
    */
   prctl(PR_SET_PDEATHSIG, SIGKILL);
   sigprocmask(SIG_SETMASK, &original_mask, NULL);
   return cli_become(delivery->flatpak_command ?: launch->command, errors);
}

static void
forward(const siginfo_t *info, pid_t child)
{
   const int number = info->si_signo;
   if (number == SIGCHLD || number == SIGPIPE || number == SIGXFSZ)
      return;

   struct sigaction action;
   sigaction(number, NULL, &action);
   if (number != SIGUSR1 && number != SIGUSR2 && action.sa_handler != SIG_IGN)
      interruption = number;

   /* Signals from the terminal's keys, or from the child's own kill(0), go to
    * the whole process group. The child has then already received them.
    */
   const bool child_has_it = info->si_code == SI_KERNEL
                                ? number == SIGINT || number == SIGQUIT
                                : info->si_pid == child;
   if (!child_has_it)
      kill(child, number);
}

/* Waits until the program ends, and forwards signals to it meanwhile. Returns
 * true if we stopped it, because of --stop or the deadline. "steering" turns
 * measuring on and off as the user asks, and may be NULL.
 */
static bool
wait_for(struct process_tree *tree, const struct launch *launch,
         const struct round *round, struct steering *steering)
{
   /* Without "steering", the child is one of crocus-perf's own tests of the
    * driver. Leave SIGUSR1 and SIGUSR2 pending then, because they are meant for
    * the user's program.
    */
   sigset_t signals = held_signals;
   if (!steering) {
      sigdelset(&signals, SIGUSR1);
      sigdelset(&signals, SIGUSR2);
   }

   while (!tree->child_has_ended) {
      siginfo_t info;
      const int number =
         sigtimedwait(&signals, &info, &(struct timespec){.tv_nsec = TICK_NS});
      if (number == SIGUSR1 && steering && steering->options.waits)
         steering_toggle(steering);
      else if (number > 0)
         forward(&info, tree->child);

      process_tree_reap(tree);
      if (launch->tick)
         launch->tick(round, launch->data);
      const bool is_overdue =
         launch->deadline_us && g_get_monotonic_time() > launch->deadline_us;
      if ((is_overdue || (steering && steering_tick(steering))) &&
          !tree->child_has_ended) {
         process_tree_stop(tree, round->session->asks_to_stop);
         return true;
      }
   }
   return false;
}

/* Runs the program to its end, and stores how it ended in round->session.
 * Returns false, after an error message, if no process could be started.
 */
static bool
run_program(const struct launch *launch, const struct round *round,
            struct steering *steering)
{
   struct spool_session *session = round->session;
   struct delivery delivery;
   if (!delivery_init(&delivery, launch->command, round->folder))
      return false;

   struct process_tree tree;
   process_tree_init(&tree);
   struct stack_sampling *sampling =
      launch->sampled ? sampling_prepare(launch->sampled, round) : NULL;

   fflush(NULL);
   tree.child = fork();
   if (tree.child == 0) {
      const int status = become_program(launch, round, &delivery);
      session->has_not_started = true;
      _exit(status);
   }

   if (tree.child < 0) {
      cli_error("cannot start a process: %s", strerror(errno));
   } else {
      struct process_watch *watch =
         process_watch_start(&tree, session, round->folder);
      if (sampling)
         sampling_start(sampling, tree.child);
      session->was_stopped = wait_for(&tree, launch, round, steering);
      session->wait_status = session->was_stopped ? 0 : tree.wait_status;
      session->has_ended = true;

      g_autofree char *survivor = process_tree_survivor(&tree);
      const struct run_clues clues = {
         .hiding = {session, delivery.layers, round->folder},
         .program = launch->command[0],
         .survivor = survivor,
         .missed = process_watch_finish(watch),
      };
      no_rows_explain(session, &clues);
      g_free(clues.missed.path);
   }
   delivery_clear(&delivery);
   if (sampling)
      sampling_finish(sampling, launch->sampled);
   process_tree_clear(&tree);
   return session->has_ended;
}

int
launch_round(const struct launch *launch, struct round *round,
             const struct spool_options *options)
{
   has_started = false;
   if (!round_prepare(round, options))
      return LAUNCH_FAILED;
   if (launch->profile)
      keep_rows_save_plan(launch->profile);
   if (launch->prepare)
      launch->prepare(round, launch->data);

   struct steering steering;
   if (launch->steering)
      steering_init(&steering, launch->steering, round->session,
                    launch->shows_status);
   const bool has_ended =
      run_program(launch, round, launch->steering ? &steering : NULL);
   if (launch->steering)
      steering_clear(&steering);
   if (!has_ended)
      return LAUNCH_FAILED;

   has_started = !round->session->has_not_started;
   round->context_count = round->session->context_count;
   return round->session->wait_status;
}

void
launch_shader_statistics(const struct profile *profile)
{
   const struct round *round = profile_first_round(profile);
   if (driver_has_module() && round->context_count)
      g_free(driver_trial_run(
         SHADER_STATISTICS_PATH,
         driver_trial_platform(profile->options.is_replay ||
                               driver_is_simulated()),
         round->folder,
         driver_is_private() ? driver_select_private_mesa : NULL));
}

int
launch_pass_on(int status)
{
   if (status == LAUNCH_FAILED)
      return EXIT_FAILURE;
   if (WIFEXITED(status))
      return WEXITSTATUS(status);

   /* Die of the same signal, but without a core dump of our own. */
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
