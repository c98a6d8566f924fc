library_sources += files('greedy.c', 'program.c', 'recirculate.c', 'search.c')
