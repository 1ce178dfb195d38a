# SPDX-License-Identifier: MIT
"""All that other versions of Mesa have differently in the lines that our hunks look for.

Our patches are written for 25.0.7. A hunk that does not fit is tried again with these
replacements. They go by the text and not by the version, so they also serve the versions between.
"""

TESTED_VERSIONS = ("25.0.7", "26.1.6")

# Each pair is the text of 25.0.7, and then that of 26.1.6.
REPLACEMENTS = [
    # performance_monitor.c uses a new macro.
    ("rzalloc_array(m->ActiveCounters, BITSET_WORD,\n"
     "                                           BITSET_WORDS(g->NumCounters));\n",
     "BITSET_RZALLOC(m->ActiveCounters, g->NumCounters);\n"),
    # struct threaded_context has more members at its end.
    ("   struct tc_renderpass_info *renderpass_info;\n",
     "   struct tc_renderpass_info *renderpass_info;\n"
     "   /* internal-only: if dsa/fs are bound between render passes */\n"
     "   void *pending_renderpass_dsa, *pending_renderpass_fs;\n"),
]
