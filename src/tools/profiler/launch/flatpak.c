/* SPDX-License-Identifier: MIT */

#include "flatpak.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/cli.h"
#include "environment.h"

/* Points to the words "flatpak" and APP in a command line that has "flatpak run
 * APP".
 */
struct invocation {
   char **flatpak;
   char **application; /* NULL if the command does not run a Flatpak */
};

/* Returns the first command-line word, from "word" on, that is not an option.
 * Flatpak takes the first such word as its subcommand, and the second as the
 * application.
 */
static char **
skip_options(char **word)
{
   while (*word && **word == '-')
      word++;
   return word;
}

static struct invocation
find_invocation(char **command)
{
   for (char **word = command; *word; word++) {
      g_autofree char *name = g_path_get_basename(*word);
      char **subcommand = skip_options(word + 1);
      if (g_str_equal(name, "flatpak") && g_strcmp0(*subcommand, "run") == 0 &&
          *skip_options(subcommand + 1))
         return (struct invocation){word, skip_options(subcommand + 1)};
   }
   return (struct invocation){0};
}

bool
flatpak_is_in(char **command)
{
   return find_invocation(command).application != NULL;
}

/* Copies a file, link or folder recursively. Relative links, such as those for
 * the dynamic linker's $LIB, stay links. Only files that end in .so, .json or
 * .supp are copied. Our measuring libraries need no others, and a build folder
 * also holds object files.
 */
static bool
copy_entry(const char *from, const char *to)
{
   g_autofree char *target = g_file_read_link(from, NULL);
   if (target && !g_path_is_absolute(target))
      return symlink(target, to) == 0;

   if (!g_file_test(from, G_FILE_TEST_IS_DIR)) {
      g_autofree char *bytes = NULL;
      gsize size_B;
      const bool is_needed =
         g_regex_match_simple("\\.(so|json|supp)$", from, 0, 0);
      return !is_needed ||
             (g_file_get_contents(from, &bytes, &size_B, NULL) &&
              g_file_set_contents_full(to, bytes, (gssize)size_B,
                                       G_FILE_SET_CONTENTS_NONE, 0600, NULL));
   }

   g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);
   bool is_copied = folder && g_mkdir_with_parents(to, 0700) == 0;
   for (const char *name; is_copied && (name = g_dir_read_name(folder));) {
      g_autofree char *inner_from = g_build_filename(from, name, NULL);
      g_autofree char *inner_to = g_build_filename(to, name, NULL);
      is_copied = copy_entry(inner_from, inner_to);
   }
   return is_copied;
}

void
flatpak_remove_copy(const char *copy)
{
   g_autoptr(GDir) folder = unlink(copy) ? g_dir_open(copy, 0, NULL) : NULL;
   for (const char *name; folder && (name = g_dir_read_name(folder));) {
      g_autofree char *inner = g_build_filename(copy, name, NULL);
      flatpak_remove_copy(inner);
   }
   rmdir(copy);
}

/* Returns whether a library in the folder could be preloaded. /tmp is often
 * mounted with noexec, and LD_PRELOAD splits a path at a space or a colon.
 */
static bool
can_hold_libraries(const char *folder)
{
   struct statvfs mount;
   return !strpbrk(folder, " :") && access(folder, W_OK) == 0 &&
          statvfs(folder, &mount) == 0 && !(mount.f_flag & ST_NOEXEC);
}

char *
flatpak_copy_layers(const char *layers)
{
   g_autofree char *temporary = g_canonicalize_filename(g_get_tmp_dir(), NULL);
   const char *const parents[] = {temporary, "/tmp", g_get_user_cache_dir(),
                                  g_get_home_dir()};
   unsigned i = 0;
   while (i < G_N_ELEMENTS(parents) && !can_hold_libraries(parents[i]))
      i++;
   if (i == G_N_ELEMENTS(parents)) {
      cli_error("Flatpak needs a copy of the profiler's layers, and no folder "
                "can hold one. Set TMPDIR to a folder that is not mounted with "
                "noexec, and has no space or colon in its path");
      return NULL;
   }

   g_autofree char *copy =
      g_build_filename(parents[i], "crocus-perf-layers-XXXXXX", NULL);
   const bool is_made = g_mkdtemp(copy);
   if (is_made && copy_entry(layers, copy))
      return g_steal_pointer(&copy);

   cli_error("cannot copy the profiler's layers to %s for Flatpak: %s. Set "
             "TMPDIR to another folder",
             parents[i], strerror(errno));
   if (is_made)
      flatpak_remove_copy(copy);
   return NULL;
}

/* Returns the output of "flatpak info QUESTION REFERENCE", or NULL. With
 * "is_about_application", it passes on the options of the user's command that
 * select an installation, an architecture or a branch.
 */
