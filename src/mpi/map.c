#include "mpi/map.h"

#include <stdbool.h>
#include <stdlib.h>

struct i4_mpi_map_slot {
    uint64_t key;
    size_t number; /* from 1; 0 in an empty slot */
};

static struct i4_mpi_map_slot *find(const struct i4_mpi_map *map, uint64_t key)
{
    size_t at = (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & (map->capacity - 1);
    while (map->slots[at].number && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

static bool grow(struct i4_mpi_map *map)
{
    struct i4_mpi_map larger = {.capacity = map->capacity ? 2 * map->capacity : 64, map->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].number)
            *find(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
    return true;
}

size_t i4_mpi_map_number(struct i4_mpi_map *map, uint64_t key)
{
    if (map->count >= map->capacity / 2 && !grow(map))
        return SIZE_MAX;
    struct i4_mpi_map_slot *slot = find(map, key);
    if (!slot->number)
        *slot = (struct i4_mpi_map_slot){key, ++map->count};
    return slot->number - 1;
}

void i4_mpi_map_free(struct i4_mpi_map *map)
{
    free(map->slots);
}
