test_programs += {'name': 'view-launch', 'sources': files('launch.c'), 'suite': 'host'}
if has_view and can_wrap
  # As illiac-failing is to illiac.
  illiac_view_failing = executable(
    'illiac-view-failing',
    '../cli/failing_allocator.c',
    objects: illiac_view.extract_all_objects(recursive: false),
    dependencies: view,
    link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  )
  test_environment += {'ILLIAC_VIEW_FAILING': illiac_view_failing.full_path()}
  test_programs += {
    'name': 'view-failures',
    'sources': files('failures.c'),
    'depends': [illiac_view, illiac_view_failing, illiac_failing],
    'suite': 'host',
  }
endif
if has_view
  foreach name : ['time', 'scenes', 'memory', 'pictures', 'window']
    test_programs += {
      'name': 'view-' + name,
      'sources': files(name + '.c', 'rig.c'),
      'dependencies': view,
      'depends': illiac_view,
      'suite': 'host',
    }
  endforeach
endif
