/* SPDX-License-Identifier: MIT */

#include "driver_trial.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <xcb/xcb.h>

#include "cli.h"
#include "layers/gl/probe.h"

/* The connection with which we checked for an X server. It stays open until we
 * exit, because an X server resets when its last client disconnects. Without
 * this connection, the server could reset when our test of the GL driver ends,
 * and refuse the user's program meanwhile.
 */
static xcb_connection_t *connection;

const char *
driver_trial_platform(bool is_headless)
{
   if (is_headless || g_strcmp0(getenv("EGL_PLATFORM"), "surfaceless") == 0)
      return "surfaceless";

   /* Use X11 if a server answers, because the display determines the driver.
    * Under Xvfb, for example, programs do not get the GPU's driver.
    */
   if (!connection)
      connection = xcb_connect(NULL, NULL);
   return xcb_connection_has_error(connection) ? "surfaceless" : "x11";
}

void
driver_trial_keep_display_open(void)
{
   if (connection && !xcb_connection_has_error(connection))
      fcntl(xcb_get_file_descriptor(connection), F_SETFD, 0);
}

/* Runs in the child process that tests the GL driver, and keeps that test from
 * affecting the user's run. It clears the simulator's variables, so that on a
 * simulated GPU the child does not share the log or the state of the user's
 * simulation. The child also writes no log, shader cache or core file.
 */
static void
set_up_child(void *data)
{
   static const char *const unwanted[] = {
      "CROCUS_SIM_LOG", "CROCUS_SIM_OPTIONS", "CROCUS_SIM_ROOT", "GALLIUM_HUD",
      "GALLIUM_TRACE",  "LD_DEBUG",           "MESA_LOG_FILE",
   };
   for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
      unsetenv(unwanted[i]);
   setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
   setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

   sigset_t none;
   sigemptyset(&none);
   sigprocmask(SIG_SETMASK, &none, NULL);

   bool (*const *prepare)(void) = data;
   if (*prepare && !(*prepare)())
      _exit(EXIT_FAILURE);
}

char *
driver_trial_run(const char *program, const char *platform,
                 const char *argument, bool (*prepare)(void))
{
   g_autofree char *path = cli_private_path(program);
   char *answer = NULL;
   if (!path)
      return NULL;

   /* g_spawn_sync() cannot wait for its child if SIGCHLD is ignored, which our
    * parent may have arranged. Restore the setting afterwards, so that the
    * user's program still inherits it.
    */
   struct sigaction original;
   sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &original);
   g_spawn_sync(NULL,
                (char *[]){path, (char *)platform, (char *)argument, NULL},
                NULL, G_SPAWN_STDERR_TO_DEV_NULL, set_up_child, &prepare,
                &answer, NULL, NULL, NULL);
   sigaction(SIGCHLD, &original, NULL);
   return answer;
}

enum trial_outcome
driver_trial(const char *platform, bool (*prepare)(void))
{
   g_autofree char *answer =
      driver_trial_run(PROBE_PATH, platform, PROBE_IDENTIFY, prepare);
   if (answer && strstr(answer, PROBE_WITH_MODULE))
      return TRIAL_WITH_MODULE;
   return answer && strstr(answer, PROBE_WITHOUT_MODULE) ? TRIAL_WITHOUT_MODULE
                                                         : TRIAL_NO_CONTEXT;
}
