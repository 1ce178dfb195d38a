# SPDX-License-Identifier: MIT

executable('frames', 'frames.c', dependencies : dep_example_scene)
executable('immediate', 'immediate.c', dependencies : dep_example_scene)
