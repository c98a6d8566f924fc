bench_sim = executable(
  'bench-sim',
  files('booksim.c', 'main.c'),
  dependencies: core,
  include_directories: '../..',
  build_by_default: false,
)
benchmarks += {'name': 'sim', 'program': bench_sim}
