library_sources += files(
  'clashes.c',
  'fewest.c',
  'first_fit.c',
  'looping.c',
  'multistage.c',
  'plan.c',
  'routes.c',
  'switches.c',
  'terminals.c',
)
