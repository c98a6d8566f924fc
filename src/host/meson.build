library_sources += files('posix/files.c')
if is_web
  library_sources += files('wasm.c')
else
  library_sources += files('cgroup.c', 'posix/memory.c', 'posix/system.c', 'posix/threads.c')
endif

has_processes = host_machine.system() not in ['windows', 'emscripten']
library_sources += files(has_processes ? 'posix/processes.c' : 'no_processes.c')
