/* SPDX-License-Identifier: MIT */

/*
 * Hooks that time uploads, readbacks and waits. These calls are not measured on
 * the GPU, but their CPU time helps to explain why a frame was slow.
 */

#include "capture/mapped_copy.h"
#include "layers/gl/state/call_time.h"
#include "intercept.h"
#include "numbers.h"

/* A special value that is passed in place of an upload's size in bytes, for a
 * call that creates storage without sending data, such as glTexImage2D() with
 * NULL pixels. The call's time is then counted as allocation and not as upload.
 */
#define ONLY_ALLOCATES INT64_MIN

static unsigned
component_count(GLenum format)
{
   switch (format) {
   case GL_RG:
   case GL_RG_INTEGER:
   case GL_LUMINANCE_ALPHA:
      return 2;
   case GL_RGB:
   case GL_BGR:
   case GL_SRGB:
   case GL_RGB_INTEGER:
   case GL_BGR_INTEGER:
      return 3;
   case GL_RGBA:
   case GL_BGRA:
   case GL_ABGR_EXT:
   case GL_SRGB_ALPHA:
   case GL_RGBA_INTEGER:
   case GL_BGRA_INTEGER:
      return 4;
   default:
      return 1;
   }
}

static unsigned
pixel_B(GLenum format, GLenum type)
{
   enum {
      HALF_FLOAT_OES = 0x8D61
   };
   switch (type) {
   case GL_BYTE:
   case GL_UNSIGNED_BYTE:
      return component_count(format);
   case GL_SHORT:
   case GL_UNSIGNED_SHORT:
   case GL_HALF_FLOAT:
   case HALF_FLOAT_OES:
      return 2 * component_count(format);
   case GL_INT:
   case GL_UNSIGNED_INT:
   case GL_FLOAT:
      return 4 * component_count(format);
   case GL_UNSIGNED_BYTE_3_3_2:
   case GL_UNSIGNED_BYTE_2_3_3_REV:
      return 1;
   case GL_UNSIGNED_SHORT_5_6_5:
   case GL_UNSIGNED_SHORT_5_6_5_REV:
   case GL_UNSIGNED_SHORT_4_4_4_4:
   case GL_UNSIGNED_SHORT_4_4_4_4_REV:
   case GL_UNSIGNED_SHORT_5_5_5_1:
   case GL_UNSIGNED_SHORT_1_5_5_5_REV:
      return 2;
   case GL_UNSIGNED_INT_8_8_8_8:
   case GL_UNSIGNED_INT_8_8_8_8_REV:
   case GL_UNSIGNED_INT_10_10_10_2:
   case GL_UNSIGNED_INT_2_10_10_10_REV:
   case GL_UNSIGNED_INT_24_8:
   case GL_UNSIGNED_INT_10F_11F_11F_REV:
   case GL_UNSIGNED_INT_5_9_9_9_REV:
      return 4;
   case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
      return 8;
   default:
      return 0;
   }
}

/* Returns the size in bytes of an image with these dimensions, format and type,
 * or 0 if the arguments are invalid. This function, has_pixels() and level_B()
 * are called from the hooks in timed_calls.inc, which gen_lists.py generates.
 */

static int64_t
pixels_B(GLsizei width, GLsizei height, GLsizei depth, GLenum format,
         GLenum type)
{
   const double size_B = (double)width * height * depth * pixel_B(format, type);
   return width > 0 && height > 0 && size_B > 0 && size_B < 0x1p62
             ? (int64_t)size_B
             : 0;
}

/* Returns whether a call such as glTexImage2D() with this "pixels" argument
 * uploads data. If a pixel unpack buffer is bound, NULL means offset 0 in that
 * buffer. Otherwise NULL means that the call only allocates storage.
 */
static bool
has_pixels(const void *pixels)
{
   const struct context *context = context_if_idle();
   return pixels || (context && context->gl.has_pixel_buffers &&
                     gl_integer(&context->gl, GL_PIXEL_UNPACK_BUFFER_BINDING));
}

/* Returns the size in bytes of a texture level when read as "format" and
 * "type", or 0 if it is unknown. If "texture" is 0, it uses the texture that is
 * bound to "target".
 */
static int64_t
level_B(GLenum target, GLuint texture, GLint level, GLenum format, GLenum type)
{
   struct context *context = context_if_idle();
   if (!context || !context->gl.has_level_queries ||
       (texture && !context->gl.has_direct_state))
      return 0;

   static const GLenum names[] = {GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT,
                                  GL_TEXTURE_DEPTH};
   GLint size[] = {0, 0, 1};
   const struct error_trap trap = context_begin_error_trap(context);
   for (unsigned i = 0; i < 3; i++) {
      if (texture)
         context->gl.GetTextureLevelParameteriv(texture, level, names[i],
                                                &size[i]);
      else
         context->gl.GetTexLevelParameteriv(target, level, names[i], &size[i]);
   }
   context_end_error_trap(context, trap);
   return pixels_B(size[0], size[1], size[2], format, type);
}

