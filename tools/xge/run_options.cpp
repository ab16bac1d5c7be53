#include "run_options.h"

#include <xg/runtime/local.h>

namespace xg::tool {
namespace {

bool HasDisabledModule(const ScriptEngine& scripts) {
    for (Array<ScriptId> left = {ScriptId::Root}; !left.empty();) {
        const ScriptId module = left[left.size() - 1];
        left.Resize(left.size() - 1);
        if (!scripts.IsEnabled(module)) return true;
        left.Append(scripts.ChildrenOf(module));
    }
    return false;
}

} // namespace

Array<Option> DisplayOptions() {
    return {
        Option::Choice("--renderer", "vulkan|opengl|d3d12|none", "what draws; by default the first that works"),
        Option::Text("--gpu", "NAME", "which GPU draws: part of its name, discrete, integrated, or its number"),
        Option::Choice("--quality", "low|integrated|medium|high", "how much drawing may cost"),
        Option::Flag("--headless", "draw offscreen, as fast as possible"),
        Option::Integer("--ticks", "stop after this many ticks"),
        Option::Integer("--threads", "how many the worker pool has; by default one for each core", 1, kMaxPoolThreads),
        Option::Size("--size", "of the window or the offscreen picture"),
        Option::Text("--language", "NAME", "show text in this one, whatever the settings or the recording say"),
        Option::Flag("--validate", "turn the graphics API's validation on"),
        Option::Flag("--watch", "reload code and assets that change"),
        Option::Text("--screenshot", "FILE.png", "write the last frame"),
        Option::Text("--report", "FILE.json", "write the tick count, state hash, draw calls and frame times"),
        Option::Text("--trace", "FILE.json", "write a trace that Perfetto opens"),
    };
}

Array<Option> RecordOptions() {
    return {
        Option::Text("--record", "FILE.xrec", "write a recording as it runs"),
        Option::Integer("--snapshot-every", "ticks between that recording's snapshots; by default 100", 1, 1'000'000),
    };
}

RunOptions ReadRunOptions(const Arguments& arguments) {
    return {.renderer = arguments.Text("--renderer"),
            .quality = arguments.Text("--quality"),
            .headless = arguments.Has("--headless"),
            .validate = arguments.Has("--validate"),
            .watch = arguments.Has("--watch"),
            .autoplay = arguments.Has("--autoplay"),
            .hasSeed = arguments.Has("--seed"),
            .seed = arguments.Integer("--seed"),
            .ticks = arguments.Integer("--ticks", UINT64_MAX),
            .threads = static_cast<uint32_t>(arguments.Integer("--threads")),
            .width = arguments.Width("--size"),
            .height = arguments.Height("--size"),
            .load = arguments.Text("--load"),
            .save = arguments.Text("--save"),
            .screenshot = arguments.Text("--screenshot"),
            .report = arguments.Text("--report"),
            .trace = arguments.Text("--trace"),
            .scripts = arguments.Text("--scripts"),
            .record = arguments.Text("--record"),
            .snapshotEvery = static_cast<uint32_t>(arguments.Integer("--snapshot-every")),
            .arguments = arguments,
            .gpu = arguments.Text("--gpu")};
}

Result<> Close(const Engine& engine) { return Check(xg_engine_destroy(engine.Id())); }

Result<> PlayToEnd(Engine& engine) {
    XG_TRY(engine.Run());
    const ScriptEngine scripts = engine.Scripts();
    const uint64_t errors = scripts.ErrorCount() + xg_local_error_count(engine.Id());
    // Under --watch, an error that has been mended since does not count.
    const bool hasFailed = engine.Options().watch ? HasDisabledModule(scripts) : errors > 0;
    XG_TRY(Close(engine));
    if (hasFailed) return Fail(Code::Failed, "the game had {} script error{}", errors, errors == 1 ? "" : "s");
    return {};
}

} // namespace xg::tool
