#include "base/xml.h"

#include <string.h>

void i4_xml_add_text(struct i4_text *out, const char *text)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    while (*text) {
        const size_t plain = strcspn(text, special);
        i4_text_add_printable(out, text, plain);
        text += plain;
        if (*text)
            i4_text_add(out, entities[strchr(special, *text++) - special]);
    }
}
