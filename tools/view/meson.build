# The drawing code needs no window system, and serves the web page too.
view_sources = files(
  'array.c',
  'banks.c',
  'banner.c',
  'breakpoints.c',
  'canvas.c',
  'choices.c',
  'describe.c',
  'dialog.c',
  'frame.c',
  'glyphs.c',
  'heat.c',
  'help.c',
  'input.c',
  'keys.c',
  'links.c',
  'matrices.c',
  'nodes.c',
  'number.c',
  'places.c',
  'player.c',
  'registers.c',
  'results.c',
  'source.c',
  'stage.c',
  'statement.c',
  'switches.c',
  'table.c',
  'tabs.c',
  'text.c',
  'theme.c',
  'transport.c',
  'view.c',
  'widgets.c',
)
view_drawing = declare_dependency(
  link_with: static_library('view-drawing', view_sources, dependencies: core),
  dependencies: core,
)

subdir('window')
if has_view
  illiac_view = executable('illiac-view', view_main, dependencies: view, install: true)
endif
