benchmarks += {
  'name': 'tables',
  'program': executable('bench-tables', 'tables.c', dependencies: core, build_by_default: false),
}
if libarchive.found()
  benchmarks += {
    'name': 'course',
    'program': executable('bench-course', 'marking.c', dependencies: core, build_by_default: false),
    'args': [illiac, meson.project_source_root() / 'programs/labs/8-fft'],
  }
endif
