/* SPDX-License-Identifier: MIT */

/* A scene is one workload, with its runs before and after the change. Scenes
 * differ in cost, so each is judged by itself.
 */

#pragma once

#include "shader_changes.h"

/* One figure of a scene, as the gate has judged it. */
struct outcome {
   struct figure figure; /* as the baseline's first run has it */
   struct criterion criterion;
   struct change change;
   bool is_compared; /* both sides have values of it */
   bool is_judged;
};

struct scene {
   const char *name; /* NULL if it is the only one */
   struct side sides[2];

   /* gate_judge() sets these. */
   GPtrArray *outcomes;
   struct shader_changes shaders;
};

struct scene *scene_new(void);
void scene_free(void *scene);

/* Reads the files, takes those of one command as runs of one scene, and pairs
 * the two sides' scenes. A scene that only one side has adds a sentence to
 * `doubts`. Returns false after an error message.
 */
bool scenes_read(GPtrArray *scenes, GPtrArray *const paths[2],
                 struct frame_range range, bool hides_sources,
                 GPtrArray *doubts);

static inline unsigned
scene_pair_count(const struct scene *scene)
{
   return MIN(scene->sides[BEFORE].runs->len, scene->sides[AFTER].runs->len);
}
