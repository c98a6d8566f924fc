library_sources += files(
  'arena.c',
  'array.c',
  'checksum.c',
  'decode.c',
  'diagnostics.c',
  'error.c',
  'file.c',
  'host.c',
  'number.c',
  'suggest.c',
  'text.c',
  'unicode.c',
)
