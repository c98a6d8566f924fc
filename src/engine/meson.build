library_sources += files(
  'batch.c',
  'blocks.c',
  'bounds.c',
  'cutter.c',
  'emit.c',
  'engine.c',
  'exchange.c',
  'layout.c',
  'native/arithmetic.c',
  'native/frame.c',
  'native/indexed.c',
  'native/lines.c',
  'native/masks.c',
  'native/phases.c',
  'native/prologue.c',
  'native/region.c',
  'native/routes.c',
  'native/sweep.c',
  'native/tail.c',
  'native/work.c',
  'native/x86.c',
  'path_portable.c',
  'plans.c',
  'queue.c',
  'run.c',
  'team.c',
  'translate.c',
  'translate_control.c',
  'translate_work.c',
)

# Only these files may use instructions that the host could lack. They need flags of their own, as
# clang passes wide vectors in registers only when a whole file is built for them.
if host_machine.cpu_family() == 'x86_64'
  foreach path, flags : {'avx2': ['-mavx2'], 'avx512': ['-mavx512f', '-mavx512dq']}
    generated = [
      generated,
      static_library(
        'path-' + path,
        'path_' + path + '.c',
        c_args: [strict, flags, '-mbmi2', '-mpopcnt'],
        include_directories: includes,
        gnu_symbol_visibility: 'hidden',
        pic: true,
      ),
    ]
  endforeach
endif
