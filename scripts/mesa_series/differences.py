# SPDX-License-Identifier: MIT
"""The differences between Mesa versions in the lines that our patches must match.

Our patches are written for Mesa 25.0.7. A hunk that does not apply is tried again with each of
these replacements. They are chosen by text and not by version number, so they also work for the
versions between the tested ones.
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
