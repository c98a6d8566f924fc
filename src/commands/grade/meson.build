library_sources += files(
  'answer.c',
  'autograder.c',
  'feedback.c',
  'grade.c',
  'render.c',
  'replay.c',
  'report.c',
  'scaffold.c',
  'tables.c',
)
