/* SPDX-License-Identifier: MIT */

#include "process_tree.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CLEAN_UP_US G_USEC_PER_SEC
#define GIVE_UP_US  (5 * G_USEC_PER_SEC)
#define POLL_US     5000

/* Indices of fields in /proc/PID/stat, where 0 is the field that follows the
 * process's name.
 */
enum {
   FIELD_STATE = 0,
   FIELD_PARENT = 1,
   FIELD_THREAD_COUNT = 17,
   FIELD_STACK_ADDRESS = 25,
};

/* Returns false if the process has exited or is a zombie. */
static bool
read_process(const char *id, struct process *process)
{
   g_autofree char *path = g_strdup_printf("/proc/%s/stat", id);
   g_autofree char *text = NULL;
   if (!g_file_get_contents(path, &text, NULL, NULL))
      return false;

   /* The text has the form "ID (NAME) STATE PARENT ...". NAME may itself
    * contain spaces and parentheses, so search for the last ')'.
    */
   const char *name = strchr(text, '(');
   char *rest = strrchr(text, ')');
   if (!name || !rest || !rest[1])
      return false;

   *rest = '\0';
   g_auto(GStrv) fields = g_strsplit(rest + 2, " ", FIELD_STACK_ADDRESS + 2);
   if (g_strv_length(fields) <= FIELD_STACK_ADDRESS ||
       fields[FIELD_STATE][0] == 'Z')
      return false;

   *process = (struct process){
      .id = (pid_t)strtol(id, NULL, 10),
      .parent = (pid_t)strtol(fields[FIELD_PARENT], NULL, 10),
      .thread_count = strtoul(fields[FIELD_THREAD_COUNT], NULL, 10),
      .stack_address = strtoull(fields[FIELD_STACK_ADDRESS], NULL, 10),
   };
   g_strlcpy(process->name, name + 1, sizeof(process->name));
   return true;
}

static gboolean
is_absent(void *id, void *unused, void *present)
{
   return !g_hash_table_contains(present, id);
}

/* Returns the processes in /proc that may belong to the profiled program, as an
 * array of struct process. "unrelated" is a set of the IDs of processes that
 * are known not to belong to the program, and these are skipped. A process is
 * added to the set if it has no parent, or if its parent is in the set. The IDs
 * of exited processes are removed from the set, because the kernel can reuse
 * them.
 */
static GArray *
read_candidates(GHashTable *unrelated)
{
   GArray *candidates = g_array_new(false, false, sizeof(struct process));
   g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
   g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
   const pid_t own_id = getpid();

   for (const char *name; folder && (name = g_dir_read_name(folder));) {
      const pid_t id = (pid_t)strtol(name, NULL, 10);
      struct process process;
      g_hash_table_add(present, GINT_TO_POINTER(id));
      if (!id || id == own_id ||
          g_hash_table_contains(unrelated, GINT_TO_POINTER(id)) ||
          !read_process(name, &process))
         continue;

      if (!process.parent ||
          g_hash_table_contains(unrelated, GINT_TO_POINTER(process.parent)))
         g_hash_table_add(unrelated, GINT_TO_POINTER(id));
      else
         g_array_append_val(candidates, process);
   }
   g_hash_table_foreach_remove(unrelated, is_absent, present);
   return candidates;
}

GArray *
process_tree_list(GHashTable *unrelated)
{
   g_autoptr(GArray) all = read_candidates(unrelated);
   GArray *found = g_array_new(false, false, sizeof(struct process));
   for (unsigned next = 0; next <= found->len && found->len <= all->len;
        next++) {
      const pid_t parent =
         next ? g_array_index(found, struct process, next - 1).id : getpid();
      for (unsigned i = 0; i < all->len; i++) {
         if (g_array_index(all, struct process, i).parent == parent)
            g_array_append_val(found, g_array_index(all, struct process, i));
      }
   }
   return found;
}

GHashTable *
process_tree_copy_unrelated(const struct process_tree *tree)
{
   GHashTable *copy = g_hash_table_new(NULL, NULL);
   GHashTableIter each;
   g_hash_table_iter_init(&each, tree->unrelated);
   for (void *id; g_hash_table_iter_next(&each, &id, NULL);)
      g_hash_table_add(copy, id);
   return copy;
}

pid_t
process_inner_id(pid_t id)
{
   g_autofree char *path = g_strdup_printf("/proc/%d/status", id);
   g_autofree char *text = NULL;
   char *line = g_file_get_contents(path, &text, NULL, NULL)
                   ? strstr(text, "\nNSpid:\t")
                   : NULL;
   if (!line)
      return id;

   /* The line has an ID for each namespace, and the innermost comes last. */
   *strchrnul(line + 1, '\n') = '\0';
   return (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
}

static bool
has_children(void)
{
   siginfo_t info;
   return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void
process_tree_init(struct process_tree *tree)
{
   *tree = (struct process_tree){.unrelated = g_hash_table_new(NULL, NULL)};
   g_autoptr(GArray) earlier =
      has_children() ? process_tree_list(tree->unrelated) : NULL;
   for (unsigned i = 0; earlier && i < earlier->len; i++)
      g_hash_table_add(
         tree->unrelated,
         GINT_TO_POINTER(g_array_index(earlier, struct process, i).id));
   prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void
process_tree_clear(struct process_tree *tree)
{
   prctl(PR_SET_CHILD_SUBREAPER, 0);
   g_hash_table_unref(tree->unrelated);
}

void
process_tree_reap(struct process_tree *tree)
{
   int status;
   for (pid_t id; (id = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (id == tree->child) {
         tree->child_has_ended = true;
         tree->wait_status = status;
      }
   }
}

char *
process_tree_survivor(const struct process_tree *tree)
{
   g_autoptr(GArray) alive =
      has_children() ? process_tree_list(tree->unrelated) : NULL;
   for (unsigned i = 0; alive && i < alive->len; i++) {
      /* Skip the helper processes of a sandbox such as Flatpak's. They end by
       * themselves a moment after the program in the sandbox.
       */
      const char *name = g_array_index(alive, struct process, i).name;
      if (!g_str_equal(name, "bwrap") && !g_str_equal(name, "xdg-dbus-proxy"))
         return g_utf8_make_valid(name, -1);
   }
   return NULL;
}

void
process_tree_stop(struct process_tree *tree, pid_t waiting)
{
   g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
   const gint64 start_us = g_get_monotonic_time();

   for (gint64 waited_us = 0; waited_us < GIVE_UP_US;
        waited_us = g_get_monotonic_time() - start_us) {
      g_autoptr(GArray) alive = process_tree_list(tree->unrelated);
      process_tree_reap(tree);
      if (!alive->len && tree->child_has_ended)
         return;

      /* The list has parents first, so they die before they can restart their
       * children.
       */
      const bool is_late = waited_us >= CLEAN_UP_US;
      if (is_late && !tree->child_has_ended)
         kill(tree->child, SIGKILL);
      for (unsigned i = 0; i < alive->len; i++) {
         const pid_t id = g_array_index(alive, struct process, i).id;
         if (is_late || (waiting && process_inner_id(id) == waiting))
            kill(id, SIGKILL);
         else if (g_hash_table_add(asked, GINT_TO_POINTER(id)))
            kill(id, SIGTERM);
      }
      g_usleep(POLL_US);
   }
}