static char *
ask(const struct invocation *invocation, bool is_about_application,
    const char *question, const char *reference)
{
   g_autoptr(GStrvBuilder) words = g_strv_builder_new();
   g_strv_builder_add(words, *invocation->flatpak);
   g_strv_builder_add(words, "info");
   g_strv_builder_add(words, question);

   const char *branch = NULL;
   for (char **word = invocation->flatpak + 1;
        is_about_application && word < invocation->application; word++) {
      if (g_regex_match_simple(
             "^(-u$|--user$|--system$|--installation=|--arch=)", *word, 0, 0))
         g_strv_builder_add(words, *word);
      if (g_str_has_prefix(*word, "--branch="))
         branch = strchr(*word, '=') + 1;
   }
   g_strv_builder_add(words, reference);
   if (branch)
      g_strv_builder_add(words, branch);

   g_auto(GStrv) command = g_strv_builder_end(words);
   char *answer = NULL;
   g_spawn_sync(NULL, command, NULL,
                G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                &answer, NULL, NULL, NULL);
   return answer ? g_strstrip(answer) : NULL;
}

/* Adds the variables from the [Environment] group of Flatpak metadata. */
static void
read_metadata(GHashTable *variables, const char *text)
{
   g_autoptr(GKeyFile) file = g_key_file_new();
   g_auto(GStrv) names =
      text && g_key_file_load_from_data(file, text, strlen(text), 0, NULL)
         ? g_key_file_get_keys(file, "Environment", NULL, NULL)
         : NULL;
   for (char **name = names; name && *name; name++)
      g_hash_table_insert(
         variables, g_strdup(*name),
         g_key_file_get_string(file, "Environment", *name, NULL));
}

/* Finds the environment that the application would have without crocus-perf. We
 * need it because --env replaces a variable's value, while our entries must be
 * added to the existing lists. As in Flatpak, the application overrides the
 * runtime, and the command line overrides both.
 */
static GHashTable *
find_variables(const struct invocation *invocation)
{
   GHashTable *variables =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
   g_hash_table_insert(variables, g_strdup("XDG_DATA_DIRS"),
                       g_strdup("/app/share:/usr/share"));

   const char *application = *invocation->application;
   g_autofree char *runtime =
      ask(invocation, true, "--show-runtime", application);
   g_autofree char *of_runtime =
      runtime && runtime[0] ? ask(invocation, false, "--show-metadata", runtime)
                            : NULL;
   g_autofree char *of_application =
      ask(invocation, true, "--show-permissions", application);
   read_metadata(variables, of_runtime);
   read_metadata(variables, of_application);

   for (char **word = invocation->flatpak; word < invocation->application;
        word++) {
      g_auto(GStrv) parts = g_strsplit(*word, "=", 3);
      if (g_strv_length(parts) == 3 && g_str_equal(parts[0], "--env"))
         g_hash_table_insert(variables, g_strdup(parts[1]), g_strdup(parts[2]));
      if (g_strv_length(parts) == 2 && g_str_equal(parts[0], "--unset-env"))
         g_hash_table_remove(variables, parts[1]);
   }
   return variables;
}

static char *
sharing_option(const char *folder, const char *mode)
{
   g_autoptr(GString) escaped = g_string_new(folder);
   g_string_replace(escaped, "\\", "\\\\", 0);
   g_string_replace(escaped, ":", "\\:", 0);
   return g_strconcat("--filesystem=", escaped->str, mode, NULL);
}

char **
flatpak_add_options(char **command, const char *copy, const char *spool)
{
   const struct invocation invocation = find_invocation(command);

   /* Our options go last, so that they override the user's. But Flatpak reads
    * no options after "--".
    */
   char **rest = invocation.application;
   g_assert(rest);
   if (g_str_equal(rest[-1], "--"))
      rest--;

   GPtrArray *words = g_ptr_array_new();
   for (char **word = command; word < rest; word++)
      g_ptr_array_add(words, g_strdup(*word));

   g_ptr_array_add(words, sharing_option(copy, ":ro"));
   g_ptr_array_add(words, sharing_option(spool, ""));
   g_autoptr(GHashTable) variables = find_variables(&invocation);
   g_autoptr(GArray) settings = environment_for_layers(copy, spool);
   for (unsigned i = 0; i < settings->len; i++) {
      const struct setting *setting =
         &g_array_index(settings, struct setting, i);
      g_autofree char *value = setting_value(
         setting, g_hash_table_lookup(variables, setting->variable));
      g_ptr_array_add(words,
                      g_strdup_printf("--env=%s=%s", setting->variable, value));
   }

   for (char **word = rest; *word; word++)
      g_ptr_array_add(words, g_strdup(*word));
   g_ptr_array_add(words, NULL);
   return (char **)g_ptr_array_free(words, false);
}
