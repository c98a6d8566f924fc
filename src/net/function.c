#include "net/function.h"

#include <stdlib.h>
#include <strings.h>

struct i4_function {
    uint32_t size;
};

struct i4_function *i4_function_new(const char *text, uint32_t size, struct i4_error *error)
{
    if (strcasecmp(text, "shuffle") != 0 || (size & (size - 1)) != 0) {
        i4_fail(error, "'%s' is no function of %u terminals", text, size);
        return NULL;
    }
    struct i4_function *function = malloc(sizeof *function);
    if (function)
        function->size = size;
    else
        i4_fail_memory(error);
    return function;
}

void i4_function_free(struct i4_function *function)
{
    free(function);
}

uint32_t i4_function_apply(const struct i4_function *function, uint32_t x)
{
    return 2 * x % function->size + 2 * x / function->size;
}
