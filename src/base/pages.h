/* Advice to the host about large blocks of memory. A host may ignore it. */
#ifndef I4_BASE_PAGES_H
#define I4_BASE_PAGES_H

#include <stddef.h>

/* The block will be filled, so large pages will save faults. A small one, or NULL, is left alone.
 */
void i4_pages_expect(void *block, size_t size);

/* The host may have the pages of these bytes back, and then they read as zeros. */
void i4_pages_discard(void *bytes, size_t size);

/* Gives back the pages of what has been freed, which the allocator would otherwise keep. */
void i4_pages_trim(void);

#endif
