# SPDX-License-Identifier: MIT
"""The metrics generator, in the order that data flows through it.

Read:     xml_tree, rpn, definitions, hardware, corrections, sources
Check:    catalog (one counter for each meaning), supply (which set gives it), platforms
Compile:  rationals (the XML's operators), integers (their lowering, with value ranges)
Write:    c_functions, c_tables
"""
