/* SPDX-License-Identifier: MIT */

#include "missed_processes.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

#include "capture/obstacles.h"
#include "profiler/api/apis.h"

/* These set how often the program's processes are scanned for one that uses a
 * GPU without our layer. Even the briefest program that draws has its driver
 * loaded for some tens of milliseconds. So the thread scans quickly for half a
 * second after a program was started without the layer, more slowly while any
 * process still lacks it, and seldom otherwise.
 */
#define FAST_PERIOD_US 4000
#define FAST_SCAN_US   500000
#define SLOW_PERIOD_US 50000
#define IDLE_PERIOD_US 250000

/* Reading a process's mappings blocks its mmap() calls. So the interval between
 * two readings grows: it is the process's age divided by LOOKS_PER_AGE, but at
 * most MAX_LOOK_PERIOD_US.
 */
#define MAX_LOOK_PERIOD_US 1000000
#define LOOKS_PER_AGE      16

/* What is known about whether one of the program's processes has loaded our
 * measuring libraries (the layers). An exec replaces the process's libraries,
 * so the process then gets a new struct.
 */
struct image {
   /* The process as it was when first seen. */
   struct process process;

   gint64 first_seen_us;
   gint64 next_look_us;

   /* True if the process need not be checked again for the library that we load
    * through LD_PRELOAD. Either it has that library, or it has another of our
    * libraries and we have already found out why the preloaded one is missing.
    */
   bool is_settled;

   /* A mask with the bit 1 << api for each enum layer_api whose measuring
    * library (layer) this process has loaded.
    */
   uint32_t layer_apis;

   /* Our layers give each API context that they record a number, in order of
    * creation across all processes. A search for this process's contexts starts
    * at this number, because contexts with lower numbers were created before
    * the process started or last called exec.
    */
   uint32_t first_context;

   /* The result of getpid() in the process, which differs from process.id in a
    * container. The layers record contexts under this ID. It is set only if
    * missed.hidden_apis is not 0.
    */
   pid_t inner_id;

   bool has_context; /* a layer has recorded a context of this process */
   struct missed_process missed;
};

struct process_watch {
   GThread *thread;
   GAsyncQueue *end; /* gets one item when the thread is to end */
   const struct spool_session *session;
   const char *folder;

   /* The last component of the path in "folder", between two slashes, as in
    * "/NAME/". Our measuring libraries keep their temporary files in that
    * folder, and this text recognizes those files in /proc/PID/maps.
    */
   char *folder_name;

   /* How many contexts the layers had recorded just before the latest scan of
    * the processes. A process that first appears in the next scan was started
    * later, so none of those contexts can belong to it.
    */
   uint32_t context_count;

   /* The last two components of the path of SPOOL_SESSION_FILE. A process that
    * has mapped this file has loaded one of our layers.
    */
   char *session_file;

   /* The IDs of processes that are not the program's. */
   GHashTable *unrelated;

   /* Maps each process ID to its struct image. */
   GHashTable *images;

   struct missed_process found;
};

struct mappings {
   bool has_session;
   bool has_preloaded_layer;
   bool has_driver;
   bool has_device_or_generated_code;
   bool has_context;
   uint32_t loader_apis;
   uint32_t layer_apis;
};

static struct mappings
read_mappings(const struct process_watch *watch, pid_t id)
{
   struct mappings found = {0};
   g_autofree char *path = g_strdup_printf("/proc/%d/maps", id);
   g_autofree char *text = NULL;
   if (!g_file_get_contents(path, &text, NULL, NULL))
      return found;

   /* Each line has the form "RANGE MODE OFFSET DEVICE INODE PATH", where the
    * path may be absent.
    */
   for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
      char mode[5];
      int path_at = 0;
      if (sscanf(line, "%*s %4s %*s %*s %*s %n", mode, &path_at) != 1 ||
          !path_at)
         continue;

      const char *file = line + path_at;
      const bool is_code = strchr(mode, 'x');
      found.has_session |= g_str_has_suffix(file, watch->session_file);
      found.has_preloaded_layer |=
         g_str_has_suffix(file, SPOOL_PRELOADED_LIBRARY);
      const char *in_spool = g_strrstr(file, watch->folder_name);
      found.has_context |=
         in_spool && g_ascii_isdigit(in_spool[strlen(watch->folder_name)]);
      found.loader_apis |= apis_of_loader(file);
      found.layer_apis |= apis_of_layer(file);
      found.has_driver |= is_code && apis_is_driver(file);
      found.has_device_or_generated_code |=
         (is_code && !file[0]) || g_str_has_prefix(file, "/dev/dri/") ||
         g_str_has_prefix(file, "/dev/nvidia");
   }
   return found;
}

