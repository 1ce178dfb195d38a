/* SPDX-License-Identifier: MIT */

#include "hidden_layer.h"

#include <elf.h>
#include <sys/stat.h>

#include "capture/obstacles.h"
#include "profiler/api/apis.h"

/* Returns whether this is a 64-bit crocus-perf that was built without the
 * libraries that measure 32-bit programs. Even then, the folder lib32 has a
 * library for LD_PRELOAD, which is an empty stub. So this looks for the compute
 * API's library instead, which has no stub.
 */
static bool
lacks_32_bit_layers(const struct hiding_clues *clues)
{
   g_autofree char *path =
      g_build_filename(clues->layers, "lib32", queue_api->layer_library, NULL);
   return sizeof(void *) == 8 && access(path, F_OK) != 0;
}

static char *
explain_32_bit(const char *program)
{
   return g_strdup_printf(
      "%s is a 32-bit program, and this crocus-perf was built without layers "
      "for those. Install gcc-multilib, and build it again with "
      "-Dlayers-32=enabled",
      program);
}

/* Returns whether an ELF file is dynamically linked. The caller has checked
 * that it is at least as long as a 64-bit ELF header.
 */
static bool
has_interpreter(const char *bytes, size_t size_B)
{
   const Elf32_Ehdr *header_32 = (const void *)bytes;
   const Elf64_Ehdr *header_64 = (const void *)bytes;
   const bool is_64_bit = bytes[EI_CLASS] == ELFCLASS64;
   const unsigned count = is_64_bit ? header_64->e_phnum : header_32->e_phnum;
   for (unsigned i = 0; i < count; i++) {
      /* In both ELF classes, a program header starts with its type. */
      uint32_t type;
      const uint64_t at_B = is_64_bit
                               ? header_64->e_phoff + i * sizeof(Elf64_Phdr)
                               : header_32->e_phoff + i * sizeof(Elf32_Phdr);
      if (at_B > size_B - sizeof(type))
         return true;
      memcpy(&type, bytes + at_B, sizeof(type));
      if (type == PT_INTERP)
         return true;
   }
   return !count;
}

static bool
changes_user(const char *path)
{
   struct stat status;
   return stat(path, &status) == 0 &&
          (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
           ((status.st_mode & S_ISGID) && status.st_gid != getgid()));
}

char *
hidden_layer_explain_file(const struct hiding_clues *clues, const char *program)
{
   g_autofree char *path = g_find_program_in_path(program);
   g_autoptr(GMappedFile) file =
      path ? g_mapped_file_new(path, false, NULL) : NULL;
   const size_t size_B = file ? g_mapped_file_get_length(file) : 0;
   const char *bytes = size_B ? g_mapped_file_get_contents(file) : NULL;
   if (size_B < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG) != 0)
      return NULL;

   /* ldd runs the dynamic linker, ld-linux, as a program. The linker is a
    * static executable, so nothing can be preloaded into it. But it draws
    * nothing, so do not report it.
    */
   g_autofree char *name = g_path_get_basename(path);
   if (g_str_has_prefix(name, "ld-linux"))
      return NULL;
   if (!has_interpreter(bytes, size_B))
      return g_strdup_printf("%s is a static program, so the profiler's layer "
                             "cannot be preloaded. Link it dynamically",
                             program);
   if (bytes[EI_CLASS] == ELFCLASS32 && lacks_32_bit_layers(clues))
      return explain_32_bit(program);
   if (changes_user(path))
      return g_strdup_printf(
         "%s is setuid or setgid, so it ignores LD_PRELOAD. "
         "Profile a copy of it without those permission bits",
         program);
   return NULL;
}

static char *
explain_flatpak(const char *program)
{
   return g_strdup_printf(
      "%s ran in a Flatpak sandbox, which hid the profiler's layer and its "
      "spool (the folder of temporary files). Put 'flatpak run APP' directly "
      "on crocus-perf's command line, and not in a script, so that crocus-perf "
      "can share both with the sandbox",
      program);
}

static char *
explain_variables(uint32_t obstacles, const char *program, const char *launcher)
{
   if (obstacles & OBSTACLE_PRELOAD_OVERWRITTEN)
      return g_strdup_printf(
         "%s overwrote LD_PRELOAD, which loads the profiler's layer, before it "
         "started %s. Make it add to the variable, as in "
         "LD_PRELOAD=\"$LD_PRELOAD:library.so\", or run that program directly",
         launcher, program);

   const char *cleared =
      !(obstacles & OBSTACLE_PRELOAD_CLEARED) ? SPOOL_VARIABLE
      : obstacles & OBSTACLE_SPOOL_UNNAMED    ? "LD_PRELOAD and " SPOOL_VARIABLE
                                              : "LD_PRELOAD";
   return g_strdup_printf(
      "%s cleared %s, which the profiler's layer needs, before it started %s. "
      "Make it pass its environment on, or run that program directly",
      launcher, cleared, program);
}

