// How the log looks on standard error.
#pragma once

#include <xg/base/log.h>

/// From now on each message is one line of JSON, with "time", "level" and "message", for a collector to read.
XG_API void xg_log_use_json(bool isUsed);
XG_API bool xg_log_uses_json();
/// Writes to standard error as the log does when it has no sink. It is for a sink that also wants that.
XG_API void xg_log_print(xg::LogLevel level, xg::StringView text);
