library_sources += files(
  'answer.c',
  'charts.c',
  'compile.c',
  'machine.c',
  'run.c',
  'text.c',
  'timeline.c',
  'trace.c',
)
