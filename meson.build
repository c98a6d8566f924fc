project(
  'illiac',
  'c',
  version: '1.1.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'],
)

fs = import('fs')
cc = meson.get_compiler('c')

# Results must not depend on the host, so nothing may fuse a multiply with an add.
add_project_arguments(
  '-D_DARWIN_C_SOURCE',
  '-D_DEFAULT_SOURCE',
  '-D_XOPEN_SOURCE=700',
  '-DI4_VERSION="@0@"'.format(meson.project_version()),
  '-ffp-contract=off',
  '-fno-math-errno',
  language: 'c',
)
assertions = get_option('assertions')
if assertions.enabled() or (assertions.auto() and get_option('buildtype') != 'release')
  add_project_arguments('-DI4_ASSERTIONS', language: 'c')
endif
strict = cc.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)
if cc.get_id() == 'clang' and cc.version().version_compare('>=18')
  # Constants are enums here, and this would warn of each that is used as a float.
  strict += '-Wno-enum-float-conversion'
endif

includes = include_directories('.', 'src', 'tools')
libarchive = dependency('libarchive', version: '>=3.4', required: get_option('archives'))
libraries = [
  libarchive,
  cc.find_library('m', required: false),
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('iconv'),
  dependency('jansson', version: '>=2.11'),
  dependency('libpng', version: '>=1.6'),
  dependency('libutf8proc'),
]
is_web = host_machine.system() == 'emscripten'
is_windows = host_machine.system() == 'windows'
if not is_web
  libraries += [dependency('threads'), cc.find_library('dl', required: false)]
endif

subdir('programs')

library_sources = [builtin_files]
subdir('asm')
foreach part : [
  'host',
  'base',
  'isa',
  'net',
  'net/multistage',
  'exercises',
  'config',
  'machine',
  'engine',
  'data',
  'check',
  'setup',
  'debug',
  'grade',
  'sim',
  'mpi',
  'draw',
  'commands',
  'api',
]
  subdir('src' / part)
endforeach

core_library = static_library(
  'core',
  library_sources,
  c_args: [
    strict,
    '-DI4_DATA_FOLDER="@0@"'.format(get_option('prefix') / get_option('datadir')),
    '-DI4_MPI_FOLDER="@0@"'.format(get_option('prefix') / mpi_folder),
  ],
  include_directories: includes,
  dependencies: libraries,
  link_whole: generated,
  gnu_symbol_visibility: 'hidden',
  pic: not is_web,
)
core = declare_dependency(
  link_with: core_library,
  compile_args: strict,
  include_directories: includes,
  dependencies: libraries,
)

if is_web
  subdir('tools/view')
  subdir('tools/web')
  subdir('tools/bench/engine')
  subdir_done()
endif

# Only what illiac.h declares is exported. zig cannot link the whole of a thin archive.
public_library = shared_library(
  'illiac',
  objects: core_library.extract_all_objects(recursive: true),
  dependencies: libraries,
  version: meson.project_version(),
  install: true,
)
install_headers('src/illiac.h')
import('pkgconfig').generate(
  name: 'illiac',
  description: 'An ILLIAC IV-style SIMD array emulator',
  libraries: ['-L${libdir}', '-lilliac'],
)

# The manual's links hold in an installation too.
manual_folder = get_option('datadir') / 'doc/illiac'
install_subdir('docs', install_dir: manual_folder)
foreach file : ['README.md', 'CHANGELOG.md', 'tools/python/example.ipynb', 'tools/release/client.c']
  install_data(file, rename: file, install_dir: manual_folder)
endforeach
if host_machine.system() != 'windows'
  install_symlink('programs', pointing_to: '../../illiac/programs', install_dir: manual_folder)
  install_symlink(
    'docs',
    pointing_to: '../doc/illiac/docs',
    install_dir: get_option('datadir') / 'illiac',
  )
endif

subdir('tools/cli')
subdir('tools/mpi')
custom_target(
  'shortcut',
  output: 'illiac',
  command: ['ln', '-sf', 'tools/cli/illiac', '@OUTPUT@'],
  depends: [illiac, mpi_runtime],
  build_by_default: true,
)
if meson.can_run_host_binaries()
  subdir('tools/manual')
endif
subdir('tools/view')
subdir('tools/web')

# Each folder adds to this list a name and a program; and, where needed, args.
benchmarks = []
foreach part : ['asm', 'engine', 'net', 'multistage', 'debug', 'view', 'sim', 'mpi', 'course']
  subdir('tools/bench' / part)
endforeach
benchmark_programs = []
foreach entry : benchmarks
  benchmark_programs += entry['program']
  settings = {'args': entry.get('args', []), 'timeout': 600}
  # An older meson shows the figures only under `meson test --verbose`.
  if meson.version().version_compare('>=0.62')
    benchmark(entry['name'], entry['program'], verbose: true, kwargs: settings)
  else
    benchmark(entry['name'], entry['program'], kwargs: settings)
  endif
endforeach
alias_target('benchmarks', illiac, benchmark_programs)

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
