/* SPDX-License-Identifier: MIT */

#include "no_rows.h"

#include <elf.h>
#include <glib.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/driver.h"
#include "profiler/api/apis.h"

static const char is_static[] =
   "is a static program, so the profiler's layer cannot be preloaded";

static bool
has_interpreter(const char *bytes, size_t size_B)
{
   const ElfW(Ehdr) *header = (const void *)bytes;
   for (size_t i = 0; i < header->e_phnum; i++) {
      ElfW(Phdr) segment;
      const size_t at_B = header->e_phoff + i * sizeof(segment);
      if (at_B > size_B - sizeof(segment))
         return true;
      memcpy(&segment, bytes + at_B, sizeof(segment));
      if (segment.p_type == PT_INTERP)
         return true;
   }
   return false;
}

static bool
changes_user(const char *path)
{
   struct stat status;
   return stat(path, &status) == 0 &&
          (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
           ((status.st_mode & S_ISGID) && status.st_gid != getgid()));
}

/* What keeps the layer out of a program, or hides its work; or NULL. */
static const char *
find_obstacle(const char *program)
{
   g_autofree char *path = g_find_program_in_path(program);
   g_autoptr(GMappedFile) file =
      path ? g_mapped_file_new(path, false, NULL) : NULL;
   const size_t size_B = file ? g_mapped_file_get_length(file) : 0;
   const char *bytes = size_B ? g_mapped_file_get_contents(file) : NULL;
   if (size_B < sizeof(ElfW(Ehdr)) || memcmp(bytes, ELFMAG, SELFMAG) != 0)
      return NULL;

   /* ldd tries the loader of each word size, which itself draws nothing. */
   g_autofree char *name = g_path_get_basename(path);
   if (g_str_has_prefix(name, "ld-linux"))
      return NULL;
   if (bytes[EI_CLASS] == ELFCLASS32 && sizeof(void *) == 8)
      return "is a 32-bit program, and the profiler's layer has 64 bits";
   if (!has_interpreter(bytes, size_B))
      return is_static;
   if (changes_user(path))
      return "is setuid or setgid, so it ignores LD_PRELOAD";
   return NULL;
}

/* The program that was started so long ago, or NULL. */
static char *
started_path(const struct spool_started_list *list, uint32_t age)
{
   const char *path =
      list->latest[(list->count - 1 - age) % SPOOL_MAX_STARTED].path;
   return path[0] ? g_utf8_make_valid(
                       path, strnlen(path, sizeof(list->latest[0].path)))
                  : NULL;
}

/* Why one of the started programs lacked the layer, or NULL. The newest comes
 * first: a launcher starts its helpers before the program.
 *
 * A static program cannot load a driver, so it is named only for want of any
 * row. Many programs run such a helper, as ldconfig.
 */
static char *
blame_started_program(const struct spool_session *session, bool blames_static)
{
   const struct spool_started_list *const lists[] = {
      &session->started_without_layer, &session->started};
   for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++) {
      for (uint32_t age = 0; age < MIN(lists[i]->count, SPOOL_MAX_STARTED);
           age++) {
         g_autofree char *path = started_path(lists[i], age);
         const char *obstacle = path ? find_obstacle(path) : NULL;
         if (!path || (obstacle == is_static && !blames_static))
            continue;
         if (obstacle)
            return g_strdup_printf("%s %s", path, obstacle);
         if (lists[i] == &session->started_without_layer)
            return g_strdup_printf(
               "a launcher cleared LD_PRELOAD or " SPOOL_VARIABLE
               " before it started %s. Run that program directly",
               path);
      }
   }
   return NULL;
}

/* A library that was loaded in this way finds the API without passing us. */
static char *
blame_deep_binding(const struct spool_session *session)
{
   g_autofree char *path = g_utf8_make_valid(
      session->deep_bound,
      strnlen(session->deep_bound, sizeof(session->deep_bound)));
   return path[0]
             ? g_strdup_printf(
                  "the program loaded %s with RTLD_DEEPBIND, so that library's "
                  "calls bypass the profiler's layer",
                  path)
             : NULL;
}

static char *
explain_no_context(const struct spool_session *session, const char *program,
                   const char *survivor)
{
   const char *obstacle =
      session->process_count ? NULL : find_obstacle(program);
   if (obstacle)
      return g_strdup_printf("%s %s", program, obstacle);
   if (apis_unseen(session))
      return g_strdup(apis_unseen(session));
   if (survivor)
      return g_strdup_printf(
         "%s ended, and left '%s' running in the background. Run "
         "that program directly, or keep it in the foreground",
         program, survivor);

   char *blame =
      blame_started_program(session, true) ?: blame_deep_binding(session);
   return blame ? blame : g_strdup(apis_unused(session, driver_is_simulated()));
}

static char *
explain_no_frames(const struct spool_session *session)
{
   const uint64_t first_frame = session->options.first_frame;
   if (session->capture == SPOOL_CAPTURE_NOT_YET)
      return g_strdup("the program ended before the capture started");
   if (first_frame && session->frames_ended <= first_frame)
      return g_strdup_printf("--frames starts at %" PRIu64
                             ", and there were only %" PRIu64 " frames",
                             first_frame, session->frames_ended);
   if (session->unread_rows || session->lost_rows)
      return g_strdup("every row was lost");
   if (!session->context_count)
      return g_strdup_printf("no %s command was enqueued", queue_api->name);
   return g_strdup(session->capture == SPOOL_CAPTURE_OVER
                      ? "nothing was drawn during the capture"
                      : "nothing was drawn");
}

void
no_rows_explain(struct spool_session *session, const char *program,
                const char *survivor)
{
   const bool has_context = session->context_count || session->stream_count;
   g_autofree char *reason =
      has_context ? explain_no_frames(session)
                  : explain_no_context(session, program, survivor);
   g_strlcpy(session->why_nothing, reason, sizeof(session->why_nothing));

   g_autofree char *missed = blame_started_program(session, false);
   g_strlcpy(session->why_process_missed, missed ?: "",
             sizeof(session->why_process_missed));
}
