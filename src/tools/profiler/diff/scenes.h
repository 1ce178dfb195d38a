/* SPDX-License-Identifier: MIT */

/* A scene is one workload, with its runs before and after the change. Scenes
 * differ in cost, so each is judged by itself.
 */

#pragma once

#include "shader_changes.h"

/* The result of comparing one figure, such as the mean frame time, before and
 * after the change. */
struct outcome {
   /* Gives the name, unit and other properties of what is compared. It is
    * copied from the earliest run before the change that measured it. */
   struct figure figure;
   struct criterion criterion;
   struct change change;
   /* The compared value was measured both before and after the change. */
   bool is_compared;
   bool is_judged;
};

struct scene {
   const char *name; /* NULL if the comparison has only this one workload */
   struct side sides[2];

   /* gate_judge() sets `outcomes`, a list of struct outcome, and `shaders`. */
   GPtrArray *outcomes;
   struct shader_changes shaders;
};

struct scene *scene_new(void);
void scene_free(void *scene);

/* Reads the profiles in paths[BEFORE] and paths[AFTER], and adds a struct scene
 * to `scenes` for each workload. Profiles of the same command count as runs of
 * one workload. A workload that was run only before or only after the change
 * instead adds a sentence to `doubts`, the reasons why the comparison must not
 * pass. Returns false after an error message. */
bool scenes_read(GPtrArray *scenes, GPtrArray *const paths[2],
                 struct frame_range range, bool hides_sources,
                 GPtrArray *doubts);

static inline unsigned
scene_pair_count(const struct scene *scene)
{
   return MIN(scene->sides[BEFORE].runs->len, scene->sides[AFTER].runs->len);
}
