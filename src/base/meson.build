library_sources += files(
  'arena.c',
  'array.c',
  'decode.c',
  'diagnostics.c',
  'error.c',
  'file.c',
  'number.c',
  'suggest.c',
  'text.c',
  'unicode.c',
)
