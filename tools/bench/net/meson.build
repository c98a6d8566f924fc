bench_net = executable('bench-net', 'net.c', dependencies: core, build_by_default: false)
benchmarks += {'name': 'net', 'program': bench_net}
