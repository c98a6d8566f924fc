# The other sources here are MPI programs, which the tests compile with `illiac mpi cc`.
foreach name : has_processes ? ['runs', 'standard'] : []
  test_programs += {
    'name': 'mpi-' + name,
    'sources': files('test_' + name + '.c'),
    'depends': mpi_runtime,
    'suite': 'host',
  }
endforeach
