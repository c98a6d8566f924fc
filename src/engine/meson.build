library_sources += files(
  'batch.c',
  'engine.c',
  'exchange.c',
  'interp/control.c',
  'interp/path_portable.c',
  'jit/arithmetic.c',
  'jit/frame.c',
  'jit/indexed.c',
  'jit/lines.c',
  'jit/masks.c',
  'jit/phases.c',
  'jit/prologue.c',
  'jit/region.c',
  'jit/routes.c',
  'jit/sweep.c',
  'jit/tail.c',
  'jit/work.c',
  'jit/x86.c',
  'queue.c',
  'run.c',
  'threads.c',
  'translate/blocks.c',
  'translate/bounds.c',
  'translate/control.c',
  'translate/emit.c',
  'translate/layout.c',
  'translate/plans.c',
  'translate/splitter.c',
  'translate/translate.c',
  'translate/work.c',
)

# Only these files may use instructions that the host could lack. They need flags of their own, as
# clang passes wide vectors in registers only when a whole file is built for them.
if host_machine.cpu_family() == 'x86_64'
  foreach path, flags : {'avx2': ['-mavx2'], 'avx512': ['-mavx512f', '-mavx512dq']}
    generated = [
      generated,
      static_library(
        'path-' + path,
        'interp/path_' + path + '.c',
        c_args: [strict, flags, '-mbmi2', '-mpopcnt'],
        include_directories: includes,
        gnu_symbol_visibility: 'hidden',
        pic: true,
      ),
    ]
  endforeach
endif
