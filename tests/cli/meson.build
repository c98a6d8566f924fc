# illiac, but with the allocation that FAIL_ALLOCATION numbers made to fail.
wrapped = ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'strdup', 'strndup', 'mmap', 'mmap64']
# Apple's linker cannot wrap a function.
can_wrap = host_machine.system() != 'darwin'
if can_wrap
  illiac_failing = executable(
    'illiac-failing',
    'failing_allocator.c',
    objects: illiac.extract_all_objects(recursive: false),
    dependencies: [cli, libedit],
    link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  )
  test_environment += {'ILLIAC_FAILING': illiac_failing.full_path()}
  test_programs += {
    'name': 'failures',
    'sources': files('failures.c'),
    'suite': 'host',
    'depends': illiac_failing,
  }
endif

foreach name : ['run', 'commands', 'editors', 'sizes', 'compare', 'disturbed']
  test_programs += {'name': name, 'sources': files(name + '.c'), 'suite': 'host'}
endforeach
if meson.can_run_host_binaries()
  test_environment += {'ILLIAC_MANUAL': manual.full_path()}
  test_programs += {'name': 'manual', 'sources': files('manual.c'), 'suite': 'host', 'depends': [manual, mpi_runtime]}
endif
