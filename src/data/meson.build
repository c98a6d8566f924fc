library_sources += files('place.c', 'table.c')
