bench_debug = executable(
  'bench-debug',
  'main.c',
  dependencies: core,
  include_directories: '../..',
  build_by_default: false,
)
benchmark_programs += bench_debug
benchmark('debugger', bench_debug, verbose: true, timeout: 300)
