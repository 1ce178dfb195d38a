/* SPDX-License-Identifier: MIT */

/* Every call that counts as a draw, for hooks_work.c. A family is a macro with
 * its parameters and its struct work, followed by the names that it goes by.
 */

#define ONE(what, copies) .kind = (what), .mode = mode, .counts = &count, .draws = 1, .instances = (copies)
#define MANY(what)        .kind = (what), .mode = mode, .counts = counts, .draws = draws, .instances = 1
#define HIDDEN            .kind = WORK_HIDDEN_VERTICES
#define PIXELS            .kind = WORK_PIXELS
#define NAMED_PIXELS      .kind = WORK_PIXELS, .framebuffer = &target

#define ARRAYS(f) WORK_HOOK(f, (GLenum mode, GLint first, GLsizei count), (mode, first, count), ONE(WORK_ARRAYS, 1))
ARRAYS(glDrawArrays) ARRAYS(glDrawArraysEXT)

#define ARRAYS_INSTANCED(f) WORK_HOOK(f, (GLenum mode, GLint first, GLsizei count, GLsizei n), (mode, first, count, n), ONE(WORK_ARRAYS, n))
ARRAYS_INSTANCED(glDrawArraysInstanced) ARRAYS_INSTANCED(glDrawArraysInstancedARB) ARRAYS_INSTANCED(glDrawArraysInstancedEXT)
ARRAYS_INSTANCED(glDrawArraysInstancedNV) ARRAYS_INSTANCED(glDrawArraysInstancedANGLE)

#define ARRAYS_BASE(f) WORK_HOOK(f, (GLenum mode, GLint first, GLsizei count, GLsizei n, GLuint base), (mode, first, count, n, base), ONE(WORK_ARRAYS, n))
ARRAYS_BASE(glDrawArraysInstancedBaseInstance) ARRAYS_BASE(glDrawArraysInstancedBaseInstanceEXT)

#define MULTI_ARRAYS(f) WORK_HOOK(f, (GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draws), (mode, firsts, counts, draws), MANY(WORK_ARRAYS))
MULTI_ARRAYS(glMultiDrawArrays) MULTI_ARRAYS(glMultiDrawArraysEXT)

#define INDEXED    GLenum mode, GLsizei count, GLenum type, const void *indices
#define INDEX_ARGS mode, count, type, indices
WORK_HOOK(glDrawElements, (INDEXED), (INDEX_ARGS), ONE(WORK_ELEMENTS, 1))

#define ELEMENTS_VERTEX(f) WORK_HOOK(f, (INDEXED, GLint vertex), (INDEX_ARGS, vertex), ONE(WORK_ELEMENTS, 1))
ELEMENTS_VERTEX(glDrawElementsBaseVertex) ELEMENTS_VERTEX(glDrawElementsBaseVertexEXT) ELEMENTS_VERTEX(glDrawElementsBaseVertexOES)

#define ELEMENTS_INSTANCED(f) WORK_HOOK(f, (INDEXED, GLsizei n), (INDEX_ARGS, n), ONE(WORK_ELEMENTS, n))
ELEMENTS_INSTANCED(glDrawElementsInstanced) ELEMENTS_INSTANCED(glDrawElementsInstancedARB) ELEMENTS_INSTANCED(glDrawElementsInstancedEXT)
ELEMENTS_INSTANCED(glDrawElementsInstancedNV) ELEMENTS_INSTANCED(glDrawElementsInstancedANGLE)

#define INSTANCED_VERTEX(f) WORK_HOOK(f, (INDEXED, GLsizei n, GLint vertex), (INDEX_ARGS, n, vertex), ONE(WORK_ELEMENTS, n))
INSTANCED_VERTEX(glDrawElementsInstancedBaseVertex) INSTANCED_VERTEX(glDrawElementsInstancedBaseVertexEXT) INSTANCED_VERTEX(glDrawElementsInstancedBaseVertexOES)

#define INSTANCED_BASE(f) WORK_HOOK(f, (INDEXED, GLsizei n, GLuint base), (INDEX_ARGS, n, base), ONE(WORK_ELEMENTS, n))
INSTANCED_BASE(glDrawElementsInstancedBaseInstance) INSTANCED_BASE(glDrawElementsInstancedBaseInstanceEXT)

