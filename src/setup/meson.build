library_sources += files('load.c', 'options.c', 'program.c', 'session.c')
