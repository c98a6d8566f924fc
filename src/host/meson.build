if is_web
  library_sources += files('posix/files.c', 'wasm.c')
elif is_windows
  library_sources += files(
    'windows/files.c',
    'windows/memory.c',
    'windows/system.c',
    'windows/threads.c',
    'windows/win32.c',
  )
else
  library_sources += files(
    'cgroup.c',
    'posix/files.c',
    'posix/memory.c',
    'posix/system.c',
    'posix/threads.c',
  )
endif

has_processes = not is_web and not is_windows
library_sources += files(has_processes ? 'posix/processes.c' : 'no_processes.c')
