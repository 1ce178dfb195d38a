/* SPDX-License-Identifier: MIT */

#include "oa_logind.h"

#include <dlfcn.h>
#include <unistd.h>

#include "util/os_file.h"
#include "util/os_time.h"
#include "util/u_call_once.h"

#define SERVICE      "org.freedesktop.login1"
#define MANAGER_PATH "/org/freedesktop/login1"
#define MANAGER      SERVICE ".Manager"

#define ANSWER_DEADLINE_NS (ONE_SECOND_IN_NS / 2)

/* systemd-logind announces both the start of a system suspend and the wake-up.
 * If logind restarts in between, it may never announce the wake-up. So once the
 * machine has been awake for this long since a suspend was announced, we assume
 * that the suspend is over, and may ask logind to delay the next one.
 */
#define LONGEST_SUSPEND_NS (30 * ONE_SECOND_IN_NS)

/* The most D-Bus messages that one call handles. The rest stay queued. */
#define MAX_MESSAGES 64

struct sd_bus_message;
typedef int (*sd_bus_handler)(struct sd_bus_message *message, void *data,
                              void *error);

/* The functions that we load from libsystemd: member NAME is sd_bus_NAME().
 * None of them blocks, except "wait", which has a timeout.
 */
static struct {
   int (*open_system)(struct sd_bus **bus);
   struct sd_bus *(*close_unref)(struct sd_bus *bus);
   int (*get_fd)(struct sd_bus *bus);
   int (*match_signal_async)(struct sd_bus *bus, void *slot, const char *sender,
                             const char *path, const char *interface,
                             const char *member, sd_bus_handler on_signal,
                             sd_bus_handler on_installed, void *data);
   int (*call_method_async)(struct sd_bus *bus, void *slot, const char *service,
                            const char *path, const char *interface,
                            const char *member, sd_bus_handler on_reply,
                            void *data, const char *types, ...);
   int (*process)(struct sd_bus *bus, struct sd_bus_message **message);
   int (*wait)(struct sd_bus *bus, uint64_t timeout_us);
   int (*message_read)(struct sd_bus_message *message, const char *types, ...);
   int (*message_is_method_error)(struct sd_bus_message *message,
                                  const char *name);
   bool is_loaded;
} sd;

#define LOAD(name) (*(void **)&sd.name = dlsym(library, "sd_bus_" #name))

static void
load_library(void)
{
   void *library = dlopen("libsystemd.so.0", RTLD_NOW | RTLD_LOCAL);
   if (!library)
      library = dlopen("libelogind.so.0", RTLD_NOW | RTLD_LOCAL);

   sd.is_loaded = library && LOAD(open_system) && LOAD(close_unref) &&
                  LOAD(get_fd) && LOAD(match_signal_async) &&
                  LOAD(call_method_async) && LOAD(process) && LOAD(wait) &&
                  LOAD(message_read) && LOAD(message_is_method_error);
}

static void
release_inhibitor(struct oa_logind *logind)
{
   if (logind->inhibitor_fd >= 0)
      close(logind->inhibitor_fd);
   logind->inhibitor_fd = -1;
}

static void
note_sleep_is_due(struct oa_logind *logind)
{
   logind->state = OA_LOGIND_SLEEP_IS_DUE;
   logind->sleep_due_ns = os_time_get_nano();
}

static void
note_awake(struct oa_logind *logind)
{
   logind->state =
      logind->inhibitor_fd >= 0 ? OA_LOGIND_ANSWERED : OA_LOGIND_UNASKED;
}

static int
on_prepare_for_sleep(struct sd_bus_message *message, void *logind, void *error)
{
   int starts;

   if (sd.message_read(message, "b", &starts) <= 0)
      return 0;
   if (starts)
      note_sleep_is_due(logind);
   else
      note_awake(logind);
   return 0;
}

static int
on_inhibit_reply(struct sd_bus_message *reply, void *data, void *error)
{
   struct oa_logind *logind = data;
   int fd;

   if (logind->state == OA_LOGIND_ASKED)
      logind->state = OA_LOGIND_ANSWERED;

   if (sd.message_is_method_error(reply, SERVICE ".OperationInProgress") > 0) {
      note_sleep_is_due(logind);
   } else if (sd.message_read(reply, "h", &fd) > 0) {
      release_inhibitor(logind);
      logind->inhibitor_fd = os_dupfd_cloexec(fd);
   }
   return 0;
}

