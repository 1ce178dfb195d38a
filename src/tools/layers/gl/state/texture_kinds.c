/* SPDX-License-Identifier: MIT */

#include "texture_kinds.h"

#define GL_SAMPLER_EXTERNAL_OES         0x8D66
#define GL_TEXTURE_BINDING_EXTERNAL_OES 0x8D67

const struct texture_kind texture_kinds[] = {
#define KIND(target, ...)                                                      \
   {                                                                           \
      GL_TEXTURE_##target, GL_TEXTURE_BINDING_##target,                        \
      {                                                                        \
         __VA_ARGS__                                                           \
      }                                                                        \
   }
#define TYPED(name)                                                            \
   GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name
   /* The first FIXED_FUNCTION_KINDS targets are in order of their priority in
    * fixed-function texturing.
    */
   KIND(CUBE_MAP, TYPED(CUBE), GL_SAMPLER_CUBE_SHADOW),
   KIND(3D, TYPED(3D)),
   KIND(RECTANGLE, TYPED(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW),
   KIND(2D, TYPED(2D), GL_SAMPLER_2D_SHADOW),
   KIND(1D, TYPED(1D), GL_SAMPLER_1D_SHADOW),
   KIND(1D_ARRAY, TYPED(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW),
   KIND(2D_ARRAY, TYPED(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW),
   KIND(CUBE_MAP_ARRAY, TYPED(CUBE_MAP_ARRAY),
        GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW),
   KIND(BUFFER, 0, TYPED(BUFFER)),
   KIND(2D_MULTISAMPLE, 0, TYPED(2D_MULTISAMPLE)),
   KIND(2D_MULTISAMPLE_ARRAY, 0, TYPED(2D_MULTISAMPLE_ARRAY)),
   KIND(EXTERNAL_OES, 0, GL_SAMPLER_EXTERNAL_OES),
#undef KIND
#undef TYPED
};

GLint
texture_level_value(const struct gl_api *gl, GLenum target, GLint level,
                    GLenum name)
{
   GLint value = 0;
   if (gl->has_level_queries)
      gl->GetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP
                                    ? GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                    : target,
                                 level, name, &value);
   return value;
}
