library_sources += files('isa.c', 'program.c')
