/* Embeddings of one network, the guest, in another, the host. */
#ifndef I4_NET_EMBED_H
#define I4_NET_EMBED_H

#include "net/network.h"

enum {
    I4_MAX_EMBEDDED = 1 << 20,       /* nodes and terminals, of either network */
    I4_MAX_EMBEDDED_PORTS = 1 << 25, /* the ports of all its nodes */
    I4_MAX_EMBEDDED_HOPS = 1 << 27,  /* on all the routes, unless the host is a mesh or a torus */
};

enum i4_embed_method {
    I4_EMBED_PLAIN, /* node i goes to i */
    I4_EMBED_GRAY,  /* between a line, ring, mesh or torus and a hypercube, either way */
    I4_EMBED_SNAKE, /* between a line or ring and a mesh or torus, either way */
    I4_EMBED_GIVEN,
};

/* Each guest link follows the host's route, from its lower-numbered end unless it is one-way. */
struct i4_embedding {
    enum i4_embed_method method;
    uint32_t *map; /* the host terminal of each guest node */
    uint64_t links;
    uint64_t hops; /* of all the guest's links together */
    uint32_t dilation;
    uint32_t longest[2]; /* the ends of a guest link that is stretched that far */
    uint32_t congestion;
    uint32_t busiest[2]; /* the ends of a host link that carries that many, either way */
    double expansion;
};

/* The textbook's method for this pair, or else the plain one. */
enum i4_embed_method i4_embed_usual_method(const struct i4_network *guest,
                                           const struct i4_network *host);

/* With I4_EMBED_GIVEN, `map` is a list of host terminals, a list of pairs, or a function; with the
 * others it is ignored. On failure *embedding is empty. */
bool i4_embed(const struct i4_network *guest, const struct i4_network *host,
              enum i4_embed_method method, const char *map, struct i4_embedding *embedding,
              struct i4_error *error);
void i4_embedding_free(struct i4_embedding *embedding);

/* Fills in all the figures of an embedding whose map is set. */
bool i4_embedding_measure(const struct i4_network *guest, const struct i4_network *host,
                          struct i4_embedding *embedding, struct i4_error *error);

#endif
