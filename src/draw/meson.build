library_sources += files(
  'chart.c',
  'diagram.c',
  'dot.c',
  'graph.c',
  'layout.c',
  'page.c',
  'springs.c',
  'stages.c',
  'svg.c',
  'switched.c',
)
