# SPDX-License-Identifier: MIT
"""Generates the C tables of performance counters from XML.

Intel's XML describes metric sets (hardware configurations) and the equations of their counters.
This package checks that XML at build time and compiles each equation to exact integer arithmetic,
so the driver parses nothing at run time and no intermediate value can overflow. It uses only
Python's standard library, so it adds no dependency to Mesa's build.

The data flows through the modules in this order:

Read:     xml_tree, rpn, definitions, hardware, corrections, sources
Check:    catalog (merges equal counters), supply (finds the sets that can measure each),
          platforms (assembles the result for each GPU)
Compile:  rationals (equations as exact fractions), integers (integer expressions with bounds)
Write:    c_functions, c_tables
"""
