#include "../../samples/platformer/tests/probed_copy.h"
#include "rows.h"

#include <xg/platform.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/interop.h>

#include <algorithm>

using namespace xg;

namespace {

constexpr float kStep = 1.0f / 60;

struct Position {
    Vec3 value;
};
struct Velocity {
    Vec3 value;
};

struct Caller : ScriptModule {
    Result<> Init(ScriptEngine*) override {
        XG_TRY_ASSIGN(work, DynamicSystem::Require(*this, "Bench::Work"));
        return {};
    }
    DynamicSystem work;
};

void Expect(const ResultBase& result) { XG_ASSERT(result, result.GetError().message.c_str()); }

Engine Open(StringView folder, const char* runtime, bool autoplay) {
    RunOptions options{.renderer = "none", .headless = true, .autoplay = autoplay};
    options.scripts = runtime;
    return *Engine::Create({.folder = folder, .options = options});
}

void LoopRows(const std::string& name, const char* runtime) {
    const std::string rows[] = {"C# query per entity, " + name, "C# query by vectors, " + name,
                                "C# call of a C function, " + name, "C# call of a system's method, " + name};
    if (std::ranges::none_of(rows, bench::Selected)) return;
    const Engine engine = Open(XGE_CSHARP_BENCH, runtime, false);
    ScriptEngine scripts = engine.Scripts();
    const Caller* caller = scripts.Get<Caller>(*scripts.Add<Caller>(scripts.Find("/Rows")));
    const auto timed = [&](const char* method, double share = 1) -> bench::Run {
        return [=] { return share * bench::Seconds([&] { Expect(caller->work.Call(method, kStep)); }); };
    };

    ecs::World world;
    auto& entities = world.Get<ecs::Entities>();
    entities.CreateMany(1'000'000, Position{}, Velocity{{1, 2, 3}});
    const auto native = [&] {
        return bench::Seconds(
            [&] { entities.ForEach([](Position& p, const Velocity& v) { p.value += v.value * kStep; }); });
    };
    bench::Compare(rows[0], "C# arrays", bench::AtMost(1.15), timed("MoveEach"), timed("MoveArrays"), 60);
    bench::Compare(rows[1], "C++ query", bench::AtMost(1.3), timed("MoveVectors"), native, 60);
    bench::Compare(rows[2], "bare P/Invoke", bench::AtMost(2), timed("CallFunction", 1e-6), timed("CallEmpty", 1e-6));
    bench::Compare(rows[3], "bare P/Invoke", bench::AtMost(2), timed("CallSystem", 1e-6), timed("CallEmpty", 1e-6));
}

void AllocationRow(const std::string& name, const char* runtime, StringView folder) {
    constexpr int kTicks = 5000;
    const std::string work = "C# allocation in a tick of platformer, " + name;
    if (!bench::Selected(work)) return;
    Engine engine = Open(folder, runtime, true);
    for (int tick = 0; tick < kTicks; ++tick) Expect(engine.Tick());
    const ScriptEngine scripts = engine.Scripts();
    XG_ASSERT(scripts.ErrorCount() == 0, "a module failed");
    const void* bytes = xg_script_fields(scripts.Id(), scripts.Find("/AllocationProbe"), HashName("AllocationProbe"));
    bench::Count(work, static_cast<double>(*static_cast<const int64_t*>(bytes)) / kTicks, 0, "bytes");
}

/// Both sides build the same edit to a method. dotnet keeps its compiler server and has already restored.
void EditRow(StringView folder, StringView artifacts) {
    const std::string work = "C# edit to running code in platformer";
    if (!bench::Selected(work)) return;
    const String player = JoinPath(folder, "code/Player.cs"), original = *ReadTextFile(player);
    const size_t at = original.View().Find("0.12f") + 4;
    int edits = 0;
    const auto edit = [&] {
        Expect(
            WriteTextFile(player, Format("{}{}{}", original.View().Slice(0, at), ++edits, original.View().Slice(at))));
    };
    const auto dotnet = [&](std::initializer_list<StringView> arguments) {
        const ProcessResult built =
            *RunProcess({.arguments = arguments, .environment = {Format("ArtifactsPath={}", artifacts)}});
        XG_ASSERT(built.status == 0, built.output.c_str());
    };

    Engine engine = Open(folder, "coreclr", true);
    const auto reload = [&] {
        edit();
        return bench::Seconds([&] {
            Expect(engine.Reload("coreclr"));
            Expect(engine.Tick());
        });
    };
    const auto build = [&] {
        edit();
        return bench::Seconds([&] { dotnet({"dotnet", "build", folder, "--no-restore"}); });
    };
    dotnet({"dotnet", "restore", folder});
    bench::Compare(work, "warm dotnet build", bench::AtMost(0.5), reload, build, 8);
    dotnet({"dotnet", "build-server", "shutdown", "--vbcscompiler"});
    Expect(WriteTextFile(player, original));
}

} // namespace

void CSharpRows() {
    const String scratch = JoinPath(GetFolder(KnownFolder::Install), "benchmarks/scripts/scratch");
    const String copy = JoinPath(scratch, "platformer");
    Expect(CopyWithProbe(JoinPath(XGE_SAMPLES, "platformer"), copy));
    for (const auto& [name, runtime] : {std::pair("CoreCLR", "coreclr"), std::pair("NativeAOT", "nativeaot")}) {
        LoopRows(name, runtime);
        AllocationRow(name, runtime, copy);
    }
    EditRow(copy, JoinPath(scratch, "artifacts"));
    SwapRow("C# swap in platformer, the longest of 10", "platformer", "coreclr");
}
