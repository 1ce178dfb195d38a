/* SPDX-License-Identifier: MIT */

/*
 * This folder has what the profiler knows about each API that has a layer,
 * which is a library that we load into the program to observe its calls to that
 * API. Each API is described by a struct api (model/api.h), so that the
 * analysis and the output formats can stay the same for all APIs.
 *
 * This header lists the APIs, and explains why a run measured nothing, using
 * the flags that the layers set in struct spool_session.
 */

#pragma once

#include "layers/apis.h"
#include "profiler/model/api.h"

#define API_NAMES       "GL, GLES, Vulkan or OpenCL"
#define API_SHORT_NAMES "GL, Vulkan or OpenCL"

/* context_api describes GL. It is the default when a saved profile does not say
 * which API a context used. queue_api describes OpenCL, whose work is recorded
 * as commands in queues, in a file format of its own, and not as the draws of a
 * context.
 */
extern const struct api *const context_api;
extern const struct api *const queue_api;

/* The APIs whose work a profile can show as commands in queues, instead of as
 * draws in frames. The array ends with NULL.
 */
extern const struct api *const queue_apis[];

/* Returns the description of the API that a recorded context used. "api" is the
 * enum layer_api from spool_context::api.
 */
const struct api *apis_of_context(uint32_t api);

/* Returns the descriptor for an API's name in a saved file, or "otherwise" if
 * the name is NULL or unknown.
 */
const struct api *apis_named(const char *name, const struct api *otherwise);

/* Returns whether the library at "path" is a GL, Vulkan or OpenCL driver. */
bool apis_is_driver(const char *path);

/* Returns whether a program of that name, such as glxinfo, only asks a driver
 * what the GPU can do, and gives it no work. Launchers and overlays run such
 * tools, and it does no harm if one runs without our layer.
 */
bool apis_only_lists_features(const char *name);

/* Even in a process that has our preloaded library, an environment variable can
 * keep an API's loader from starting our layer for that API.
 * apis_with_wrong_variable(), apis_of_loader() and apis_of_layer() are used
 * together to find a process in which that happened.
 */

/* Returns a mask with the bit 1 << api set for each enum layer_api whose loader
 * may not have started our layer (the library that observes the API's calls),
 * because one of the program's processes had an environment variable that
 * prevents it.
 */
uint32_t apis_with_wrong_variable(const struct spool_session *session);

/* If the library at "path" is the Vulkan loader, returns the bit 1 <<
 * LAYER_API_VULKAN, and otherwise 0. The loaders of other APIs also give 0,
 * because we do not look for them among a process's libraries.
 */
uint32_t apis_of_loader(const char *path);

/* If the library at "path" is our Vulkan layer, returns the bit 1 <<
 * LAYER_API_VULKAN, and otherwise 0. Our layers for other APIs also give 0,
 * because we do not look for them with this function.
 */
uint32_t apis_of_layer(const char *path);

/* If the program used an API that the profiler could not observe, returns a
 * message that says why. Otherwise returns NULL.
 */
const char *apis_unseen(const struct spool_session *session);

/* Returns a message with the likely reason why the program created no context
 * or queue. The message is only a guess, so call this last, after ruling out
 * that something kept our libraries from being loaded into the program.
 */
const char *apis_unused(const struct spool_session *session, bool is_simulated);

/* Explains which environment variable kept the API's loader from starting our
 * layer. Returns NULL if no process had such a variable.
 */
const char *apis_blame_variable(const struct spool_session *session,
                                enum layer_api api);
