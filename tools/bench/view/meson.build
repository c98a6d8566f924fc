if has_view
  view_benchmark = executable('bench-view', 'frames.c', dependencies: view, build_by_default: false)
  benchmark_programs += view_benchmark
  benchmark('view', view_benchmark, verbose: true)
endif
