multistage_bench = executable(
  'bench-multistage',
  'multistage.c',
  dependencies: core,
  include_directories: '..',
  build_by_default: false,
)
benchmarks += {'name': 'multistage', 'program': multistage_bench}
