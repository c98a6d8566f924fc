/* I4_ASSERT states an invariant. It is checked in every build but a release build (see the option
 * `assertions`), where it costs nothing. The condition must have no side effects. */
#ifndef I4_BASE_ASSERT_H
#define I4_BASE_ASSERT_H

#ifdef I4_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define I4_ASSERT(condition) assert(condition)
#else
#define I4_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