static void
disconnect(struct oa_logind *logind)
{
   release_inhibitor(logind);
   if (logind->bus)
      sd.close_unref(logind->bus);
   logind->bus = NULL;
   logind->state = OA_LOGIND_UNASKED;
}

static void
read_messages(struct oa_logind *logind)
{
   int result = logind->bus != NULL;

   for (unsigned i = 0; result > 0 && i < MAX_MESSAGES; i++)
      result = sd.process(logind->bus, NULL);
   if (result < 0) {
      disconnect(logind);
      logind->state = OA_LOGIND_ANSWERED;
   }
   if (logind->state == OA_LOGIND_SLEEP_IS_DUE &&
       os_time_get_nano() - logind->sleep_due_ns > LONGEST_SUSPEND_NS)
      note_awake(logind);
}

static bool
connect_to_bus(struct oa_logind *logind)
{
   static util_once_flag once = UTIL_ONCE_FLAG_INIT;

   util_call_once(&once, load_library);
   if (!sd.is_loaded || sd.open_system(&logind->bus) < 0)
      return false;

   logind->bus_fd = sd.get_fd(logind->bus);
   return sd.match_signal_async(logind->bus, NULL, SERVICE, MANAGER_PATH,
                                MANAGER, "PrepareForSleep",
                                on_prepare_for_sleep, NULL, logind) >= 0;
}

static void
ask_for_lock(struct oa_logind *logind)
{
   const int64_t deadline_ns = os_time_get_nano() + ANSWER_DEADLINE_NS;

   if ((!logind->bus && !connect_to_bus(logind)) ||
       sd.call_method_async(
          logind->bus, NULL, SERVICE, MANAGER_PATH, MANAGER, "Inhibit",
          on_inhibit_reply, logind, "ssss", "sleep", "crocus-perf",
          "The GPU's performance counters must stop first", "delay") < 0) {
      disconnect(logind);
      logind->state = OA_LOGIND_ANSWERED;
      return;
   }

   logind->state = OA_LOGIND_ASKED;
   read_messages(logind);
   for (int64_t left_ns; logind->state == OA_LOGIND_ASKED &&
                         (left_ns = deadline_ns - os_time_get_nano()) > 0;) {
      sd.wait(logind->bus, left_ns / 1000 + 1);
      read_messages(logind);
   }
}

void
oa_logind_init(struct oa_logind *logind)
{
   *logind = (struct oa_logind){.inhibitor_fd = -1};
   simple_mtx_init(&logind->lock, mtx_plain);
}

bool
oa_logind_delay_sleep(struct oa_logind *logind)
{
   simple_mtx_lock(&logind->lock);
   read_messages(logind);
   if (logind->state == OA_LOGIND_UNASKED)
      ask_for_lock(logind);
   const bool stays_awake = logind->state != OA_LOGIND_SLEEP_IS_DUE;
   simple_mtx_unlock(&logind->lock);
   return stays_awake;
}

bool
oa_logind_is_sleep_due(struct oa_logind *logind)
{
   simple_mtx_lock(&logind->lock);
   read_messages(logind);
   const bool is_due = logind->state == OA_LOGIND_SLEEP_IS_DUE;
   simple_mtx_unlock(&logind->lock);
   return is_due;
}

void
oa_logind_allow_sleep(struct oa_logind *logind)
{
   simple_mtx_lock(&logind->lock);
   release_inhibitor(logind);
   if (logind->state == OA_LOGIND_ANSWERED)
      logind->state = OA_LOGIND_UNASKED;
   simple_mtx_unlock(&logind->lock);
}

void
oa_logind_disconnect(struct oa_logind *logind)
{
   simple_mtx_lock(&logind->lock);
   disconnect(logind);
   simple_mtx_unlock(&logind->lock);
}

void
oa_logind_forget(struct oa_logind *logind)
{
   /* libsystemd refuses to close a connection that another process made, so we
    * close its descriptor ourselves.
    */
   if (logind->bus)
      close(logind->bus_fd);
   logind->bus = NULL;
   disconnect(logind);
}
