bench_sim = executable(
  'bench-sim',
  files('booksim.c', 'main.c'),
  dependencies: core,
  include_directories: '../..',
  build_by_default: false,
)
benchmark_programs += bench_sim
benchmark('sim', bench_sim, verbose: true, timeout: 600)
