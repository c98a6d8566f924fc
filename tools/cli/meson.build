# illiac-view uses the terminal in the same way.
cli = declare_dependency(
  link_with: static_library('terminal', 'terminal.c', is_windows ? 'windows.c' : 'posix.c', dependencies: core),
  dependencies: core,
)

libedit = dependency('libedit', required: get_option('libedit'))
illiac = executable(
  'illiac',
  'main.c',
  'launch.c',
  libedit.found() ? 'editor.c' : 'plain_editor.c',
  dependencies: [cli, libedit],
  install: true,
)
