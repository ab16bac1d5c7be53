#define VMA_IMPLEMENTATION
#include "context.h"
