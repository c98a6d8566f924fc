test_programs += {'name': 'labs', 'sources': files('labs.c')}
