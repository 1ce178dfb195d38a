/* SPDX-License-Identifier: MIT */

/* The APIs that have a layer, and what the session's clues say of them. */

#pragma once

#include "profiler/model/api.h"

#define API_NAMES       "GL, GLES or OpenCL"
#define API_SHORT_NAMES "GL or OpenCL"

/* Whose rows are on the tracks of contexts, and whose on those of queues. */
extern const struct api *const context_api;
extern const struct api *const queue_api;

/* Whether the library at that path is a driver for one of the APIs. */
bool apis_is_driver(const char *path);

/* Why the program's use of an API went unseen, or NULL if none did. */
const char *apis_unseen(const struct spool_session *session);

/* For a program that made no context or queue, once nothing else explains that.
 */
const char *apis_unused(const struct spool_session *session, bool is_simulated);
