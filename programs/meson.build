install_subdir(
  meson.current_source_dir(),
  install_dir: get_option('datadir') / 'illiac',
  exclude_files: ['meson.build', 'labs/meson.build'],
)

builtin_files = custom_target(
  'builtin',
  output: 'builtin.c',
  depfile: 'builtin.d',
  command: [find_program('../tools/embed'), meson.current_source_dir(), '@OUTPUT@', '@DEPFILE@'],
)
