library_sources += files('export.c', 'grade.c')
