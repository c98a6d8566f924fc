twins = static_library(
  'twins',
  'twins.c',
  c_args: ['-O3', cc.get_supported_arguments('-march=native'), strict],
  include_directories: includes,
  build_by_default: false,
)
bench_engine = executable(
  'bench-engine',
  'main.c',
  link_with: twins,
  dependencies: core,
  build_by_default: false,
)
benchmarks += {
  'name': 'engine',
  'program': bench_engine,
  'args': meson.current_source_dir() / 'kernels',
}