#define INSTANCED_BOTH(f) WORK_HOOK(f, (INDEXED, GLsizei n, GLint vertex, GLuint base), (INDEX_ARGS, n, vertex, base), ONE(WORK_ELEMENTS, n))
INSTANCED_BOTH(glDrawElementsInstancedBaseVertexBaseInstance) INSTANCED_BOTH(glDrawElementsInstancedBaseVertexBaseInstanceEXT)

#define RANGED     GLenum mode, GLuint low, GLuint high, GLsizei count, GLenum type, const void *indices
#define RANGE_ARGS mode, low, high, count, type, indices
#define RANGE(f) WORK_HOOK(f, (RANGED), (RANGE_ARGS), ONE(WORK_ELEMENTS, 1))
RANGE(glDrawRangeElements) RANGE(glDrawRangeElementsEXT)

#define RANGE_VERTEX(f) WORK_HOOK(f, (RANGED, GLint vertex), (RANGE_ARGS, vertex), ONE(WORK_ELEMENTS, 1))
RANGE_VERTEX(glDrawRangeElementsBaseVertex) RANGE_VERTEX(glDrawRangeElementsBaseVertexEXT) RANGE_VERTEX(glDrawRangeElementsBaseVertexOES)

#define MULTI      GLenum mode, const GLsizei *counts, GLenum type, const void *const *indices, GLsizei draws
#define MULTI_ARGS mode, counts, type, indices, draws
#define MULTI_ELEMENTS(f) WORK_HOOK(f, (MULTI), (MULTI_ARGS), MANY(WORK_ELEMENTS))
MULTI_ELEMENTS(glMultiDrawElements) MULTI_ELEMENTS(glMultiDrawElementsEXT)

#define MULTI_VERTEX(f) WORK_HOOK(f, (MULTI, const GLint *vertices), (MULTI_ARGS, vertices), MANY(WORK_ELEMENTS))
MULTI_VERTEX(glMultiDrawElementsBaseVertex) MULTI_VERTEX(glMultiDrawElementsBaseVertexEXT)

WORK_HOOK(glDrawArraysIndirect, (GLenum mode, const void *at), (mode, at), HIDDEN)
WORK_HOOK(glDrawElementsIndirect, (GLenum mode, GLenum type, const void *at), (mode, type, at), HIDDEN)

#define ARRAYS_INDIRECT(f) WORK_HOOK(f, (GLenum mode, const void *at, GLsizei n, GLsizei stride), (mode, at, n, stride), HIDDEN)
ARRAYS_INDIRECT(glMultiDrawArraysIndirect) ARRAYS_INDIRECT(glMultiDrawArraysIndirectAMD) ARRAYS_INDIRECT(glMultiDrawArraysIndirectEXT)

#define ELEMENTS_INDIRECT(f) WORK_HOOK(f, (GLenum mode, GLenum type, const void *at, GLsizei n, GLsizei stride), (mode, type, at, n, stride), HIDDEN)
ELEMENTS_INDIRECT(glMultiDrawElementsIndirect) ELEMENTS_INDIRECT(glMultiDrawElementsIndirectAMD) ELEMENTS_INDIRECT(glMultiDrawElementsIndirectEXT)

#define ARRAYS_COUNT(f) WORK_HOOK(f, (GLenum mode, const void *at, GLintptr n, GLsizei most, GLsizei stride), (mode, at, n, most, stride), HIDDEN)
ARRAYS_COUNT(glMultiDrawArraysIndirectCount) ARRAYS_COUNT(glMultiDrawArraysIndirectCountARB)

#define ELEMENTS_COUNT(f) WORK_HOOK(f, (GLenum mode, GLenum type, const void *at, GLintptr n, GLsizei most, GLsizei stride), (mode, type, at, n, most, stride), HIDDEN)
ELEMENTS_COUNT(glMultiDrawElementsIndirectCount) ELEMENTS_COUNT(glMultiDrawElementsIndirectCountARB)

WORK_HOOK(glDrawTransformFeedback, (GLenum mode, GLuint id), (mode, id), HIDDEN)
WORK_HOOK(glDrawTransformFeedbackStream, (GLenum mode, GLuint id, GLuint stream), (mode, id, stream), HIDDEN)
WORK_HOOK(glDrawTransformFeedbackInstanced, (GLenum mode, GLuint id, GLsizei n), (mode, id, n), HIDDEN)
WORK_HOOK(glDrawTransformFeedbackStreamInstanced, (GLenum mode, GLuint id, GLuint stream, GLsizei n), (mode, id, stream, n), HIDDEN)

