# SPDX-License-Identifier: MIT
"""The differences between Mesa versions in the lines that our patches must match.

Our patches are written for Mesa 25.0.7. A hunk that does not apply is tried again with each of
these replacements. They are chosen by text and not by version number, so they also work for the
versions between the tested ones.

The patch series needs nothing else. To move the private build to 26.1.6 on Debian 12, these
obstacles must be overcome too:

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
