/* Every test program adopts the locale of its environment, as a caller of the library may. Tests
 * call the library's inner functions, so they also enter a scope, as each public function does. */
#include <locale.h>

#include "base/scope.h"

__attribute__((constructor)) static void enter_scope(void)
{
    static struct i4_scope scope;
    setlocale(LC_ALL, "");
    i4_scope_enter(&scope);
}
