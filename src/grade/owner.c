#include "grade/owner.h"

#include <string.h>

#include "base/ascii.h"
#include "grade/files.h"

/* Shorter numbers are more likely to be a lab's, a version's or a year. */
enum { MIN_ID_DIGITS = 5, MIN_CANVAS_USER_DIGITS = 2, MIN_CANVAS_FILE_DIGITS = 3 };

static const char digits[] = "0123456789";

static struct i4_name_part part(const char *start, const char *end)
{
    return (struct i4_name_part){start, (size_t)(end - start)};
}

static bool read_moodle(const char *name, struct i4_owner *owner)
{
    static const char tag[] = I4_MOODLE_TAG;
    const char *end = strstr(name, tag);
    if (!end)
        return false;
    const char *id = end;
    while (id > name && i4_is_digit(id[-1]))
        id--;
    const bool has_id = id < end && id > name && id[-1] == '_';
    const char *original = strchr(end + strlen(tag), '_');
    *owner = (struct i4_owner){.platform = I4_PLATFORM_MOODLE,
                               .key_length = (size_t)(end - name),
                               .name = part(name, has_id ? id - 1 : end),
                               .id = part(has_id ? id : end, end),
                               .original = original && original[1] ? original + 1 : NULL};
    return true;
}

/* What follows the user's number: _FILEID_ORIGINAL, or the page of a text or a link. */
static const char *canvas_original(const char *rest)
{
    if (strcmp(rest, "_text.html") == 0 || strcmp(rest, "_link.html") == 0)
        return rest + 1;
    const size_t count = *rest == '_' ? strspn(rest + 1, digits) : 0;
    return count >= MIN_CANVAS_FILE_DIGITS && rest[count + 1] == '_' ? rest + count + 2 : NULL;
}

/* Canvas writes the user's name in lower case, without spaces or punctuation. */
static bool read_canvas(const char *name, struct i4_owner *owner)
{
    for (const char *at = name; *at; at++) {
        const bool starts_word = at == name || at[-1] == '_';
        const bool is_late = starts_word && i4_strncasecmp(at, "LATE_", 5) == 0;
        const char *id = is_late ? at + 5 : at;
        const bool is_anonymous = at == name && strncmp(id, "anon_", 5) == 0;
        const size_t length = is_anonymous ? 5 + strcspn(id + 5, "_") : strspn(id, digits);
        const char *original = canvas_original(id + length);
        if (starts_word && original &&
            (is_anonymous || (at > name && length >= MIN_CANVAS_USER_DIGITS))) {
            *owner =
                (struct i4_owner){.platform = I4_PLATFORM_CANVAS,
                                  .key_length = (size_t)(id + length - name),
                                  .name = is_anonymous ? part(id, id + length) : part(name, at - 1),
                                  .id = part(id, is_anonymous ? id : id + length),
                                  .original = original,
                                  .is_late = is_late};
            return true;
        }
        if ((unsigned char)*at < 0x80 && !i4_is_lower(*at) && !i4_is_digit(*at) && *at != '_')
            break;
    }
    return false;
}

/* Such as 20240117 or s1234567. */
static bool is_id(const char *start, const char *end)
{
    size_t count = 0;
    for (const char *at = start; at < end; at++)
        count += i4_is_digit(*at);
    return count >= MIN_ID_DIGITS && (size_t)(end - start) <= count + 3;
}

static bool is_joiner(char character)
{
    return character == '-' || character == '_' || character == ' ' || character == '+';
}

static struct i4_owner read_plain(const char *name, const char *end)
{
    struct i4_owner owner = {
        .key_length = (size_t)(end - name), .name = part(name, end), .id = part(end, end)};
    const char *first_end = name;
    const char *last = end;
    while (first_end < end && i4_is_alnum(*first_end))
        first_end++;
    while (last > name && i4_is_alnum(last[-1]))
        last--;
    if (is_id(name, first_end)) {
        owner.id = part(name, first_end);
        while (first_end < end && is_joiner(*first_end))
            first_end++;
        owner.name = first_end < end ? part(first_end, end) : owner.name;
    } else if (is_id(last, end)) {
        owner.id = part(last, end);
        while (last > name && is_joiner(last[-1]))
            last--;
        owner.name = last > name ? part(name, last) : owner.name;
    }
    return owner;
}

struct i4_owner i4_owner_of(const char *name, bool is_folder)
{
    struct i4_owner owner;
    if (read_moodle(name, &owner) || read_canvas(name, &owner))
        return owner;
    return read_plain(name, name + (is_folder ? strlen(name) : i4_file_stem_length(name)));
}
