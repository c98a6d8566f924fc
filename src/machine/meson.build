library_sources += files(
  'control.c',
  'machine.c',
  'masks.c',
  'operands.c',
  'print.c',
  'queries.c',
  'router.c',
  'shared.c',
  'step.c',
  'work.c',
)
