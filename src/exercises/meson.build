library_sources += files(
  'banks.c',
  'latency.c',
  'quiz.c',
  'quiz_function.c',
  'quiz_latency.c',
  'quiz_metrics.c',
  'quiz_omega.c',
  'quiz_path.c',
  'quiz_staran.c',
  'units.c',
)
