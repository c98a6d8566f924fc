/* Each instruction becomes a token: its opcode and the kinds of its operands. Names, labels,
 * constants and ACAR numbers are dropped, but for the lab's own places:
 *
 *     LOOP: LDA tmp(2) ; RTL $A, 8 ; STA C      →      LDA row ; RTL $A, number ; STA C
 *
 * A fingerprint is the set of hashes of every three tokens in a row, and the similarity of two is
 * Dice's coefficient, 2·|both| / (|first| + |second|).
 *
 * Comparing all pairs would take quadratic time. So equal fingerprints are grouped first. Then the
 * (hash, group) pairs are sorted, and under each of its hashes a group meets only the next
 * few groups. Copies share their rare hashes, whose lists are short, so they always meet. */
#include "grade/similar.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"

enum {
    RUN = 3,
    MIN_GROUPS_FOR_COMMON = 10, /* with fewer, "most programs" may be a ring of copies */
    MAX_MET = 32,               /* under one hash */
    MAX_LISTED_GROUP = 8,       /* in a larger one, each is paired only with the first */
    MAX_PAIRS_EACH = 8,         /* of one group with later ones */
};

static const double threshold = 0.75;

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return i4_random_mix(hash + word + 1);
}

/* The lab's place that holds the row, counted from 1; or 0. */
static uint64_t place_number(const struct i4_lab *lab, const struct i4_program *program,
                             uint32_t pc)
{
    const uint32_t symbol = program->origins[pc].name;
    for (size_t i = 0; symbol && i < lab->setup.place_names.count; i++)
        if (i4_strcasecmp(lab->setup.place_names.items[i], program->symbols[symbol - 1].name) == 0)
            return i + 1;
    return 0;
}

static uint64_t token_of(const struct i4_lab *lab, const struct i4_program *program, uint32_t pc)
{
    const struct i4_instruction *instruction = &program->code[pc];
    const bool moves_register = i4_opcodes[instruction->opcode].form->unit == I4_UNIT_REGISTER;
    uint64_t token = mix(mix(0, instruction->opcode), moves_register ? instruction->unit : 0);
    for (size_t i = 0; i < I4_COUNT(instruction->operands); i++) {
        const struct i4_operand *operand = &instruction->operands[i];
        token =
            mix(mix(token, operand->kind == I4_OPERAND_FLOAT ? I4_OPERAND_INTEGER : operand->kind),
                operand->indexed);
        if (i4_operand_is_memory(operand))
            token = mix(token, place_number(lab, program, pc));
        else if (operand->kind == I4_OPERAND_REGISTER || operand->kind == I4_OPERAND_CONDITION)
            token = mix(token, operand->value);
    }
    return token;
}

/* Padding is easy to add, and the standard macros are everybody's. */
static bool is_own_work(const struct i4_program *program, uint32_t pc)
{
    const struct i4_origin *origin = &program->origins[pc];
    const uint8_t opcode = program->code[pc].opcode;
    return opcode != I4_OP_NOP && opcode != I4_OP_HALT && opcode != I4_OP_PRINT &&
           origin->user_source == origin->source;
}

static int compare_words(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_hashes(const void *left, const void *right)
{
    return compare_words(*(const uint64_t *)left, *(const uint64_t *)right);
}

bool i4_fingerprint_make(const struct i4_lab *lab, const struct i4_program *program,
                         struct i4_fingerprint *fingerprint)
{
    uint64_t *hashes = malloc(((size_t)program->length + 1) * sizeof *hashes);
    size_t count = 0;
    if (!hashes)
        return false;
    for (uint32_t pc = 0; pc < program->length; pc++)
        if (is_own_work(program, pc))
            hashes[count++] = token_of(lab, program, pc);
    count = count < RUN ? 0 : count - RUN + 1;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 1; j < RUN; j++)
            hashes[i] = mix(i4_random_mix(hashes[i]), hashes[i + j]);
    qsort(hashes, count, sizeof *hashes, compare_hashes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || hashes[kept - 1] != hashes[i])
            hashes[kept++] = hashes[i];
    uint64_t *smaller = realloc(hashes, (kept + 1) * sizeof *hashes);
    *fingerprint = (struct i4_fingerprint){smaller ? smaller : hashes, kept};
    return true;
}

void i4_fingerprint_subtract(struct i4_fingerprint *fingerprint, const struct i4_fingerprint *given)
{
    size_t kept = 0;
    for (size_t i = 0; i < fingerprint->count; i++)
        if (given->count == 0 || !bsearch(&fingerprint->hashes[i], given->hashes, given->count,
                                          sizeof *given->hashes, compare_hashes))
            fingerprint->hashes[kept++] = fingerprint->hashes[i];
    fingerprint->count = kept;
}

static double similarity_of(const struct i4_fingerprint *a, const struct i4_fingerprint *b)
{
    size_t both = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        const int order = compare_words(a->hashes[i], b->hashes[j]);
        both += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return 2.0 * (double)both / (double)(a->count + b->count);
}

/* A hash, and the program that has it. */
struct posting {
    uint64_t hash;
    size_t owner;
};

static int compare_postings(const void *left, const void *right)
{
    const struct posting *a = left;
    const struct posting *b = right;
    return a->hash != b->hash ? compare_words(a->hash, b->hash) : compare_words(a->owner, b->owner);
}

