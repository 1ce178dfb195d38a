/* SPDX-License-Identifier: MIT */

#include "gl_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEVER 999

/* Returns the version times 10: 46 for "4.6 (Core Profile)", and 32 for "OpenGL
 * ES 3.2".
 */
static int
parse_version(const char *text)
{
   char *rest;
   const long major = strtol(text + strcspn(text, "0123456789"), &rest, 10);
   return major * 10 + (*rest == '.' ? strtol(rest + 1, NULL, 10) : 0);
}

static bool
is_core(const struct gl_api *gl, int gl_version, int gles_version)
{
   return parse_version(gl->version) >=
          (gl->is_gles ? gles_version : gl_version);
}

bool
gl_has_extension(const struct gl_api *gl, const char *name)
{
   if (is_core(gl, 30, 30)) {
      for (GLint i = gl_integer(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
         if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
      }
      return false;
   }

   const size_t length = strlen(name);
   for (const char *at = gl_string(gl, GL_EXTENSIONS);
        at && (at = strstr(at, name)); at += length) {
      if (at[length] == ' ' || at[length] == '\0')
         return true;
   }
   return false;
}

static bool
is_compatibility_profile(const struct gl_api *gl)
{
   if (gl->is_gles)
      return false;
   if (is_core(gl, 30, NEVER) && (gl_integer(gl, GL_CONTEXT_FLAGS) &
                                  GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT))
      return false;
   if (is_core(gl, 32, NEVER))
      return !(gl_integer(gl, GL_CONTEXT_PROFILE_MASK) &
               GL_CONTEXT_CORE_PROFILE_BIT);
   return !is_core(gl, 31, NEVER) ||
          gl_has_extension(gl, "GL_ARB_compatibility");
}

static void
find_capabilities(struct gl_api *gl)
{
   gl->has_lists = is_compatibility_profile(gl);
   gl->has_fixed_function = gl->has_lists || !is_core(gl, 10, 20);
   gl->has_gl3 = is_core(gl, 30, 30);
   gl->has_direct_state = is_core(gl, 45, NEVER) ||
                          gl_has_extension(gl, "GL_ARB_direct_state_access");
   gl->has_disjoint = gl_has_extension(gl, "GL_EXT_disjoint_timer_query");
   gl->has_level_queries = is_core(gl, 10, 31);
   gl->has_memory_barrier = is_core(gl, 42, 31);
   gl->has_pixel_buffers = is_core(gl, 21, 30);
   gl->has_samplers = is_core(gl, 33, 30);
   gl->has_storage_blocks =
      is_core(gl, 43, 31) ||
      gl_has_extension(gl, "GL_ARB_shader_storage_buffer_object");
   gl->has_transform_feedback2 =
      is_core(gl, 40, 30) || gl_has_extension(gl, "GL_ARB_transform_feedback2");
   gl->has_debug_groups =
      is_core(gl, 43, 32) || gl_has_extension(gl, "GL_KHR_debug");
   gl->has_debug = gl_has_extension(gl, "GL_KHR_debug") && is_core(gl, 10, 20);
   gl->has_fixed_restart = is_core(gl, 43, 30);
   gl->has_framebuffers = is_core(gl, 30, 20) ||
                          gl_has_extension(gl, "GL_EXT_framebuffer_object") ||
                          gl_has_extension(gl, "GL_OES_framebuffer_object");
   gl->has_intel_queries = gl_has_extension(gl, "GL_INTEL_performance_query");
   gl->has_monitors = gl_has_extension(gl, "GL_AMD_performance_monitor");
   gl->has_pipelines = is_core(gl, 41, 31) ||
                       gl_has_extension(gl, "GL_ARB_separate_shader_objects");
   gl->has_programs = is_core(gl, 20, 20);
   gl->has_compute =
      is_core(gl, 43, 31) || gl_has_extension(gl, "GL_ARB_compute_shader");
   gl->has_queries = is_core(gl, 15, NEVER);
   gl->has_query_buffer = gl_has_extension(gl, "GL_ARB_query_buffer_object");
   gl->has_restart = is_core(gl, 31, NEVER);
   gl->has_statistics =
      is_core(gl, 46, NEVER) ||
      gl_has_extension(gl, "GL_ARB_pipeline_statistics_query");
   gl->has_sync = is_core(gl, 32, 30) || gl_has_extension(gl, "GL_ARB_sync");
   gl->has_timer =
      gl_has_extension(gl, "GL_ARB_timer_query") || gl->has_disjoint;
}

bool
gl_api_load(struct gl_api *gl, gl_loader *load)
{
   gl->GetString = (__typeof__(gl->GetString))load("glGetString");
   if (!gl->GetString)
      return false;
   gl->renderer = gl_string(gl, GL_RENDERER);
   gl->version = gl_string(gl, GL_VERSION);
   if (!gl->renderer || !gl->version)
      return false;

   gl->is_gles = strstr(gl->version, "OpenGL ES") == gl->version;
   gl->is_llvmpipe = strstr(gl->renderer, "llvmpipe") == gl->renderer;
   gl->is_software = gl->is_llvmpipe || strcmp(gl->renderer, "softpipe") == 0;
   gl->is_mesa = strstr(gl->version, "Mesa") != NULL;
   gl->holds_timestamps = gl->is_mesa && !gl->is_software;
   const char *vendor = gl_string(gl, GL_VENDOR);
   gl->is_nvidia = vendor && strstr(vendor, "NVIDIA") == vendor;

#define OWN_CALL(result, name, suffix, parameters)                             \
   gl->name = (__typeof__(gl->name))load(                                      \
      (const char *[]){"gl" #name, "gl" #name suffix}[gl->is_gles]);
#include "own_calls.inc"
#undef OWN_CALL

   find_capabilities(gl);
   return true;
}

void
gl_enum_name(GLenum value, char *name, size_t size_B)
{
   static const struct {
      GLenum value;
      const char *name;
   } names[] = {
#include "enum_names.inc"
   };

   for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
      if (names[i].value == value) {
         snprintf(name, size_B, "%s", names[i].name);
         return;
      }
   }
   snprintf(name, size_B, "%#x", value);
}
