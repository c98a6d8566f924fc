test_programs += [
  {'name': 'multistage-plans', 'sources': files('plans.c')},
  {'name': 'multistage-control', 'sources': files('control.c')},
  {'name': 'exercises', 'sources': files('exercises.c')},
  {'name': 'figures', 'sources': files('figures.c')},
  {'name': 'multistage-wide', 'sources': files('wide.c'), 'suite': 'host'},
  {'name': 'multistage-commands', 'sources': files('commands.c'), 'suite': 'host'},
]
