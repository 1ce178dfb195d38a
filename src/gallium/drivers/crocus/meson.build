meson.override_dependency('crocus-perf-module', declare_dependency())
