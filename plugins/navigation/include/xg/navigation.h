#pragma once

#include <xg/navigation/navigation.h>
