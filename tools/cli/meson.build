illiac = executable(
  'illiac',
  'main.c',
  link_whole: commands_library,
  dependencies: cli_dependencies,
  install: true,
)
