bench_debug = executable(
  'bench-debug',
  'main.c',
  dependencies: core,
  include_directories: '../..',
  build_by_default: false,
)
benchmarks += {'name': 'debugger', 'program': bench_debug}
