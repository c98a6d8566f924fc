library_sources += files('function.c', 'network.c')
