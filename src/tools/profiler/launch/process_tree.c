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

struct process {
   pid_t id;
   pid_t parent;
   char name[32];
};

/* False for one that has gone, or is dead. */
static bool
read_process(const char *id, struct process *process)
{
   g_autofree char *path = g_strdup_printf("/proc/%s/stat", id);
   g_autofree char *text = NULL;
   if (!g_ascii_isdigit(id[0]) || !g_file_get_contents(path, &text, NULL, NULL))
      return false;

   /* "ID (NAME) STATE PARENT ...", where the name may hold anything. */
   const char *name = strchr(text, '(');
   char *rest = strrchr(text, ')');
   if (!name || !rest || strlen(rest) < 4 || rest[2] == 'Z')
      return false;

   *rest = '\0';
   process->id = (pid_t)strtol(id, NULL, 10);
   process->parent = (pid_t)strtol(rest + 3, NULL, 10);
   g_strlcpy(process->name, name + 1, sizeof(process->name));
   return true;
}

/* Our living descendants, parents first, but for the strangers' families. */
static GArray *
list_descendants(GHashTable *strangers)
{
   g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct process));
   g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
   for (const char *id; folder && (id = g_dir_read_name(folder));) {
      struct process process;
      if (read_process(id, &process) &&
          !g_hash_table_contains(strangers, GINT_TO_POINTER(process.id)))
         g_array_append_val(all, process);
   }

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

static bool
has_children(void)
{
   siginfo_t info;
   return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void
process_tree_init(struct process_tree *tree)
{
   *tree = (struct process_tree){.strangers = g_hash_table_new(NULL, NULL)};
   g_autoptr(GArray) earlier =
      has_children() ? list_descendants(tree->strangers) : NULL;
   for (unsigned i = 0; earlier && i < earlier->len; i++)
      g_hash_table_add(
         tree->strangers,
         GINT_TO_POINTER(g_array_index(earlier, struct process, i).id));
   prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void
process_tree_clear(struct process_tree *tree)
{
   prctl(PR_SET_CHILD_SUBREAPER, 0);
   g_hash_table_unref(tree->strangers);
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
      has_children() ? list_descendants(tree->strangers) : NULL;
   return alive && alive->len
             ? g_utf8_make_valid(g_array_index(alive, struct process, 0).name,
                                 -1)
             : NULL;
}

void
process_tree_stop(struct process_tree *tree, pid_t parked)
{
   g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
   const gint64 start_us = g_get_monotonic_time();

   for (gint64 waited_us = 0; waited_us < GIVE_UP_US;
        waited_us = g_get_monotonic_time() - start_us) {
      g_autoptr(GArray) alive = list_descendants(tree->strangers);
      process_tree_reap(tree);
      if (!alive->len && tree->child_has_ended)
         return;

      /* Parents go first, so that they start no replacements. */
      const bool is_late = waited_us >= CLEAN_UP_US;
      if (is_late && !tree->child_has_ended)
         kill(tree->child, SIGKILL);
      for (unsigned i = 0; i < alive->len; i++) {
         const pid_t id = g_array_index(alive, struct process, i).id;
         if (id == parked || is_late)
            kill(id, SIGKILL);
         else if (g_hash_table_add(asked, GINT_TO_POINTER(id)))
            kill(id, SIGTERM);
      }
      g_usleep(POLL_US);
   }
}
