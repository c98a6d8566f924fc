support_library = static_library(
  'support',
  files('support/command.c', 'support/program.c'),
  dependencies: [core, cmocka],
)
support = declare_dependency(
  link_with: support_library,
  include_directories: [includes, '.'],
  dependencies: [libraries, cmocka],
)
test_environment = {
  'ILLIAC': illiac.full_path(),
  'ILLIAC_ROOT': meson.project_source_root(),
}

# Each folder adds to this list: name, sources and, if it needs more, dependencies.
test_programs = []
foreach part : ['unit', 'unit/net', 'unit/multistage', 'unit/engine', 'unit/debug', 'unit/sim', 'unit/data', 'unit/grade', 'asm', 'cli', 'programs', 'labs', 'view', 'fuzz']
  if fs.exists(part / 'meson.build')
    subdir(part)
  endif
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