static bool
is_32_bit(const char *path)
{
   unsigned char identity[EI_NIDENT] = {0};
   const int fd = open(path, O_RDONLY | O_CLOEXEC);
   const bool is_read =
      fd >= 0 && read(fd, identity, sizeof(identity)) == sizeof(identity);
   if (fd >= 0)
      close(fd);
   return is_read && identity[EI_CLASS] == ELFCLASS32;
}

/* Finds out why our measuring library was not loaded into the process, from the
 * process's environment and its view of the file system. The result's path is
 * NULL if the process has exited in the meantime.
 */
static struct missed_process
examine(pid_t id)
{
   g_autofree char *program = g_strdup_printf("/proc/%d/exe", id);
   g_autofree char *variables = g_strdup_printf("/proc/%d/environ", id);
   g_autofree char *root_path = g_strdup_printf("/proc/%d/root", id);
   g_autofree char *text = NULL;
   gsize size_B = 0;
   const int root = open(root_path, O_PATH | O_CLOEXEC);
   struct missed_process missed = {.is_32_bit = is_32_bit(program)};
   if (root >= 0 && g_file_get_contents(variables, &text, &size_B, NULL)) {
      g_autoptr(GPtrArray) environment = g_ptr_array_new();
      for (char *at = text; at < text + size_B; at += strlen(at) + 1)
         g_ptr_array_add(environment, at);
      g_ptr_array_add(environment, NULL);

      missed.obstacles = obstacles_find((char **)environment->pdata, root);
      missed.is_in_flatpak = faccessat(root, ".flatpak-info", F_OK, 0) == 0;

      /* Read the executable's path last. If that works, the process was alive
       * during the checks of its environment and files, so a failed check shows
       * a real obstacle, and not just that the process had exited.
       */
      g_autofree char *path = g_file_read_link(program, NULL);
      missed.path = path ? g_utf8_make_valid(path, -1) : NULL;
   }
   if (root >= 0)
      close(root);
   return missed;
}

/* Returns whether our measuring libraries have recorded an API context for this
 * process. They write one numbered file for each context, which starts with the
 * ID of its process. Unlike a look at the process's mappings, reading those
 * files also finds a context that has already been destroyed.
 */
static bool
has_recorded_context(const struct process_watch *watch,
                     const struct image *image)
{
   for (uint32_t number = image->first_context;
        number < watch->session->context_count; number++) {
      g_autofree char *path = g_strdup_printf("%s/%u", watch->folder, number);
      const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
      if (fd < 0)
         return false;

      struct spool_context context;
      const bool is_read =
         pread(fd, &context, sizeof(context), sizeof(struct spool_header)) ==
         sizeof(context);
      close(fd);
      if (is_read && context.process_id == (uint32_t)image->inner_id)
         return true;
   }
   return false;
}

static void
look_at(const struct process_watch *watch, struct image *image,
        const struct process *process)
{
   /* Some helpers load a driver's library only to inspect it. A driver that is
    * at work has also started threads, mapped its device or generated code.
    */
   const struct mappings mappings = read_mappings(watch, process->id);
   const bool uses_gpu =
      mappings.has_driver && !apis_only_lists_features(process->name) &&
      (process->thread_count > 1 || mappings.has_device_or_generated_code);
   const bool is_measured =
      mappings.has_session && mappings.has_preloaded_layer;

   if (uses_gpu && !is_measured && !image->missed.path)
      image->missed = examine(process->id);
   image->missed.has_other_layer = mappings.has_session;
   image->is_settled =
      is_measured || (mappings.has_session && image->missed.path);

   /* Look for an API whose loader the process has mapped, but which did not
    * load our measuring library (layer) for that API because of an environment
    * variable. Do not report the process if any of our layers has recorded a
    * context in it. Such a process is being measured through another API, and
    * may have the loader only to see whether the API is available, or because
    * its driver is built on that API, as zink is. The mapped drivers cannot
    * show which API is in use, because one API's driver may load another's.
    */
   image->has_context |= mappings.has_context;
   image->layer_apis = mappings.layer_apis;
   const uint32_t hidden_apis = apis_with_wrong_variable(watch->session) &
                                mappings.loader_apis & ~mappings.layer_apis;
   if (is_measured && uses_gpu && hidden_apis && !image->has_context &&
       !image->missed.path) {
      image->inner_id = process_inner_id(process->id);
      image->missed = examine(process->id);
      image->missed.hidden_apis = hidden_apis;
   }
   if (image->missed.hidden_apis) {
      image->missed.has_other_layer = false;
      if (image->has_context ||
          !(image->missed.hidden_apis & ~mappings.layer_apis))
         g_clear_pointer(&image->missed.path, g_free);
   }
}

/* Frees "image", the data about a process that has exited or called exec. If
 * the process used a GPU without our layer, it is first copied to watch->found,
 * to be reported. Only one process is reported, normally the first one found.
 * But if that one may have been measured after all (has_other_layer), a process
 * that was certainly not measured replaces it.
 */
