#include "../internal/log_repeats.h"
#include "test.h"

#include <xg/math/random.h>

#include <thread>

using namespace xg;
using internal::RepeatCounter;
using Lines = std::vector<std::string>;

namespace {

/// A log with a clock that the test turns.
struct TimedLog {
    void Write(StringView text, double now) {
        Wait(now);
        if (counter.Note(LogLevel::Warning, text, now)) lines.emplace_back(text);
    }
    void Wait(double now) { Add(counter.TakeDue(now)); }
    void End() { Add(counter.TakeAll()); }
    void Add(const std::vector<RepeatCounter::Line>& counts) {
        for (const RepeatCounter::Line& count : counts) lines.emplace_back(count.text.c_str());
    }

    RepeatCounter counter;
    Lines lines;
};

/// How often the lines say that the message came.
uint64_t TimesTold(const Lines& lines, const std::string& message) {
    const std::string counted = message + " (repeated ";
    uint64_t times = 0;
    for (const std::string& line : lines)
        times += line == message ? 1 : line.starts_with(counted) ? std::stoull(line.substr(counted.size())) : 0;
    return times;
}

} // namespace

TEST_CASE("warnings and errors that alternate are logged once each, and counted when the sink changes") {
    Lines lines;
    xg_log_set_sink([](void* to, LogLevel, StringView text) { static_cast<Lines*>(to)->emplace_back(text); }, &lines);
    for (int tick = 0; tick < 3; ++tick) {
        LogWarning("low");
        LogError("out\nof fuel");
        LogInfo("tick");
    }
    xg_log_set_sink(nullptr, nullptr);
    CHECK(lines == Lines{"low", "out\nof fuel", "tick", "tick", "tick", "low (repeated 2 more times)",
                         "out... (repeated 2 more times)"});

    const test::LogCapture next;
    LogWarning("low");
    CHECK(next.lines == Lines{"low"});
}

TEST_CASE("repeats from several threads are all counted") {
    const test::LogCapture log;
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads)
        thread = std::thread([] {
            for (int tick = 0; tick < 500; ++tick) LogWarning("late");
        });
    for (std::thread& thread : threads) thread.join();
    xg_log_set_sink(nullptr, nullptr);
    CHECK(log.lines.size() < 10);
    CHECK(TimesTold(log.lines, "late") == 2000);
}

TEST_CASE("a message that goes on is counted ever more seldom, and once more when it stops") {
    TimedLog log;
    constexpr int kTicks = 36'000; // an hour of them
    for (int tick = 0; tick < kTicks; ++tick) log.Write("stuck", tick / 10.0);
    CHECK(log.lines.size() == 11);
    CHECK(log.lines[1] == "stuck (repeated 99 more times)");
    log.Wait(3606);
    CHECK(TimesTold(log.lines, "stuck") == kTicks);
    log.Write("stuck", 3607);
    CHECK(log.lines.back() == "stuck");
}

TEST_CASE("no message is lost, whenever it comes") {
    Random random{4};
    TimedLog log;
    uint64_t times[20] = {};
    double now = 0;
    for (int count = 0; count < 20'000; ++count) {
        const uint32_t which = random.Below(1 + random.Below(20));
        ++times[which];
        log.Write(Format("m{}", which), now += random.Chance(0.001f) ? 7 : 0.02);
    }
    log.End();
    for (size_t which = 0; which < 20; ++which)
        CHECK(TimesTold(log.lines, Format("m{}", which).c_str()) == times[which]);
    CHECK(log.lines.size() < 4000);
}

TEST_CASE("at most 65,536 messages are remembered, until they stop") {
    TimedLog log;
    for (int round = 0; round < 2; ++round)
        for (int index = 0; index < 65'537; ++index) log.Write(Format("m{}", index), 0);
    CHECK(log.lines.size() == 65'538);
    for (int round = 0; round < 2; ++round) log.Write("later", 6);
    CHECK(std::ranges::count(log.lines, "later") == 1);
}
