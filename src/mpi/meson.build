library_sources += files(
  'calls.c',
  'collectives.c',
  'compiler.c',
  'delivery.c',
  'diagnosis.c',
  'map.c',
  'matching.c',
  'ranks.c',
  'record.c',
  'scheduler.c',
  'streams.c',
)

# Where mpi.h and the runtime are installed. No compiler looks there, so a real MPI is not shadowed.
mpi_folder = 'lib/illiac/mpi'
