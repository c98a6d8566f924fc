library_sources += files(
  'answer.c',
  'feedback.c',
  'grade.c',
  'render.c',
  'replay.c',
  'report.c',
  'tables.c',
)
