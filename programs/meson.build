# The assembler embeds these, so that INCLUDE finds them from any folder.
standard_macros = ['broadcast.inc', 'grid.inc', 'loop.inc', 'matrix.inc', 'reduce.inc', 'scan.inc']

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