static void
retire_image(struct process_watch *watch, struct image *image)
{
   if (image->missed.path && image->missed.hidden_apis &&
       has_recorded_context(watch, image))
      g_clear_pointer(&image->missed.path, g_free);

   const bool is_better =
      image->missed.path &&
      (!watch->found.path ||
       (watch->found.has_other_layer && !image->missed.has_other_layer));
   g_free(is_better ? watch->found.path : image->missed.path);
   if (is_better)
      watch->found = image->missed;
   g_free(image);
}

static void
retire_images(struct process_watch *watch)
{
   GHashTableIter each;
   g_hash_table_iter_init(&each, watch->images);
   for (void *image; g_hash_table_iter_next(&each, NULL, &image);)
      retire_image(watch, image);
   g_hash_table_unref(watch->images);
}

/* Scans the program's processes once. Returns whether any of them may still
 * lack a layer, and so must be checked again.
 */
static bool
look_at_all(struct process_watch *watch, gint64 now_us)
{
   const uint32_t first_context = watch->context_count;
   watch->context_count = watch->session->context_count;

   g_autoptr(GArray) alive = process_tree_list(watch->unrelated);
   GHashTable *images = g_hash_table_new(NULL, NULL);
   bool has_unsettled = false;

   for (unsigned i = 0; i < alive->len; i++) {
      const struct process *process = &g_array_index(alive, struct process, i);
      void *key = GINT_TO_POINTER(process->id);
      struct image *image = g_hash_table_lookup(watch->images, key);
      if (image && image->process.stack_address == process->stack_address &&
          g_str_equal(image->process.name, process->name)) {
         g_hash_table_remove(watch->images, key);
      } else {
         image = g_new(struct image, 1);
         *image = (struct image){.process = *process,
                                 .first_seen_us = now_us,
                                 .first_context = first_context};
      }
      g_hash_table_insert(images, key, image);

      const bool needs_look =
         !image->is_settled ||
         (apis_with_wrong_variable(watch->session) & ~image->layer_apis);
      if (needs_look && now_us >= image->next_look_us) {
         look_at(watch, image, process);
         image->next_look_us =
            now_us + MIN((now_us - image->first_seen_us) / LOOKS_PER_AGE,
                         MAX_LOOK_PERIOD_US);
      }
      has_unsettled |= needs_look;
   }

   retire_images(watch);
   watch->images = images;
   return has_unsettled;
}

static void *
watch_processes(void *data)
{
   struct process_watch *watch = data;
   const struct spool_session *session = watch->session;
   const gint64 start_us = g_get_monotonic_time();
   gint64 fast_until_us = 0, looked_at_us = start_us;
   uint32_t start_count = 0, suspect_apis = 0;
   bool has_unsettled = false;

   while (!g_async_queue_timeout_pop(watch->end, FAST_PERIOD_US)) {
      const gint64 now_us = g_get_monotonic_time();
      if (start_count != session->started_without_layer.count ||
          suspect_apis != apis_with_wrong_variable(session)) {
         suspect_apis = apis_with_wrong_variable(session);
         start_count = session->started_without_layer.count;
         fast_until_us = now_us + FAST_SCAN_US;
      }

      const bool is_fast =
         now_us < fast_until_us ||
         (!session->process_count && now_us - start_us < FAST_SCAN_US);
      if (is_fast || now_us - looked_at_us >=
                        (has_unsettled ? SLOW_PERIOD_US : IDLE_PERIOD_US)) {
         has_unsettled = look_at_all(watch, now_us);
         looked_at_us = now_us;
      }
   }
   return NULL;
}

struct process_watch *
process_watch_start(const struct process_tree *tree,
                    const struct spool_session *session, const char *folder)
{
   g_autofree char *name = g_path_get_basename(folder);
   struct process_watch *watch = g_new(struct process_watch, 1);
   *watch = (struct process_watch){
      .end = g_async_queue_new(),
      .session = session,
      .folder = folder,
      .folder_name = g_strdup_printf("/%s/", name),
      .session_file = g_build_filename(name, SPOOL_SESSION_FILE, NULL),
      .unrelated = process_tree_copy_unrelated(tree),
      .images = g_hash_table_new(NULL, NULL),
   };
   watch->thread =
      g_thread_try_new("missed-processes", watch_processes, watch, NULL);
   return watch;
}

struct missed_process
process_watch_finish(struct process_watch *watch)
{
   g_async_queue_push(watch->end, watch);
   if (watch->thread)
      g_thread_join(watch->thread);
   retire_images(watch);

   const struct missed_process found = watch->found;
   g_async_queue_unref(watch->end);
   g_hash_table_unref(watch->unrelated);
   g_free(watch->folder_name);
   g_free(watch->session_file);
   g_free(watch);
   return found;
}