struct pair_search {
    struct i4_fingerprint *fingerprints;
    struct i4_similar *similar;
    struct posting
        *groups; /* for each group, a hash of its whole fingerprint and its first program */
    size_t group_count;
    struct posting *postings; /* of the groups' first programs, sorted */
    size_t posting_count;
    size_t *met_by; /* for each program, the last one that it was compared with, from 1 */
};

static bool add_pair(struct i4_similar *similar, size_t first, size_t second, double similarity)
{
    if (!I4_RESERVE(similar->pairs, similar->capacity, similar->count + 1))
        return false;
    similar->pairs[similar->count++] = (struct i4_similar_pair){first, second, similarity};
    return true;
}

static size_t run_end(const struct posting *postings, size_t count, size_t start)
{
    size_t end = start;
    while (end < count && postings[end].hash == postings[start].hash)
        end++;
    return end;
}

/* Pairs the programs that have equal fingerprints, and keeps one of each group. */
static bool group_equals(struct pair_search *search, size_t count)
{
    struct posting *all = search->groups;
    size_t compared = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = 0;
        for (size_t j = 0; j < search->fingerprints[i].count; j++)
            hash = mix(hash, search->fingerprints[i].hashes[j]);
        if (search->fingerprints[i].count >= I4_MIN_FINGERPRINT)
            all[compared++] = (struct posting){hash, i};
    }
    search->similar->compared = compared;
    qsort(all, compared, sizeof *all, compare_postings);
    for (size_t start = 0, end = 0; start < compared; start = end) {
        end = run_end(all, compared, start);
        for (size_t i = start; i < (end - start > MAX_LISTED_GROUP ? start + 1 : end); i++)
            for (size_t j = i + 1; j < end; j++)
                if (!add_pair(search->similar, all[i].owner, all[j].owner, 1))
                    return false;
        search->posting_count += search->fingerprints[all[start].owner].count;
        all[search->group_count++] = all[start];
    }
    return true;
}

/* Sorts the postings, and drops the hashes that more than half of the groups have. */
static bool index_groups(struct pair_search *search)
{
    search->postings = malloc((search->posting_count + 1) * sizeof *search->postings);
    struct i4_fingerprint common = {malloc((search->posting_count + 1) * sizeof *common.hashes), 0};
    const bool good = search->postings && common.hashes;
    for (size_t i = 0, at = 0; good && i < search->group_count; i++) {
        const size_t owner = search->groups[i].owner;
        for (size_t j = 0; j < search->fingerprints[owner].count; j++)
            search->postings[at++] = (struct posting){search->fingerprints[owner].hashes[j], owner};
    }
    if (good)
        qsort(search->postings, search->posting_count, sizeof *search->postings, compare_postings);
    for (size_t start = 0, end = 0; good && start < search->posting_count; start = end) {
        end = run_end(search->postings, search->posting_count, start);
        if (search->group_count >= MIN_GROUPS_FOR_COMMON && 2 * (end - start) > search->group_count)
            common.hashes[common.count++] = search->postings[start].hash;
    }
    for (size_t i = 0; good && i < search->group_count; i++)
        i4_fingerprint_subtract(&search->fingerprints[search->groups[i].owner], &common);
    free(common.hashes);
    return good;
}

static bool meet_neighbours(struct pair_search *search, size_t owner)
{
    const struct i4_fingerprint *own = &search->fingerprints[owner];
    const size_t before = search->similar->count;
    for (size_t i = 0; i < own->count; i++) {
        const struct posting *found =
            bsearch(&(struct posting){own->hashes[i], owner}, search->postings,
                    search->posting_count, sizeof *found, compare_postings);
        const size_t at = (size_t)(found - search->postings);
        const size_t end =
            run_end(search->postings, I4_MIN(search->posting_count, at + MAX_MET), at);
        for (size_t j = at + 1; j < end && search->similar->count - before < MAX_PAIRS_EACH; j++) {
            const size_t other = search->postings[j].owner;
            if (search->met_by[other] == owner + 1 ||
                own->count + search->fingerprints[other].count < I4_MIN_FINGERPRINT)
                continue;
            search->met_by[other] = owner + 1;
            const double similarity = similarity_of(own, &search->fingerprints[other]);
            if (similarity >= threshold && !add_pair(search->similar, owner, other, similarity))
                return false;
        }
    }
    return true;
}

static int compare_pairs(const void *left, const void *right)
{
    const struct i4_similar_pair *a = left;
    const struct i4_similar_pair *b = right;
    if (a->similarity != b->similarity)
        return a->similarity > b->similarity ? -1 : 1;
    return a->first != b->first ? compare_words(a->first, b->first)
                                : compare_words(a->second, b->second);
}

bool i4_similar_find(struct i4_fingerprint *fingerprints, size_t count, struct i4_similar *similar)
{
    struct pair_search search = {.fingerprints = fingerprints,
                                 .similar = similar,
                                 .groups = calloc(count + 1, sizeof *search.groups),
                                 .met_by = calloc(count + 1, sizeof *search.met_by)};
    bool good =
        search.groups && search.met_by && group_equals(&search, count) && index_groups(&search);
    for (size_t i = 0; good && i < search.group_count; i++)
        good = meet_neighbours(&search, search.groups[i].owner);
    if (good && similar->count > 0)
        qsort(similar->pairs, similar->count, sizeof *similar->pairs, compare_pairs);
    free(search.groups);
    free(search.met_by);
    free(search.postings);
    return good;
}
