library_sources += files(
  'batch.c',
  'compare.c',
  'confine.c',
  'files.c',
  'lab.c',
  'mark.c',
  'prepare.c',
  'submissions.c',
  'trial.c',
)
