library_sources += files(
  'asm.c',
  'dis.c',
  'dispatch.c',
  'examples.c',
  'explain.c',
  'help.c',
  'machine.c',
  'observe.c',
  'options.c',
  'output.c',
  'places.c',
  'profile.c',
  'program.c',
  'show.c',
  'stats.c',
  'table.c',
  'targets.c',
)
foreach part : ['run', 'debug', 'view', 'net', 'exercises', 'sim', 'mpi', 'grade']
  subdir(part)
endforeach
