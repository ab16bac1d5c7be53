// A project with three plugins, a, b and c, whose Declare and Create each test writes.
#pragma once

#include "test.h"

#include <xg/runtime/plugin.h>

#include <functional>

namespace test {

XG_STRUCT() struct Dial {
    XG_FIELD(range=(0, 10)) int32_t value = 1;
};

struct Script {
    std::function<xg::Result<>(xg::Declarations&)> declare;
    std::function<xg::Result<>(xg::PluginSetup&)> create;
};

class Bench {
public:
    Bench();
    ~Bench();

    /// `keys` is the inside of project.json.
    xg::Result<xg::Engine> Start(const std::string& keys = R"("plugins": ["a", "b", "c"])");
    /// The whole message with which it fails to start, after the file and place if it has them.
    std::string Refusal(xg::Code code, const std::string& keys = R"("plugins": ["a", "b", "c"])");
    /// A step that adds its name to `heard`.
    xg::Result<> AddStep(xg::PluginSetup& setup, const xg::StepDesc& desc);

    Script a, b, c; ///< c is at version 3
    xg::RunOptions options{.renderer = "none", .headless = true, .threads = 1, .discardSaves = true};
    std::string heard;
    TempDir folder;
};

} // namespace test

#include "bench.generated.h"
