view_libraries = []
has_view = true
foreach name, version : {'sdl2': '>=2.0.18', 'SDL2_ttf': '>=2.0.18', 'fontconfig': '>=2.13', 'libpng': '>=1.6'}
  found = dependency(name, version: version, required: get_option('view'), include_type: 'system')
  view_libraries += found
  has_view = has_view and found.found()
endforeach
if not has_view
  subdir_done()
endif

# All but the command line and the window, for the tests and the benchmark too.
view_library = static_library(
  'view',
  files(
    'array.c',
    'banks.c',
    'banner.c',
    'breakpoints.c',
    'canvas.c',
    'document.c',
    'effect.c',
    'font.c',
    'frame.c',
    'heat.c',
    'help.c',
    'input.c',
    'keys.c',
    'links.c',
    'nodes.c',
    'number.c',
    'pictures.c',
    'places.c',
    'player.c',
    'png.c',
    'registers.c',
    'results.c',
    'run.c',
    'source.c',
    'stage.c',
    'statement.c',
    'switches.c',
    'tabs.c',
    'text.c',
    'theme.c',
    'traffic.c',
    'transport.c',
    'view.c',
    'widgets.c',
  ),
  dependencies: [cli, view_libraries],
)
view = declare_dependency(link_with: view_library, dependencies: [cli, view_libraries])

illiac_view = executable(
  'illiac-view',
  files('main.c', 'settings.c', 'window.c'),
  view_command,
  dependencies: view,
  install: true,
)
