foreach name : [
  'base',
  'check',
  'config',
  'effects',
  'fill',
  'image',
  'instructions',
  'language',
  'limits',
  'machine',
  'place',
]
  test_programs += {'name': name, 'sources': files(name + '.c')}
endforeach
test_programs += {'name': 'layers', 'sources': files('layers.c'), 'suite': 'host'}
test_programs += {'name': 'shapes', 'sources': files('shapes.c'), 'suite': 'host'}
test_programs += {'name': 'host', 'sources': files('host.c'), 'suite': ['host', 'threads']}
test_programs += {'name': 'requests', 'sources': files('requests.c'), 'suite': ['host', 'threads']}
test_programs += {'name': 'session', 'sources': files('session.c')}
