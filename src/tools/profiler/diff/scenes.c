/* SPDX-License-Identifier: MIT */

#include "scenes.h"

#include "common/cli.h"
#include "profiler/read/saved.h"

/* The ways to recognise the same workload before and after a change by its
 * command, the surest first. The two programs are often built in different
 * folders, and may have different names. */
enum way {
   BY_COMMAND,
   BY_FILE_NAMES,
   BY_ARGUMENTS,
   WAY_COUNT,
};

struct scene *
scene_new(void)
{
   struct scene *scene = g_new0(struct scene, 1);
   side_init(&scene->sides[BEFORE]);
   side_init(&scene->sides[AFTER]);
   return scene;
}

void
scene_free(void *data)
{
   struct scene *scene = data;
   side_clear(&scene->sides[BEFORE]);
   side_clear(&scene->sides[AFTER]);
   g_free(scene);
}

/* Returns the command's words that `way` compares, as one text. Equal texts
 * have the same address, so they can be compared with ==. */
static const char *
key_of(const GPtrArray *command, enum way way)
{
   g_autoptr(GString) key = g_string_new(NULL);
   for (unsigned i = way == BY_ARGUMENTS; i < command->len; i++) {
      g_autofree char *word = way == BY_COMMAND
                                 ? g_strdup(command->pdata[i])
                                 : g_path_get_basename(command->pdata[i]);
      g_string_append_printf(key, "%s%s", key->len ? " " : "", word);
   }
   return text_keep(key->str);
}

static struct side *
side_for(GPtrArray *scenes, unsigned role, const GPtrArray *command)
{
   FOR_EACH(struct scene, scene, scenes) {
      if (key_of(scene->sides[role].command, BY_COMMAND) ==
          key_of(command, BY_COMMAND))
         return &scene->sides[role];
   }
   struct scene *scene = scene_new();
   g_ptr_array_add(scenes, scene);
   return &scene->sides[role];
}

/* Returns false after an error message. */
static bool
read_file(GPtrArray *scenes, unsigned role, const char *path,
          struct frame_range range, bool hides_sources)
{
   struct profile profile;
   profile_init(&profile);
   bool is_read = saved_open(&profile, path);
   if (is_read) {
      struct analysis analysis;
      profile.hides_sources |= hides_sources;
      analysis_init(&analysis, &profile, range);
      const bool is_empty = !analysis.frames.count && !analysis.queues.commands;
      if (!is_empty)
         side_add(side_for(scenes, role, profile.command), &analysis,
                  text_keep(path));
      else if (!profile.reader->is_damaged)
         cli_error("%s holds no frames%s", path,
                   range_is_all(range) ? "" : " within --frames");
      is_read = !is_empty && !profile.reader->is_damaged;
      analysis_clear(&analysis);
   }
   profile_clear(&profile);
   return is_read;
}

static bool
is_paired(const struct scene *scene)
{
   return scene->sides[AFTER].runs->len > 0;
}

/* `scene` has the runs of a workload from before a change, and unpaired[index]
 * has the runs of the same workload from after it. This moves the runs from
 * after the change into `scene`, and removes the entry from `unpaired`. */
static void
join(struct scene *scene, GPtrArray *unpaired, unsigned index)
{
   struct scene *other = unpaired->pdata[index];
   const struct side empty = scene->sides[AFTER];
   scene->sides[AFTER] = other->sides[AFTER];
   other->sides[AFTER] = empty;
   g_ptr_array_remove_index(unpaired, index);
}

static void
pair_in_one_way(const GPtrArray *scenes, GPtrArray *unpaired, enum way way)
{
   FOR_EACH(struct scene, scene, scenes) {
      const char *key = key_of(scene->sides[BEFORE].command, way);
      for (unsigned i = 0; key[0] && !is_paired(scene) && i < unpaired->len;
           i++) {
         const struct scene *other = unpaired->pdata[i];
         if (key_of(other->sides[AFTER].command, way) == key)
            join(scene, unpaired, i);
      }
   }
}

/* `scenes` holds the workloads that were run before the change, and `unpaired`
 * those run after it whose commands matched none of them. As a last resort,
 * this pairs the leftovers of both lists in their order, but only if there are
 * equally many. */
static void
pair_in_order(const GPtrArray *scenes, GPtrArray *unpaired)
{
   unsigned count = 0;
   FOR_EACH(const struct scene, scene, scenes)
      count += !is_paired(scene);
   if (count != unpaired->len)
      return;
   FOR_EACH(struct scene, scene, scenes) {
      if (!is_paired(scene))
         join(scene, unpaired, 0);
   }
}

static void
note_lone_scene(const struct side *side, const char *other, GPtrArray *doubts)
{
   sentence_add(doubts,
                "%s ran '%s', and no file %s the change is of that scene. Give "
                "both sides the same scenes",
                side_name(side), key_of(side->command, BY_COMMAND), other);
   g_ptr_array_extend(doubts, side->doubts, NULL, NULL);
}

bool
scenes_read(GPtrArray *scenes, GPtrArray *const paths[2],
            struct frame_range range, bool hides_sources, GPtrArray *doubts)
{
   g_autoptr(GPtrArray) unpaired = g_ptr_array_new_with_free_func(scene_free);
   for (unsigned role = BEFORE; role <= AFTER; role++) {
      FOR_EACH(const char, path, paths[role]) {
         if (!read_file(role == BEFORE ? scenes : unpaired, role, path, range,
                        hides_sources))
            return false;
      }
   }
   for (enum way way = 0; way < WAY_COUNT; way++)
      pair_in_one_way(scenes, unpaired, way);
   pair_in_order(scenes, unpaired);

   const bool has_several = scenes->len + unpaired->len > 1;
   for (unsigned i = 0; i < scenes->len;) {
      struct scene *scene = scenes->pdata[i];
      if (has_several)
         scene->name = key_of(scene->sides[BEFORE].command, BY_FILE_NAMES);
      if (is_paired(scene)) {
         i++;
      } else {
         note_lone_scene(&scene->sides[BEFORE], "after", doubts);
         g_ptr_array_remove_index(scenes, i);
      }
   }
   FOR_EACH(const struct scene, scene, unpaired)
      note_lone_scene(&scene->sides[AFTER], "before", doubts);
   return true;
}
