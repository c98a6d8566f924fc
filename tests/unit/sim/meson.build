foreach name : ['bound', 'collective', 'fabric', 'load', 'routes', 'traffic', 'transport']
  test_programs += {'name': 'sim-' + name, 'sources': files(name + '.c', 'rig.c')}
endforeach
test_programs += {'name': 'sim-cli', 'sources': files('cli.c'), 'suite': 'host'}
test_programs += {'name': 'sim-results', 'sources': files('results.c'), 'suite': 'host'}
test_programs += {'name': 'sim-shards', 'sources': files('shards.c'), 'suite': 'host'}
test_programs += {'name': 'sim-limits', 'sources': files('limits.c'), 'suite': 'host'}
