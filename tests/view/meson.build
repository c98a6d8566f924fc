test_programs += {'name': 'view-launch', 'sources': files('launch.c'), 'suite': 'host'}
if has_view
  foreach name : ['time', 'scenes', 'pictures', 'window']
    test_programs += {
      'name': 'view-' + name,
      'sources': files(name + '.c', 'rig.c'),
      'dependencies': view,
      'depends': illiac_view,
      'suite': 'host',
    }
  endforeach
endif
