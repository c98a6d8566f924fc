parser = custom_target(
  'parser',
  input: 'parser.y',
  output: ['parser.c', 'parser.h'],
  command: [find_program('bison'), '-Wall', '-Werror', '-Wno-error=precedence', '-Wno-precedence',
            '--defines=@OUTPUT1@', '-o', '@OUTPUT0@', '@INPUT@'],
)
lexer = custom_target(
  'lexer',
  input: 'lexer.l',
  output: 'lexer.c',
  command: [find_program('flex'), '-o', '@OUTPUT@', '@INPUT@'],
)

# Generated code is not held to the warnings that our own is.
generated = static_library(
  'generated',
  [parser, lexer],
  include_directories: includes,
  override_options: ['warning_level=0', 'werror=false'],
  gnu_symbol_visibility: 'hidden',
  pic: not is_web,
)

library_sources += files(
  'arithmetic.c',
  'assembler.c',
  'comments.c',
  'encode.c',
  'evaluate.c',
  'expand.c',
  'explain.c',
  'fill.c',
  'hints.c',
  'layout.c',
  'lint.c',
  'names.c',
  'operands.c',
  'outline.c',
  'parse.c',
  'reference.c',
  'report.c',
  'settings.c',
  'sources.c',
  'symbols.c',
  'tokens.c',
)