WORK_HOOK(glCallList, (GLuint list), (list), HIDDEN)
WORK_HOOK(glCallLists, (GLsizei n, GLenum type, const void *lists), (n, type, lists), HIDDEN)
WORK_HOOK(glEvalMesh1, (GLenum mode, GLint i1, GLint i2), (mode, i1, i2), HIDDEN)
WORK_HOOK(glEvalMesh2, (GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2), (mode, i1, i2, j1, j2), HIDDEN)

#define RECT(f, vector_f, type) \
   WORK_HOOK(f, (type x1, type y1, type x2, type y2), (x1, y1, x2, y2), HIDDEN) \
   WORK_HOOK(vector_f, (const type *from, const type *to), (from, to), HIDDEN)
RECT(glRectd, glRectdv, GLdouble) RECT(glRectf, glRectfv, GLfloat) RECT(glRecti, glRectiv, GLint) RECT(glRects, glRectsv, GLshort)

WORK_HOOK(glDispatchCompute, (GLuint x, GLuint y, GLuint z), (x, y, z), .kind = WORK_DISPATCH)
WORK_HOOK(glDispatchComputeIndirect, (GLintptr at), (at), .kind = WORK_DISPATCH)
WORK_HOOK(glDispatchComputeGroupSizeARB, (GLuint x, GLuint y, GLuint z, GLuint w, GLuint h, GLuint d), (x, y, z, w, h, d), .kind = WORK_DISPATCH)

WORK_HOOK(glClear, (GLbitfield mask), (mask), PIXELS)
WORK_HOOK(glClearBufferfi, (GLenum buffer, GLint index, GLfloat depth, GLint stencil), (buffer, index, depth, stencil), PIXELS)
WORK_HOOK(glClearNamedFramebufferfi, (GLuint target, GLenum buffer, GLint index, GLfloat depth, GLint stencil), (target, buffer, index, depth, stencil), NAMED_PIXELS)

#define CLEAR(f, named_f, type) \
   WORK_HOOK(f, (GLenum buffer, GLint index, const type *value), (buffer, index, value), PIXELS) \
   WORK_HOOK(named_f, (GLuint target, GLenum buffer, GLint index, const type *value), (target, buffer, index, value), NAMED_PIXELS)
CLEAR(glClearBufferfv, glClearNamedFramebufferfv, GLfloat)
CLEAR(glClearBufferiv, glClearNamedFramebufferiv, GLint)
CLEAR(glClearBufferuiv, glClearNamedFramebufferuiv, GLuint)

#define BOXES    GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLbitfield mask, GLenum filter
#define BOX_ARGS a, b, c, d, e, f, g, h, mask, filter
#define BLIT(function) WORK_HOOK(function, (BOXES), (BOX_ARGS), PIXELS)
BLIT(glBlitFramebuffer) BLIT(glBlitFramebufferEXT) BLIT(glBlitFramebufferNV) BLIT(glBlitFramebufferANGLE)
WORK_HOOK(glBlitNamedFramebuffer, (GLuint source, GLuint target, BOXES), (source, target, BOX_ARGS), NAMED_PIXELS)

#define MIPMAP(f) WORK_HOOK(f, (GLenum texture), (texture), PIXELS)
MIPMAP(glGenerateMipmap) MIPMAP(glGenerateMipmapEXT) MIPMAP(glGenerateMipmapOES) MIPMAP(glGenerateTextureMipmap)

WORK_HOOK(glDrawPixels, (GLsizei w, GLsizei h, GLenum format, GLenum type, const void *pixels), (w, h, format, type, pixels), PIXELS)
WORK_HOOK(glCopyPixels, (GLint x, GLint y, GLsizei w, GLsizei h, GLenum type), (x, y, w, h, type), PIXELS)
WORK_HOOK(glCopyTexImage2D, (GLenum to, GLint level, GLenum format, GLint x, GLint y, GLsizei w, GLsizei h, GLint border), (to, level, format, x, y, w, h, border), PIXELS)
WORK_HOOK(glCopyTexSubImage2D, (GLenum to, GLint level, GLint s, GLint t, GLint x, GLint y, GLsizei w, GLsizei h), (to, level, s, t, x, y, w, h), PIXELS)
