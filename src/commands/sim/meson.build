library_sources += files(
  'collective.c',
  'csv.c',
  'detail.c',
  'merge.c',
  'message.c',
  'plan.c',
  'plot.c',
  'point.c',
  'report.c',
  'request.c',
  'sim.c',
)
