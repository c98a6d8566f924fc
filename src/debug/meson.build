library_sources += files(
  'debugger.c',
  'effects.c',
  'history.c',
  'points.c',
  'selection.c',
  'snapshot.c',
  'timeline.c',
)
