// xge doctor --benchmark: fixed scenes on each renderer, and one file of figures.
#pragma once

#include <xg/base/result.h>

namespace xg::tool {

struct BenchmarkOptions {
    StringView file;
    uint32_t width = 0, height = 0;
    double seconds = 0; ///< for each scene on each renderer
    StringView quality; ///< as --quality takes it
};

/// A renderer that does not open is listed with the reason. It fails if none does.
Result<> RunBenchmark(Span<const String> backends, const BenchmarkOptions& options);

} // namespace xg::tool
