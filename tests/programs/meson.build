test_programs += {
  'name': 'programs',
  'sources': files(
    'example.c',
    'main.c',
    'test_any_size.c',
    'test_grids.c',
    'test_macros.c',
    'test_matrices.c',
    'test_vectors.c',
  ),
}
test_programs += {'name': 'catalogue', 'suite': 'host', 'sources': files('test_catalogue.c')}
