#include <tasks/internal/gpu_trace.h>
#include <xg/base/log.h>
#include <xg/base/utf8.h>
#include <xg/tasks/profile.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <mutex>
#include <vector>

#ifdef XG_TRACY
#include <tracy/TracyC.h>
#endif

using namespace xg;

namespace {

constexpr size_t kMaxZones = 1'000'000;

struct ThreadLabel {
    uint32_t number = 0;
    uint32_t listedInTrace = 0;
    char name[32] = {};
};
thread_local ThreadLabel threadLabel;

void AppendQuoted(String& json, StringView text) {
    json += "\"";
    for (const char& c : text) {
        if (c == '"' || c == '\\') json += "\\";
        if (static_cast<uint8_t>(c) >= 0x20) {
            json += StringView(&c, 1);
        } else {
            json += Format("\\u00{}{}", c >> 4, "0123456789abcdef"[c & 15]);
        }
    }
    json += "\"";
}

/// One lock serves all threads: zones are meant for work of microseconds and more.
class Recorder {
public:
    bool IsRecording() const { return recording.load(std::memory_order_relaxed); }

    Code Start() {
        const std::lock_guard lock(mutex);
        if (recording) return Fail(Code::InvalidState, "a trace is being recorded already");
        ++traceNumber;
        started = std::chrono::steady_clock::now();
        gpuTime = 0;
        recording = true;
        return Code::Ok;
    }

    uint64_t Begin(StringView name) {
        const std::lock_guard lock(mutex);
        if (!recording || zones.size() == kMaxZones) return 0;
        List(threadLabel);
        zones.push_back({names.size(), name.size(), threadLabel.number, Microseconds()});
        names += name;
        return uint64_t{traceNumber} << 32 | (zones.size() - 1);
    }

    void End(uint64_t token) {
        const std::lock_guard lock(mutex);
        if (recording && token >> 32 == traceNumber) zones[static_cast<uint32_t>(token)].end = Microseconds();
    }

    uint32_t Current() {
        if (!IsRecording()) return 0;
        const std::lock_guard lock(mutex);
        return traceNumber;
    }

    void AddGpuZone(StringView name, double microseconds) {
        constexpr double kGap = 0.01; // or rounding could put one inside the other
        const std::lock_guard lock(mutex);
        if (!recording || zones.size() == kMaxZones) return;
        List(gpuLabel);
        const double begin = std::max(gpuTime + kGap, Microseconds());
        gpuTime = begin + microseconds;
        zones.push_back({names.size(), name.size(), gpuLabel.number, begin, gpuTime});
        names += name;
    }

    void AddCount(const char* name, uint64_t value) {
        const std::lock_guard lock(mutex);
        if (recording && counts.size() < kMaxZones) counts.push_back({name, Microseconds(), value});
    }

    Code Stop(String& json) {
        const std::lock_guard lock(mutex);
        if (!recording) return Fail(Code::InvalidState, "no trace is being recorded");
        recording = false;
        if (zones.size() == kMaxZones) LogWarning("the trace holds only its first {} zones", kMaxZones);
        json = ToJson();
        zones = std::vector<ZoneRecord>();
        threads.clear();
        counts = std::vector<CountRecord>();
        names = {};
        return Code::Ok;
    }

private:
    struct ZoneRecord {
        size_t nameStart, nameSize;
        uint32_t thread;
        double begin;
        double end = -1; ///< until the zone closes
    };

    struct CountRecord {
        const char* name;
        double time;
        uint64_t value;
    };

    void List(ThreadLabel& label) {
        if (label.number == 0) label.number = ++threadsSeen;
        if (std::exchange(label.listedInTrace, traceNumber) != traceNumber) threads.push_back(label);
    }

    double Microseconds() const {
        return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - started).count();
    }

    String ToJson() const {
        const double now = Microseconds();
        String json = "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
                      R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"XGE"}})";
        for (const ThreadLabel& thread : threads) {
            json += ",\n";
            json += Format(R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":)", thread.number);
            AppendQuoted(json, thread.name[0] ? String(thread.name) : Format("Thread {}", thread.number));
            json += "}}";
        }
        for (const ZoneRecord& zone : zones) {
            json += ",\n";
            json += Format(R"({{"ph":"X","pid":1,"tid":{},"ts":{:.3},"dur":{:.3},"name":)", zone.thread, zone.begin,
                           (zone.end < 0 ? now : zone.end) - zone.begin);
            AppendQuoted(json, names.View().Slice(zone.nameStart, zone.nameSize));
            json += "}";
        }
        for (const CountRecord& count : counts) {
            json += ",\n";
            json += Format(R"({{"ph":"C","pid":1,"ts":{:.3},"name":"{}","args":{{"count":{}}}}})", count.time,
                           count.name, count.value);
        }
        json += "\n]}\n";
        return json;
    }

    std::atomic<bool> recording = false;
    std::mutex mutex;
    uint32_t traceNumber = 0;
    uint32_t threadsSeen = 0;
    std::chrono::steady_clock::time_point started;
    std::vector<ZoneRecord> zones;
    std::vector<ThreadLabel> threads;
    std::vector<CountRecord> counts;
    ThreadLabel gpuLabel{.name = "GPU"};
    double gpuTime = 0; ///< where its latest zone ends
    String names;
};

Recorder recorder;

} // namespace

uint32_t internal::CurrentTrace() { return recorder.Current(); }
void internal::TraceGpuZone(StringView name, double milliseconds) { recorder.AddGpuZone(name, milliseconds * 1000); }
void internal::TraceCount(const char* name, uint64_t value) { recorder.AddCount(name, value); }

void xg_zone_begin(StringView name, [[maybe_unused]] const char* file, [[maybe_unused]] uint32_t line,
                   ZoneToken* token) {
    *token = {recorder.IsRecording() ? recorder.Begin(name) : 0};
#ifdef XG_TRACY
    // Tracy gets copies of the strings, since a module may unload before they are sent.
    const uint64_t site = ___tracy_alloc_srcloc(line, file, std::strlen(file), name.data(), name.size(), 0);
    const TracyCZoneCtx zone = ___tracy_emit_zone_begin_alloc(site, 1);
    token->tracy = zone.active ? uint64_t{1} << 32 | zone.id : 0;
#endif
}

void xg_zone_end(const ZoneToken* token) {
#ifdef XG_TRACY
    if (token->tracy) ___tracy_emit_zone_end({static_cast<uint32_t>(token->tracy), 1});
#endif
    if (token->trace) recorder.End(token->trace);
}

void xg_profile_mark_frame() {
#ifdef XG_TRACY
    ___tracy_emit_frame_mark(nullptr);
#endif
}

void xg_profile_name_thread(StringView name) {
    const size_t size = TruncateUtf8(name, sizeof threadLabel.name - 1).size();
    std::memcpy(threadLabel.name, name.data(), size);
    threadLabel.name[size] = 0;
#ifdef XG_TRACY
    ___tracy_set_thread_name(threadLabel.name);
#endif
}

Code xg_trace_start() { return recorder.Start(); }

Code xg_trace_stop(String* json) {
    return Guard([&] { return recorder.Stop(*json); });
}
