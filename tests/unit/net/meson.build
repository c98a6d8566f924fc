test_programs += [
  {'name': 'net-functions', 'sources': files('functions.c')},
  {'name': 'net-specs', 'sources': files('specs.c')},
  {'name': 'net-routes', 'sources': files('routes.c', 'samples.c')},
  {'name': 'net-steps', 'sources': files('samples.c', 'steps.c')},
  {'name': 'net-router', 'sources': files('router.c')},
  {'name': 'net-facts', 'sources': files('facts.c', 'samples.c')},
  {'name': 'net-embed', 'sources': files('embed.c', 'samples.c')},
  {'name': 'net-files', 'sources': files('files.c', 'samples.c'), 'suite': 'host'},
  {'name': 'net-recirculate', 'sources': files('recirculate.c', 'samples.c'), 'suite': 'host'},
  {'name': 'net-commands', 'sources': files('commands.c'), 'suite': 'host'},
  {'name': 'net-sizes', 'sources': files('sizes.c'), 'suite': 'host'},
]
