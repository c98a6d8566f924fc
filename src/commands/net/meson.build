library_sources += files('embed.c', 'info.c', 'map.c', 'path.c', 'reach.c', 'stages.c', 'text.c')
