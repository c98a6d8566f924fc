test_programs += {'name': 'debug-history', 'sources': files('history.c')}
test_programs += {'name': 'debug-walk', 'sources': files('walk.c')}
test_programs += {'name': 'debug-lookahead', 'sources': files('lookahead.c')}
test_programs += {'name': 'debug-console', 'sources': files('console.c')}
test_programs += {'name': 'debug-cli', 'sources': files('cli.c'), 'suite': 'host'}
if libedit.found()
  test_programs += {'name': 'debug-terminal', 'sources': files('terminal.c'), 'suite': 'host'}
endif
