comparison = files('compare.c', 'random.c')
test_programs += [
  {'name': 'engine', 'sources': files('test_engine.c') + comparison},
  {'name': 'engine-agreement', 'sources': files('test_agreement.c') + comparison},
  {'name': 'engine-compiler', 'sources': files('test_compiler.c') + comparison},
  {'name': 'engine-refusal', 'sources': files('test_refusal.c') + comparison},
  {'name': 'engine-threads', 'sources': files('test_threads.c') + comparison, 'suite': 'threads'},
]
