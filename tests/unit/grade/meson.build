test_programs += [
  {'name': 'lab', 'sources': files('lab.c')},
  {'name': 'mark', 'sources': files('mark.c')},
  {'name': 'class', 'sources': files('class.c'), 'suite': 'host'},
  {'name': 'teacher', 'sources': files('teacher.c'), 'suite': 'host'},
  {'name': 'grade', 'sources': files('command.c'), 'suite': 'host'},
]
