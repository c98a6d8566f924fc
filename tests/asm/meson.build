test_programs += {'name': 'diagnostics', 'sources': files('diagnostics.c')}
