// What one program keeps on disk for one adapter: the recipes of its pipelines, their shaders, and compiled code.
#pragma once

#include <xg/render/backend.h>

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

namespace xg::gpu {

/// A file that is missing, damaged or of another version counts as empty. Two threads may use it.
class PipelineFile {
public:
    /// `identity` names the program, the backend and the adapter.
    explicit PipelineFile(StringView identity);
    PipelineFile(const PipelineFile&) = delete;
    PipelineFile& operator=(const PipelineFile&) = delete;

    /// An entry never changes while this is open, except by `save` with its key.
    const backend::CodeStore& Code() const { return code; }
    const backend::CodeStore& Shaders() const { return shaders; }
    /// How many times Code() had what was asked for.
    uint64_t CodeFound() const { return codeFound; }

    std::vector<std::vector<uint8_t>> Recipes() const;
    /// Also marks it as used in this run.
    void SaveRecipe(uint64_t key, Bytes recipe) { Save(Kind::Recipe, key, recipe); }

    /// If anything has changed. What the latest few runs have not used is left out. A failure is only logged.
    void Write();

private:
    enum class Kind : uint32_t { Recipe, Shader, Code };
    struct Entry {
        std::vector<uint8_t> bytes;
        uint32_t idleRuns = 0; ///< counting this one, until it is used
    };

    void Parse(Bytes contents);
    Bytes Load(Kind kind, uint64_t key);
    void Save(Kind kind, uint64_t key, Bytes bytes);
    template <Kind kKind>
    backend::CodeStore StoreOf();

    String path;
    backend::CodeStore code, shaders;
    std::atomic<uint64_t> codeFound = 0;

    mutable std::mutex mutex;
    std::map<std::pair<Kind, uint64_t>, Entry> entries;
    bool isChanged = false;
};

} // namespace xg::gpu
