# illiac-view reads the same options as illiac, so it links this too.
cli_library = static_library(
  'cli',
  files(
    'dispatch.c',
    'help.c',
    'json.c',
    'observe.c',
    'options.c',
    'output.c',
    'profile.c',
    'program.c',
    'show.c',
    'stream.c',
  ),
  dependencies: core,
)
cli = declare_dependency(link_with: cli_library, dependencies: core)

cli_sources = files(
  'asm.c',
  'table.c',
  'dis.c',
  'examples.c',
  'machine.c',
  'run.c',
)
cli_dependencies = [cli]
cli_arguments = ['-DI4_DATA_FOLDER="@0@"'.format(get_option('prefix') / get_option('datadir'))]
foreach part : ['debug', 'view', 'net', 'exercises', 'sim', 'grade']
  subdir(part)
endforeach

# The manual is written from the commands' tables, so they are a library too.
commands_library = static_library(
  'commands',
  cli_sources,
  c_args: cli_arguments,
  dependencies: cli_dependencies,
)
