library_sources += files('load.c', 'options.c', 'program.c', 'shapes.c')
