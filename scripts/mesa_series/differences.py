# SPDX-License-Identifier: MIT
"""The differences between Mesa versions in the lines that our patches must match.

Our patches are written for Mesa 25.0.7. If a hunk does not apply, hunks.py tries it again with each
entry of REPLACEMENTS substituted into its text. Mesa's version number plays no part in that, so the
replacements also work for the versions between the tested ones.

A patch can apply and still be wrong, so check that a new Mesa keeps these assumptions. The code
that relies on each is in parentheses.

- Every GPU command is added to a batch through crocus_get_command_space or iris_get_command_space.
  (the patches in mesa-hooks/)
- A draw, blit or dispatch fits into the 1,500 bytes that crocus reserves for it.
  (crocus_perf_batch.c)
- The render and compute batches have the indices 0 and 1, and a batch's first syncobj signals its
  end. (crocus_perf_batch.c)
- iris runs its render batch on the first render engine of its kernel context. (iris_perf_batch.c)
- When an iris batch continues in a new buffer, the earlier buffers stay mapped until submission.
  (iris_perf_batch.c)
- Gallium's threaded context creates queries on the application's thread. It also asks for a query's
  result on that thread, and does so without waiting for the driver's thread only if the query has
  been flushed. (oa_context.h)
- crocus and iris do not implement create_fence, so a flush returns only after the batches are
  submitted. (oa_context.h)
- Mesa's GL code hides a group that the driver fails to describe, and counters whose group index is
  ~0. Mesa's HUD overlay uses the first counter with a given name. (oa_pipe_counter_list.c)
- Mesa's GL code copies a counter's name and description before it asks for the next counter.
  (oa_pipe_intel_list.c)
- A driver's context struct begins with the members of oa_pipe_context_head. (oa_pipe_context.h)
- Mesa's build files keep the variables that we read with get_variable. (our meson.build files)

To move the Mesa that crocus-perf itself builds to 26.1.6, these obstacles must also be overcome on
Debian 12:

- crocus now needs LLVM and SPIRV-Tools 2024.1, to compile blorp_shaders.cl. To do without them,
  remove both drivers from with_driver_using_cl, make idep_intel_shaders an include path, and
  rewrite that file's one function with the NIR builder. The simulator runs no shaders, so it cannot
  test the rewritten function.
- iris links intel/compiler/jay, which GCC 12 cannot compile. Only Xe2 GPUs need that library, so
  jay_compile can be replaced by a stub.
- The options gallium-vdpau and gallium-xa and the variable inc_mapi no longer exist, and
  mesa-private-install.patch no longer applies.
"""

TESTED_VERSIONS = ("25.0.7", "26.1.6")

# Each pair has a piece of source text in Mesa 25.0.7, and the same piece in 26.1.6.
REPLACEMENTS = [
    # In 26.1.6, performance_monitor.c allocates this bitset with a new macro.
    ("rzalloc_array(m->ActiveCounters, BITSET_WORD,\n"
     "                                           BITSET_WORDS(g->NumCounters));\n",
     "BITSET_RZALLOC(m->ActiveCounters, g->NumCounters);\n"),
    # In 26.1.6, struct threaded_context has more members at its end.
    ("   struct tc_renderpass_info *renderpass_info;\n",
     "   struct tc_renderpass_info *renderpass_info;\n"
     "   /* internal-only: if dsa/fs are bound between render passes */\n"
     "   void *pending_renderpass_dsa, *pending_renderpass_fs;\n"),
]
