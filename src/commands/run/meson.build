library_sources += files('baseline.c', 'networks.c', 'report.c', 'run.c', 'sweep.c', 'written.c')
