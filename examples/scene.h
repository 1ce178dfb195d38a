/* SPDX-License-Identifier: MIT */

/* Something to measure: a GL context without a window, and triangles. */

#ifndef SCENE_H
#define SCENE_H

#include <stdbool.h>

/* libglvnd's libGL exports the extensions' functions too. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

/* Makes the context current. False if EGL finds no GPU. */
bool scene_create(void);

/* One draw call. */
void scene_draw(int triangles);

/* Ends a frame, as a program with a window does. */
void scene_present(void);

void scene_destroy(void);

#endif
