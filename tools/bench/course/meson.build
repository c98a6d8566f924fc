bench_course = executable(
  'bench-course',
  'main.c',
  dependencies: core,
  include_directories: '../..',
  build_by_default: false,
)
benchmarks += {
  'name': 'course',
  'program': bench_course,
  'args': meson.project_source_root() / 'programs/labs/1-matrix-add/lab.json',
}
