# What `illiac mpi` builds users' programs with. It is not part of the illiac library.
mpi_runtime = []
if not has_processes
  subdir_done()
endif

configure_file(input: 'mpi.h', output: 'mpi.h', copy: true, install_dir: mpi_folder)
mpi_runtime += custom_target(
  'mpi_calls.h',
  input: ['calls.sh', 'mpi.h', 'lacking.txt'],
  output: 'mpi_calls.h',
  command: ['sh', '@INPUT@'],
  capture: true,
  install: true,
  install_dir: mpi_folder,
)

# Users link it with their own flags, so it must not need a sanitizer's or a profiler's library.
mpi_runtime += static_library(
  'illiac-mpi',
  files(
    'cartesian.c',
    'clock.c',
    'collectives.c',
    'communicators.c',
    'connection.c',
    'datatypes.c',
    'environment.c',
    'errors.c',
    'groups.c',
    'handles.c',
    'messages.c',
    'operations.c',
    'pack.c',
    'plans.c',
    'reductions.c',
    'requests.c',
  ),
  # After a longjmp, a function only returns its error code, so no variable of its own matters.
  c_args: [strict, '-fwrapv', cc.get_supported_arguments('-Wno-clobbered')],
  include_directories: includes,
  override_options: ['b_sanitize=none', 'b_coverage=false', 'b_lto=false'],
  pic: true,
  install: true,
  install_dir: mpi_folder,
)
