library_sources += files(
  'brackets.c',
  'cells.c',
  'layout.c',
  'lines.c',
  'npy.c',
  'numeral.c',
  'place.c',
  'reader.c',
  'rows.c',
  'separator.c',
  'table.c',
)
