library_sources += files('svg.c')
