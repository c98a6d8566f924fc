library_sources += files(
  'diagram.c',
  'dot.c',
  'graph.c',
  'layout.c',
  'page.c',
  'stages.c',
  'svg.c',
  'switched.c',
)
