bench_asm = executable(
  'bench-asm',
  'main.c',
  dependencies: core,
  include_directories: '../..',
  build_by_default: false,
)
benchmarks += {
  'name': 'assembler',
  'program': bench_asm,
  'args': [illiac, meson.project_source_root() / 'programs/matrix_add.asm'],
}
