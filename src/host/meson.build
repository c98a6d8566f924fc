library_sources += files(
  'cgroup.c',
  'posix/files.c',
  'posix/memory.c',
  'posix/system.c',
  'posix/threads.c',
)
