library_sources += files('config.c', 'machine_file.c', 'presets.c')
