/* Octave's own `save` describes each variable in comments, and then lists its numbers:
 *
 *     # name: A
 *     # type: diagonal matrix
 *
 * Only for a plain matrix or a scalar are those numbers the table itself. */
#include "data/reader.h"

static bool begins(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A file that lacks Octave's first line may have a comment "# type: wind speed" of its own. */
static bool is_octave_type(const char *type)
{
    static const char *const words[] = {"matrix", "scalar", "range", "struct", "string", "cell"};
    for (size_t i = 0; i < I4_COUNT(words); i++)
        if (strstr(type, words[i]))
            return true;
    return false;
}

static bool is_plain(const char *type)
{
    const char *last = strrchr(type, ' ');
    last = last ? last + 1 : type;
    return !strstr(type, "complex") && !strstr(type, "diagonal") && !strstr(type, "sparse") &&
           !strstr(type, "permutation") &&
           (!strcmp(last, "matrix") || !strcmp(last, "scalar") || !strcmp(last, "bool"));
}

static bool refuse(struct reader *reader, const struct line *line, const char *what,
                   const char *type)
{
    return i4_reader_refuse(
        reader, line, NULL,
        "Octave saved %s%.40s here, which is not a plain table; save one matrix "
        "in each file, with csvwrite('a.csv', full(A))",
        what, type);
}

bool i4_octave_check(struct reader *reader, const struct line *line)
{
    struct octave *octave = &reader->octave;
    const char *text = line->text;
    if (text[0] != '#')
        return true;
    octave->is_announced |= begins(text, "# Created by Octave");
    if (begins(text, "# name: "))
        octave->name_line = line->number;
    if (octave->has_variable && begins(text, "# ndims: "))
        return refuse(reader, line, "an array column by column", "");
    if (!begins(text, "# type: ") || !octave->name_line || line->number != octave->name_line + 1)
        return true;
    const char *type = text + strlen("# type: ");
    if (!octave->is_announced && !is_octave_type(type))
        return true;
    if (octave->has_variable)
        return refuse(reader, line, "a second variable", "");
    octave->has_variable = true;
    return is_plain(type) || refuse(reader, line, "a variable of type ", type);
}