static struct timed_call
begin_call(const char *name, uint64_t number, enum spool_activity activity,
           int64_t size_B)
{
   if (size_B == ONLY_ALLOCATES)
      activity = SPOOL_IN_ALLOCATE;
   call_time_begin(activity);
   return (struct timed_call){.name = name,
                              .activity = activity,
                              .number = number,
                              .size_B = size_B > 0 ? size_B : 0};
}

#define TIMED_HOOK(type, function, parameters, arguments, activity, size_B)    \
   HOOK(type, function, parameters, arguments)                                 \
   {                                                                           \
      __attribute__((cleanup(call_time_end_scope), unused))                    \
      const struct timed_call call =                                           \
         begin_call(#function, CALL_NUMBER(function), activity, size_B);       \
      return FORWARD(function, arguments);                                     \
   }

#include "timed_calls.inc"

/* The thread's most recent call that mapped a buffer. It is kept until the
 * unmap, when the time that the program spent copying through the mapping is
 * added to that call's.
 */
static _Thread_local struct {
   struct timed_call call;
   uint64_t call_ns;
   struct mapped_copy copy;
} mapping;

static enum spool_activity
mapping_activity(bool reads, bool writes)
{
   return reads && !writes ? SPOOL_IN_READBACK : SPOOL_IN_UPLOAD;
}

static void
end_map(const struct timed_call *call)
{
   mapping.call = *call;
   mapping.call_ns = call_time_end(call);
   mapping.copy = mapped_copy_begin(call->size_B);
}

static void
charge_copy(void)
{
   const uint64_t copy_ns =
      current_context ? mapped_copy_end(&mapping.copy) : 0;
   if (copy_ns)
      culprits_extend(&mapping.call, mapping.call_ns, copy_ns);
}

#define MAP_RANGE_HOOK(function)                                               \
   HOOK(                                                                       \
      void *, function,                                                        \
      (GLenum buffer, GLintptr offset, GLsizeiptr length, GLbitfield access),  \
      (buffer, offset, length, access))                                        \
   {                                                                           \
      const struct timed_call call =                                           \
         begin_call(#function, CALL_NUMBER(function),                          \
                    mapping_activity(access & GL_MAP_READ_BIT,                 \
                                     access & GL_MAP_WRITE_BIT),               \
                    access & GL_MAP_PERSISTENT_BIT ? 0 : length);              \
      void *const address = REAL(function)(buffer, offset, length, access);    \
      end_map(&call);                                                          \
      return address;                                                          \
   }

#define MAP_HOOK(function, get_parameter, can_ask)                             \
   HOOK(void *, function, (GLenum buffer, GLenum access), (buffer, access))    \
   {                                                                           \
      struct timed_call call = begin_call(                                     \
         #function, CALL_NUMBER(function),                                     \
         mapping_activity(access != GL_WRITE_ONLY, access != GL_READ_ONLY),    \
         0);                                                                   \
      void *const address = REAL(function)(buffer, access);                    \
      const struct context *context = context_if_idle();                       \
      GLint size_B = 0;                                                        \
      if (address && context && (can_ask))                                     \
         context->gl.get_parameter(buffer, GL_BUFFER_SIZE, &size_B);           \
      call.size_B = size_B > 0 ? size_B : 0;                                   \
      end_map(&call);                                                          \
      return address;                                                          \
   }

#define UNMAP_HOOK(function)                                                   \
   HOOK(GLboolean, function, (GLenum buffer), (buffer))                        \
   {                                                                           \
      __attribute__((cleanup(call_time_end_scope), unused))                    \
      const struct timed_call call =                                           \
         begin_call(#function, SPOOL_NO_CALL_NUMBER, SPOOL_IN_UPLOAD, 0);      \
      charge_copy();                                                           \
      return REAL(function)(buffer);                                           \
   }

MAP_RANGE_HOOK(glMapBufferRange)
MAP_RANGE_HOOK(glMapBufferRangeEXT)
MAP_RANGE_HOOK(glMapNamedBufferRange)
MAP_RANGE_HOOK(glMapNamedBufferRangeEXT)
MAP_HOOK(glMapBuffer, GetBufferParameteriv, true)
MAP_HOOK(glMapBufferARB, GetBufferParameteriv, true)
MAP_HOOK(glMapBufferOES, GetBufferParameteriv, true)
MAP_HOOK(glMapNamedBuffer, GetNamedBufferParameteriv, true)
MAP_HOOK(glMapNamedBufferEXT, GetNamedBufferParameteriv,
         context->gl.has_direct_state)
UNMAP_HOOK(glUnmapBuffer)
UNMAP_HOOK(glUnmapBufferARB)
UNMAP_HOOK(glUnmapBufferOES)
UNMAP_HOOK(glUnmapNamedBuffer)
UNMAP_HOOK(glUnmapNamedBufferEXT)
