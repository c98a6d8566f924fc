bench_net = executable('bench-net', 'net.c', dependencies: core, build_by_default: false)
benchmark('net', bench_net, timeout: 120)
benchmark_programs += bench_net
