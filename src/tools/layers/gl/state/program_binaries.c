/* SPDX-License-Identifier: MIT */

#include "program_binaries.h"

#include <inttypes.h>
#include <stdio.h>

#include "layers/gl/shader_statistics.h"

bool
program_binaries_are_saved(const struct context *context)
{
   /* has_module means that the driver is our build of crocus or iris, which
    * always has GL_ARB_get_program_binary. Still check the number of binary
    * formats, because Mesa offers none if its shader cache is unavailable.
    */
   return context->has_module && context->gl.has_gl3 &&
          gl_integer(&context->gl, GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
}

void
program_binaries_save(struct context *context, GLuint program, uint64_t key)
{
   const struct gl_api *gl = &context->gl;
   char name[SPOOL_MAX_NAME_B];
   snprintf(name, sizeof(name), SHADER_BINARY_PREFIX "%016" PRIx64, key);
   if (session_has_file(name) || !gl_is_linked(gl, program))
      return;

   const struct error_trap trap = context_begin_error_trap(context);
   GLint size_B = 0;
   gl->GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size_B);
   struct shader_binary *binary =
      size_B > 0 ? malloc(sizeof(*binary) + size_B) : NULL;
   if (binary) {
      binary->profile = gl->is_gles     ? SHADER_PROFILE_ES
                        : gl->has_lists ? SHADER_PROFILE_COMPATIBILITY
                                        : SHADER_PROFILE_CORE;
      gl->GetProgramBinary(program, size_B, &size_B, &binary->format,
                           binary->bytes);
   }
   if (context_end_error_trap(context, trap) && binary)
      session_write_file(name, binary, sizeof(*binary) + size_B);
   free(binary);
}
