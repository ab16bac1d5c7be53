// The program that ./xge fuzz runs: libFuzzer, with the target that XGE_FUZZ_TARGET names.
#include "fuzz.h"

#include <xg/base/log.h>
#include <xg/platform.h>

#include <algorithm>
#include <cstdio>

using namespace fuzz;

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

static const Target* target = nullptr;

XG_EXPORT int LLVMFuzzerInitialize(int* argc, char*** argv) {
    for (const Target& candidate : Targets())
        if (GetEnvironment("XGE_FUZZ_TARGET") == candidate.name) target = &candidate;
    if (!target) {
        for (const Target& candidate : Targets()) std::puts(candidate.name);
        std::exit(GetEnvironment("XGE_FUZZ_TARGET").empty() ? 0 : 2);
    }

    // libFuzzer counts coverage only in libraries that are loaded before it starts, and stay.
    static Array<Module>& modules = *new Array<Module>;
    for (const char* name : {"lua", "physics", "net", "import", "zstd"}) modules.Push(*Module::Load(name));
    xg_log_set_sink([](void*, LogLevel, StringView) {}, nullptr);

    static std::string seeds = "-seed_inputs=";
    for (const std::string& file : SeedFiles(*target)) seeds += (seeds.ends_with('=') ? "" : ",") + file;
    static std::vector<char*> arguments(*argv, *argv + *argc);
    arguments.insert(arguments.end(), {seeds.data(), nullptr});
    ++*argc;
    *argv = arguments.data();
    return 0;
}

XG_EXPORT int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    target->run({data, size});
    return 0;
}

XG_EXPORT size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
    std::vector<uint8_t> file(data, data + size);
    MutateSealed(file, seed, [&](std::vector<uint8_t>& part) {
        const size_t before = part.size();
        part.resize(std::clamp<size_t>(before + 256, 1, maxSize));
        part.resize(LLVMFuzzerMutate(part.data(), std::min(before, part.size()), part.size()));
    });
    size = std::min(file.size(), maxSize);
    std::copy_n(file.begin(), size, data);
    return size;
}
