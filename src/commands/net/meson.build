library_sources += files('embed.c', 'info.c', 'map.c', 'open.c', 'path.c', 'reach.c', 'stages.c', 'table.c')
