library_sources += files(
  'disassemble.c',
  'effects.c',
  'image_read.c',
  'image_write.c',
  'isa.c',
  'program.c',
)
