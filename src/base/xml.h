/* Users' text in SVG, HTML and XML. */
#ifndef I4_BASE_XML_H
#define I4_BASE_XML_H

#include "base/text.h"

/* Adds text that is safe in an element, or in an attribute between double quotes. */
void i4_xml_add_text(struct i4_text *out, const char *text);

#endif
