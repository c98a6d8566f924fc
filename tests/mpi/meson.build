# The other sources here are MPI programs, which the tests compile with `illiac mpi cc`.
foreach name : has_processes ? ['runs', 'standard'] : []
  test_programs += {
    'name': 'mpi-' + name,
    'sources': files('test_' + name + '.c'),
    'depends': mpi_runtime,
    'suite': 'host',
  }
endforeach

# Nothing links this. It gives the MPI programs our warnings, and tells clang-tidy how to read them.
if has_processes
  static_library(
    'mpi-programs',
    files('cases.c', 'collectives.c', 'messages.c', 'streams.c', '../../tools/bench/mpi/workload.c'),
    files(
      '../../programs/mpi/cannon.c',
      '../../programs/mpi/deadlock.c',
      '../../programs/mpi/heat.c',
      '../../programs/mpi/lu.c',
      '../../programs/mpi/pi.c',
      '../../programs/mpi/pingpong.c',
    ),
    mpi_runtime[0],
    c_args: strict,
    include_directories: '../../tools/mpi',
  )
endif
