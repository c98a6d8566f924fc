# The twins are compiled for each size, and for each instruction set that they are compared with.
twin_paths = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  twin_paths += vector_flags
endif
# Without this, gcc puts the independent chains of an unrolled loop one after another.
interleaving = cc.get_id() == 'gcc' ? ['-fno-tree-ter'] : []
twins = []
foreach path, flags : twin_paths
  foreach size : [[64, 8, 64], [1024, 32, 1088], [65536, 256, 65600]]
    twins += static_library(
      'twins-@0@-@1@'.format(path, size[0]),
      'twins.c',
      c_args: [
        strict,
        flags,
        '-O3',
        interleaving,
        '-DPES=@0@'.format(size[0]),
        '-DWIDTH=@0@'.format(size[1]),
        '-DSTRIDE=@0@'.format(size[2]),
        '-DTWINS=twins_@0@_@1@'.format(path, size[0]),
      ],
      build_by_default: false,
    )
  endforeach
endforeach
bench_engine = executable(
  'bench-engine',
  'main.c',
  link_with: twins,
  link_args: is_web ? ['-sNODERAWFS', '-sALLOW_MEMORY_GROWTH', '-sWASM_BIGINT'] : [],
  dependencies: core,
  build_by_default: false,
)
if not is_web
  executable('engine-listing', 'listing.c', dependencies: core)
  benchmarks += {
    'name': 'engine',
    'program': bench_engine,
    'args': [meson.project_source_root(), illiac],
  }
endif
