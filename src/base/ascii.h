/* Character classes and case-blind comparison for ASCII. Those of ctype.h and strings.h follow the
 * caller's locale: in Turkish, "INT" is not the upper case of "int". */
#ifndef I4_BASE_ASCII_H
#define I4_BASE_ASCII_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool i4_is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool i4_is_lower(int c)
{
    return c >= 'a' && c <= 'z';
}

static inline int i4_to_lower(int c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static inline int i4_to_upper(int c)
{
    return i4_is_lower(c) ? c - 'a' + 'A' : c;
}

static inline bool i4_is_alpha(int c)
{
    return i4_is_lower(i4_to_lower(c));
}

static inline bool i4_is_alnum(int c)
{
    return i4_is_alpha(c) || i4_is_digit(c);
}

static inline bool i4_is_xdigit(int c)
{
    return i4_is_digit(c) || (i4_to_lower(c) >= 'a' && i4_to_lower(c) <= 'f');
}

static inline bool i4_is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* As strncasecmp and strcasecmp are in the C locale. */
static inline int i4_strncasecmp(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const int difference = i4_to_lower((unsigned char)a[i]) - i4_to_lower((unsigned char)b[i]);
        if (difference || !a[i])
            return difference;
    }
    return 0;
}

static inline int i4_strcasecmp(const char *a, const char *b)
{
    return i4_strncasecmp(a, b, SIZE_MAX);
}

#endif
