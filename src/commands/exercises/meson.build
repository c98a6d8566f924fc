library_sources += files(
  'apply.c',
  'banks.c',
  'count.c',
  'draw.c',
  'latency.c',
  'permute.c',
  'plan_json.c',
  'plan_text.c',
  'quiz.c',
  'report.c',
  'subject.c',
)
