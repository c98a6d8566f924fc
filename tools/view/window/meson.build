view_libraries = []
has_view = true
wanted = {'sdl2': '>=2.0.18', 'libpng': '>=1.6'}
# Windows finds and draws fonts itself.
if not is_windows
  wanted += {'SDL2_ttf': '>=2.0.18', 'fontconfig': '>=2.13'}
endif
foreach name, version : wanted
  found = dependency(name, version: version, required: get_option('view'), include_type: 'system')
  view_libraries += found
  has_view = has_view and found.found()
endforeach
if not has_view
  subdir_done()
endif

cgif = dependency('cgif', required: get_option('gif'), include_type: 'system')
view_libraries += declare_dependency(
  dependencies: cgif,
  compile_args: '-DVIEW_HAS_CGIF=@0@'.format(cgif.found().to_int()),
)

# All but the command line and the window, for the tests and the benchmark too.
view_library = static_library(
  'view',
  files('document.c', is_windows ? 'font_windows.c' : 'font.c', 'pictures.c', 'png.c'),
  cgif.found() ? files('gif.c') : [],
  dependencies: [view_drawing, view_libraries],
)
view = declare_dependency(link_with: view_library, dependencies: [view_drawing, cli, view_libraries])
view_main = files('keyboard.c', 'main.c', 'settings.c', 'window.c')
