library_sources += files(
  'collective.c',
  'merge.c',
  'message.c',
  'plot.c',
  'point.c',
  'report.c',
  'request.c',
  'sim.c',
)
