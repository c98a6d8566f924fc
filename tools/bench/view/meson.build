if has_view
  view_benchmark = executable('bench-view', 'frames.c', dependencies: view, build_by_default: false)
  benchmarks += {'name': 'view', 'program': view_benchmark}
endif
