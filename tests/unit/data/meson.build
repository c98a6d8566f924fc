test_programs += [
  {'name': 'decode', 'sources': files('decode.c')},
  {'name': 'pictures', 'sources': files('pictures.c')},
  {'name': 'table', 'sources': files('table.c')},
  {'name': 'table-files', 'sources': files('files.c')},
]
