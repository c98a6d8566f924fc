multistage_bench = executable(
  'bench-multistage',
  'multistage.c',
  dependencies: core,
  include_directories: '..',
  build_by_default: false,
)
benchmark_programs += multistage_bench
benchmark('multistage', multistage_bench, timeout: 120)
