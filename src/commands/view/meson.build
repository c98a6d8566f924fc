library_sources += files('command.c')
