#include <xg/platform/console.h>

void xg_console_use_parent() {}
