/* Whose work a file or a folder at the top of a download is, told by its name. */
#ifndef I4_GRADE_OWNER_H
#define I4_GRADE_OWNER_H

#include <stdbool.h>
#include <stddef.h>

#define I4_MOODLE_TAG "_assignsubmission_"

enum i4_platform { I4_PLATFORM_NONE, I4_PLATFORM_MOODLE, I4_PLATFORM_CANVAS };

struct i4_name_part {
    const char *start;
    size_t length;
};

/* It points into the name that it was read from. */
struct i4_owner {
    enum i4_platform platform;
    size_t key_length; /* of the start that all of one student's names share */
    struct i4_name_part name;
    struct i4_name_part id; /* empty if there is none */
    const char *original;   /* the file's name before the platform changed it, or NULL */
    bool is_late;
};

/*     Moodle   Ann Lee_512_assignsubmission_file[_][ORIGINAL]
 *     Canvas   leeann_[LATE_]512_9001_ORIGINAL, leeann_512_text.html, [LATE_]anon_x7Qk2_9001_…
 *     others   20240117-Ann Lee, Ann Lee_20240117, or any name; a file's suffix is left out */
struct i4_owner i4_owner_of(const char *name, bool is_folder);

#endif
