#pragma once

#include <xg/base/array.h>
#include <xg/base/executor.h>
#include <xg/base/function.h>
#include <xg/base/growth.h>
#include <xg/base/handle.h>
#include <xg/base/ids.h>
#include <xg/base/log.h>
#include <xg/base/result.h>
#include <xg/base/type_info.h>
