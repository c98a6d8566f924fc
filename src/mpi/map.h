/* A hash table from 64-bit keys to places in the caller's array. A zeroed one is empty. */
#ifndef I4_MPI_MAP_H
#define I4_MPI_MAP_H

#include <stddef.h>
#include <stdint.h>

struct i4_mpi_map {
    struct i4_mpi_map_slot *slots;
    size_t capacity;
    size_t count;
};

/* Keys are numbered from 0 in the order in which they are first seen. Gives the key's number, or
 * SIZE_MAX if memory has run out. */
size_t i4_mpi_map_number(struct i4_mpi_map *map, uint64_t key);
void i4_mpi_map_free(struct i4_mpi_map *map);

#endif