static char *
explain_container(const struct hiding_clues *clues, uint32_t obstacles,
                  const char *program)
{
   /* Advise sharing the parent of our temporary folder, because the folder's
    * own name is new in each run.
    */
   g_autofree char *temporary = g_path_get_dirname(clues->spool);
   g_autoptr(GString) hidden = g_string_new(NULL);
   g_autoptr(GString) remedy = g_string_new(NULL);

   if (obstacles & OBSTACLE_LAYER_HIDDEN) {
      g_string_append(hidden, "hid the profiler's layer");
      g_string_append_printf(
         remedy, ". Share %s with the container (bwrap's --ro-bind does that)",
         clues->layers);
   }
   if (obstacles & OBSTACLE_SPOOL_HIDDEN) {
      g_string_append_printf(hidden,
                             "%shid the profiler's spool (its folder of "
                             "temporary files), or made that read-only",
                             hidden->len ? " and " : "");
      g_string_append_printf(
         remedy,
         ". Let the container write to %s (bwrap's --bind does that), or set "
         "TMPDIR to a folder that the container shares",
         temporary);
   }
   return g_strdup_printf("%s ran in a container that %s%s", program,
                          hidden->str, remedy->str);
}

static char *
explain_obstacles(const struct hiding_clues *clues, uint32_t obstacles,
                  const char *program, const char *launcher)
{
   if (obstacles & (OBSTACLE_PRELOAD_CLEARED | OBSTACLE_PRELOAD_OVERWRITTEN |
                    OBSTACLE_SPOOL_UNNAMED))
      return explain_variables(obstacles, program, launcher);
   if (obstacles & (OBSTACLE_LAYER_HIDDEN | OBSTACLE_SPOOL_HIDDEN))
      return explain_container(clues, obstacles, program);
   return g_strdup_printf("%s ran as another user, who may not write the "
                          "profiler's temporary files. Run crocus-perf as that "
                          "user",
                          program);
}

/* Returns a recently started program, where age 0 is the newest, or NULL if the
 * list has no entry that old.
 */
static const struct spool_started *
started_at(const struct spool_started_list *list, uint32_t age)
{
   return age < MIN(list->count, SPOOL_MAX_STARTED)
             ? &list->latest[(list->count - 1 - age) % SPOOL_MAX_STARTED]
             : NULL;
}

/* Returns a valid UTF-8 copy of a char array in shared memory. The profiled
 * program can write to that memory, so the array may be unterminated or
 * invalid.
 */
#define TEXT_OF(array) g_utf8_make_valid(array, strnlen(array, sizeof(array)))

static bool
have_same_name(const char *first, const char *second)
{
   g_autofree char *first_name = g_path_get_basename(first);
   g_autofree char *second_name = g_path_get_basename(second);
   return g_str_equal(first_name, second_name);
}

/* The session lists the programs that were recently started without our
 * measuring library, each with its launcher (the program or script that started
 * it). Returns the path of the launcher of "program", for the caller to free.
 * If "program" is not in the list, but all entries have the same launcher,
 * returns that launcher. Otherwise returns NULL.
 */
static char *
find_launcher(const struct spool_session *session, const char *program)
{
   g_autofree char *only = NULL;
   bool has_several = false;
   const struct spool_started *started;
   for (uint32_t age = 0;
        (started = started_at(&session->started_without_layer, age)); age++) {
      g_autofree char *path = TEXT_OF(started->path);
      g_autofree char *launcher = TEXT_OF(started->launcher);
      if (have_same_name(path, program))
         return g_steal_pointer(&launcher);
      if (path[0] && only)
         has_several |= !g_str_equal(only, launcher);
      else if (path[0])
         only = g_steal_pointer(&launcher);
   }
   return has_several ? NULL : g_steal_pointer(&only);
}

char *
hidden_layer_explain_process(const struct hiding_clues *clues,
                             const struct missed_process *missed)
{
   if (missed->hidden_apis)
      return g_strdup_printf(
         "in %s, %s", missed->path,
         apis_blame_variable(clues->session,
                             g_bit_nth_lsf(missed->hidden_apis, -1)));
   if (missed->is_in_flatpak && (missed->obstacles & OBSTACLE_SPOOL_HIDDEN))
      return explain_flatpak(missed->path);
   if (missed->obstacles) {
      g_autofree char *launcher = find_launcher(clues->session, missed->path);
      return explain_obstacles(clues, missed->obstacles, missed->path,
                               launcher ?: "a launcher");
   }
   if (missed->is_32_bit && lacks_32_bit_layers(clues))
      return explain_32_bit(missed->path);
   return g_strdup_printf(
      "%s used a GPU without the profiler's layer, although LD_PRELOAD names "
      "the layer and the process could access it. Look in the program's error "
      "output for a message from the dynamic linker, ld.so",
      missed->path);
}

char *
hidden_layer_explain_starts(const struct hiding_clues *clues)
{
   /* Go through the programs that were started without our measuring library
    * (the layer). Take the newest first, because a launcher runs its helpers
    * before the real program. Skip an entry if any process has loaded the layer
    * since, which shows as a higher process_count. The launcher has then passed
    * the layer on in its own way, as Steam's container does. Skip all entries
    * if the run ended with a failure, because the program then most likely
    * never got as far as drawing.
    */
   const struct spool_session *session = clues->session;
   const struct spool_started *started;
   for (uint32_t age = 0;
        (started = started_at(&session->started_without_layer, age)); age++) {
      g_autofree char *path = TEXT_OF(started->path);
      g_autofree char *launcher = TEXT_OF(started->launcher);
      if (path[0] && !session->wait_status &&
          started->process_count == session->process_count)
         return have_same_name(launcher, "flatpak")
                   ? explain_flatpak("the application")
                   : explain_obstacles(clues, started->obstacles, path,
                                       launcher);
   }

   for (uint32_t age = 0; (started = started_at(&session->started, age));
        age++) {
      g_autofree char *path = TEXT_OF(started->path);
      char *text = path[0] ? hidden_layer_explain_file(clues, path) : NULL;
      if (text)
         return text;
   }
   return NULL;
}
