cli_sources += files('debug.c', 'editor.c', 'input.c', 'json.c', 'text.c', 'values.c')

# Only libedit's header is needed here: editor.c loads the library when a terminal is there, so that
# the other commands do not pay for it at each start.
libedit = dependency('libedit', required: get_option('libedit'))
if libedit.found()
  cli_dependencies += declare_dependency(
    compile_args: '-DI4_HAVE_LIBEDIT',
    dependencies: [
      libedit.partial_dependency(compile_args: true, includes: true),
      cc.find_library('dl', required: false),
    ],
  )
endif
