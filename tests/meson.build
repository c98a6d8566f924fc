support_library = static_library(
  'support',
  files('support/command.c', 'support/locale.c', 'support/program.c'),
  dependencies: [core, cmocka],
)
support = declare_dependency(
  link_whole: support_library,
  include_directories: [includes, '.'],
  dependencies: [libraries, cmocka],
)
test_environment = {
  'ILLIAC': illiac.full_path(),
  'ILLIAC_CC': ' '.join(cc.cmd_array()),
  'ILLIAC_LIBRARY': core_library.full_path(),
  'ILLIAC_ROOT': meson.project_source_root(),
}

# Each folder adds to this list a name and sources; and, where needed, dependencies, depends and a
# suite: 'host' if the tests start programs, 'threads' if they are for ThreadSanitizer too.
test_programs = []
subdir('unit')
foreach part : ['net', 'multistage', 'engine', 'debug', 'sim', 'data', 'grade']
  subdir('unit' / part)
endforeach
foreach part : ['asm', 'cli', 'programs', 'labs', 'mpi', 'view', 'fuzz']
  subdir(part)
endforeach

foreach program : test_programs
  test(
    program['name'],
    executable(
      'test-' + program['name'],
      program['sources'],
      link_with: core_library,
      dependencies: [support, program.get('dependencies', [])],
    ),
    suite: program.get('suite', 'library'),
    depends: [illiac, program.get('depends', [])],
    env: test_environment,
    timeout: 300,
  )
endforeach
