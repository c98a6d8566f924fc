library_sources += files('engine.c')
