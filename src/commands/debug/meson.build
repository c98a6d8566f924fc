library_sources += files('debug.c', 'input.c', 'json.c', 'text.c', 'values.c')
