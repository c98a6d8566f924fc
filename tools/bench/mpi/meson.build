if has_processes
  benchmark('mpi', find_program('run'), args: illiac, depends: mpi_runtime, timeout: 600)
endif
