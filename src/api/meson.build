library_sources += files('program.c', 'session.c')
