library_sources += files(
  'batch.c',
  'engine.c',
  'exchange.c',
  'interp/control.c',
  'interp/path_portable.c',
  'jit/allocate.c',
  'jit/build.c',
  'jit/code.c',
  'jit/expand.c',
  'jit/lower_array.c',
  'jit/lower_control.c',
  'jit/lower_lines.c',
  'jit/lower_masks.c',
  'jit/phases.c',
  'jit/print.c',
  'jit/region.c',
  'paths.c',
  'queue.c',
  'run.c',
  'threads.c',
  'translate/blocks.c',
  'translate/bounds.c',
  'translate/control.c',
  'translate/emit.c',
  'translate/fold.c',
  'translate/layout.c',
  'translate/pe_tests.c',
  'translate/plans.c',
  'translate/print.c',
  'translate/splitter.c',
  'translate/translate.c',
  'translate/work.c',
)

# Only these files may use instructions that the host could lack. They need flags of their own, as
# clang passes wide vectors in registers only when a whole file is built for them.
if host_machine.cpu_family() == 'x86_64'
  library_sources += files('jit/target_avx2.c', 'jit/target_avx512.c', 'jit/target_x86.c', 'jit/x86.c')
  # zig's clang does not take 512-bit registers to follow from AVX-512.
  wide = cc.get_id() == 'clang' ? cc.get_supported_arguments('-mevex512') : []
  vector_flags = {
    'avx2': ['-mavx2', '-mbmi2', '-mpopcnt'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mbmi2', '-mpopcnt', wide],
  }
  foreach path, flags : vector_flags
    generated = [
      generated,
      static_library(
        'path-' + path,
        'interp/path_' + path + '.c',
        c_args: [strict, flags],
        include_directories: includes,
        gnu_symbol_visibility: 'hidden',
        pic: true,
      ),
    ]
  endforeach
endif
