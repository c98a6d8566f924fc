#include "samples.h"

#include <math.h>
#include <stdio.h>

static const char specs[] =
    "line:1 line:2 line:3 line:8 line:11 ring:1 ring:2 ring:3 ring:8 ring:13 uring:1 uring:2 "
    "uring:3 uring:8 star:1 star:2 star:3 star:9 complete:1 complete:2 complete:7 tree:1 tree:2 "
    "tree:4 tree:5 tree:6 tree:11 tree:15 tree:20 tree:24 tree:45 mesh:1x1 mesh:1x5 mesh:2x2 "
    "mesh:2x3 mesh:3x3 mesh:3x7 mesh:5x4 mesh:6x3 mesh:2x3x3 mesh:2x2x5 mesh:2x3x2x4 torus:1x2 "
    "torus:2x2 torus:2x5 torus:4x2 torus:3x3 torus:3x7 torus:4x5 torus:6x4 torus:2x3x3 torus:3x1x4 "
    "hypercube:1 hypercube:2 hypercube:16 hypercube:64 ccc:1 ccc:2 ccc:3 ccc:4 ccc:5 xnet:1x1 "
    "xnet:1x6 xnet:5x1 xnet:2x2 xnet:2x7 xnet:6x2 xnet:3x3 xnet:3x7 xnet:4x6 xnet:5x4 xnet:13x3 "
    "xnet:4x15 xnet:8x8 illiac:1 illiac:2 illiac:3 illiac:4 illiac:6 illiac:7 illiac:8 illiac:9 "
    "illiac:12 illiac:16 illiac:20 illiac:24 illiac:25 illiac:64 illiac:2,1 illiac:6,1 illiac:8,8 "
    "illiac:12,2 illiac:21,3 illiac:24,4 illiac:35,5 pm2i:1 pm2i:2 pm2i:4 pm2i:8 pm2i:16 pm2i:128 "
    "shuffle-exchange:1 shuffle-exchange:2 shuffle-exchange:4 shuffle-exchange:8 "
    "shuffle-exchange:16 shuffle-exchange:64 shuffle-exchange:128 fattree:3,1 fattree:2,2 "
    "fattree:3,2 fattree:4,2 fattree:2,3 fattree:3,3 fattree:2,5 dragonfly:1,1,1 dragonfly:2,3,1,1 "
    "dragonfly:1,1,3 dragonfly:1,2,1 dragonfly:1,4,1 dragonfly:2,4,2 dragonfly:1,4,2,4 "
    "dragonfly:1,2,8,2 dragonfly:1,8,1,6 dragonfly:2,3,5,4 dragonfly+:2 dragonfly+:4 "
    "dragonfly+:6,1 dragonfly+:6,3 dragonfly+:6,7 cascade:1 cascade:2 percs:1 percs:3 dawning1000 "
    "debruijn:1 debruijn:2 debruijn:4 debruijn:16 debruijn:64 "
    "utorus:1x3 utorus:2x2 utorus:2x5 utorus:3x3 utorus:4x4 utorus:2x3x3 token-ring:1 token-ring:2 "
    "token-ring:7 "
    "hyperx:1x1 hyperx:1x4 hyperx:2x3 hyperx:4x4,2 hyperx:3x5 hyperx:2x3x4 slimfly:2 slimfly:3,2 "
    "slimfly:5 slimfly:7 "
    "ring:3_of_line:3 line:1_of_ring:4 star:4_of_line:1 hypercube:4_of_mesh:2x2 uring:3_of_star:4 "
    "ring:4_of_uring:3 line:2_of_ring:3_of_tree:3 "
    "dawning2000:2x4 mp1:1 mp1:48 mp1:32,4 cm2:16 cm2:128";

struct i4_network *sample_open(const char *spec)
{
    struct i4_error error;
    struct i4_network *network = i4_network_new(spec, NULL, &error);
    if (!network)
        print_error("%s\n", error.message);
    require(network);
    return network;
}

void sample_each(void (*check)(struct i4_network *network))
{
    char spec[64];
    int length = 0;
    for (const char *at = specs; sscanf(at, "%63s%n", spec, &length) == 1; at += length) {
        for (char *space; (space = strchr(spec, '_'));)
            *space = ' ';
        struct i4_network *network = sample_open(spec);
        check(network);
        i4_network_free(network);
    }
}

void sample_compare(const struct i4_network *network, double got, double wanted, const char *what,
                    int line)
{
    if (!(fabs(got - wanted) <= 1e-12 * fabs(wanted)))
        fail_msg("line %d, on %s: %s is %.15g, not %.15g", line, i4_network_spec(network), what,
                 got, wanted);
}
