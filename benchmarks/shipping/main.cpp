#include "bench.h"

#include <xg/base/log.h>
#include <xg/platform.h>

#include <cstdlib>

using namespace xg;

namespace {

double TimeToRun(Span<const StringView> arguments) {
    return bench::Seconds([&] {
        const Result<ProcessResult> run = RunProcess({.arguments = arguments});
        if (run && run->status == 0) return;
        LogError("{} failed: {}", arguments[0], run ? run->errors.View() : StringView(run.Message()));
        std::exit(1);
    });
}

/// Exports the sample, and gives its folder.
String Export(StringView sample, StringView target) {
    const String build = GetFolder(KnownFolder::Install), xge = JoinPath(build, "bin/xge");
    const String project = JoinPath(XGE_SAMPLES, sample),
                 out = Format("{}/benchmarks/shipping/{}-{}", build, sample, target);
    TimeToRun({xge.View(), "export", project.View(), "--target", target, "--out", out.View()});
    return out;
}

double MegabytesIn(StringView folder) {
    double bytes = 0;
    const Result<Array<String>> files = ListFilesBelow(folder);
    for (const String& file : *files) bytes += static_cast<double>(GetFileInfo(JoinPath(folder, file)).size);
    return bytes / 1e6;
}

void CountForWindows(StringView sample, double limit) {
    const String row = Format("the size of {} for Windows", sample);
    if (!bench::Selected(row.c_str())) return;
    if (IsFolder(JoinPath(GetFolder(KnownFolder::Install), "targets/windows"))) {
        bench::Count(row.c_str(), MegabytesIn(Export(sample, "windows")), limit, "MB");
    } else {
        LogWarning("{} is left out, because there is no Windows build", row);
    }
}

} // namespace

int main(int argc, char** argv) {
    bench::Begin("An exported game", argc, argv);
    const String out = Export("breakout", "linux"), game = JoinPath(out, "game");
    const String empty = JoinPath(GetFolder(KnownFolder::Install), "bin/bench_empty_program");
    bench::Count("the size of breakout", MegabytesIn(out), 30, "MB");
    CountForWindows("breakout", 30);
    CountForWindows("platformer", 70);
    bench::Compare(
        "start breakout with no renderer, tick once and exit", "an empty C program", bench::AtMost(100),
        [&] { return TimeToRun({game.View(), "--headless", "--renderer", "none", "--ticks", "1"}); },
        [&] { return TimeToRun({empty.View()}); }, 40);
}
