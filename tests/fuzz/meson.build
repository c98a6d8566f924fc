foreach target : ['assembler', 'debugger', 'download', 'graph', 'image', 'lab', 'network', 'table', 'traffic']
  sources = files(target + '.c', 'programs.c')
  test_programs += {
    'name': 'fuzz-' + target,
    'sources': [sources, files('replay.c')],
    'dependencies': declare_dependency(compile_args: '-DTARGET="@0@"'.format(target)),
  }
  if get_option('fuzzers')
    executable(
      'fuzz-' + target,
      sources,
      dependencies: core,
      include_directories: '..',
      link_args: '-fsanitize=fuzzer',
    )
  endif
endforeach
