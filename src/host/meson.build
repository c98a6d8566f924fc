library_sources += files(
  'cgroup.c',
  'posix/files.c',
  'posix/memory.c',
  'posix/system.c',
  'posix/threads.c',
)

has_processes = host_machine.system() not in ['windows', 'emscripten']
library_sources += files(has_processes ? 'posix/processes.c' : 'no_processes.c')
