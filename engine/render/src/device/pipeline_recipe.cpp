#include "pipeline_recipe.h"

#include "content_key.h"

#include <bit>
#include <cstring>
#include <functional>

namespace xg::gpu {
namespace {

/// Calls visit(field) for each fixed field. A new field of PipelineDesc goes here, with a new version of the file.
template <class Desc, class Visit>
void ForEachSetting(Desc& desc, Visit visit) {
    const auto each = [&](auto&... fields) { (visit(fields), ...); };
    for (auto& format : desc.targets.colors) visit(format);
    each(desc.targets.depth, desc.targets.samples, desc.topology, desc.cull, desc.clockwise, desc.blend);
    each(desc.depthTest, desc.depthWrite, desc.depthBias, desc.depthBiasSlope);
    each(desc.stencilTest, desc.stencilPass, desc.stencilFail, desc.stencilDepthFail, desc.stencilMask);
}

struct RecipeWriter {
    template <class T>
    void operator()(T value) {
        if constexpr (std::is_same_v<T, float>)
            words.push_back(std::bit_cast<uint32_t>(value));
        else
            words.push_back(static_cast<uint64_t>(value));
    }

    std::vector<uint64_t> words;
};

/// Gives zeros past the end.
struct RecipeReader {
    uint64_t Next() {
        uint64_t word = 0;
        isShort |= rest.size() < sizeof word;
        if (isShort) return 0;
        std::memcpy(&word, rest.data(), sizeof word);
        rest = rest.Slice(sizeof word);
        return word;
    }

    template <class T>
    void operator()(T& value) {
        if constexpr (std::is_same_v<T, float>)
            value = std::bit_cast<float>(static_cast<uint32_t>(Next()));
        else
            value = static_cast<T>(Next());
    }

    Bytes rest;
    bool isShort = false;
};

uint64_t KeyOfShader(Bytes blob) { return blob.empty() ? 0 : ContentKey(blob); }

std::vector<uint64_t> WordsOf(const PipelineDesc& desc) {
    RecipeWriter write;
    for (const Bytes& blob : {desc.vertexShader, desc.fragmentShader, desc.computeShader}) write(KeyOfShader(blob));
    ForEachSetting(desc, std::ref(write));
    write(desc.vertexBuffers.size());
    for (const auto& [stride, perInstance] : desc.vertexBuffers) {
        write(stride);
        write(perInstance);
    }
    write(desc.attributes.size());
    for (const auto& [location, format, offset, slot] : desc.attributes) {
        write(location);
        write(format);
        write(offset);
        write(slot);
    }
    return std::move(write.words);
}

} // namespace

PipelineRecipe::PipelineRecipe(const PipelineDesc& given)
    : desc(given), vertexShader(given.vertexShader.begin(), given.vertexShader.end()),
      fragmentShader(given.fragmentShader.begin(), given.fragmentShader.end()),
      computeShader(given.computeShader.begin(), given.computeShader.end()),
      vertexBuffers(given.vertexBuffers.begin(), given.vertexBuffers.end()),
      attributes(given.attributes.begin(), given.attributes.end()), name(given.name) {
    desc.vertexShader = vertexShader;
    desc.fragmentShader = fragmentShader;
    desc.computeShader = computeShader;
    desc.vertexBuffers = vertexBuffers;
    desc.attributes = attributes;
    desc.name = name;
}

uint64_t PipelineRecipe::KeyOf(const PipelineDesc& desc) {
    const std::vector<uint64_t> words = WordsOf(desc);
    return ContentKey(AsBytes(Span<const uint64_t>(words)));
}

std::vector<uint8_t> PipelineRecipe::Encode(const backend::CodeStore& store) const {
    for (const Bytes& blob : {desc.vertexShader, desc.fragmentShader, desc.computeShader})
        if (!blob.empty()) store.save(store.self, KeyOfShader(blob), blob);
    const std::vector<uint64_t> words = WordsOf(desc);
    const Bytes fields = AsBytes(Span<const uint64_t>(words));
    std::vector<uint8_t> bytes(fields.begin(), fields.end());
    bytes.insert(bytes.end(), desc.name.begin(), desc.name.end());
    return bytes;
}

std::unique_ptr<PipelineRecipe> PipelineRecipe::Decode(Bytes bytes, const backend::CodeStore& store) {
    RecipeReader read{bytes};
    std::vector<uint8_t> shaders[3];
    for (std::vector<uint8_t>& shader : shaders) {
        const uint64_t key = read.Next();
        if (key == 0) continue;
        const Bytes blob = store.load(store.self, key);
        if (blob.empty()) return nullptr;
        shader.assign(blob.begin(), blob.end());
    }
    PipelineDesc stored{.vertexShader = shaders[0], .fragmentShader = shaders[1], .computeShader = shaders[2]};
    ForEachSetting(stored, std::ref(read));

    std::vector<VertexBufferLayout> layouts;
    for (uint64_t left = read.Next(); left > 0 && !read.isShort; --left) {
        auto& [stride, perInstance] = layouts.emplace_back();
        read(stride);
        read(perInstance);
    }
    std::vector<VertexAttribute> inputs;
    for (uint64_t left = read.Next(); left > 0 && !read.isShort; --left) {
        auto& [location, format, offset, slot] = inputs.emplace_back();
        read(location);
        read(format);
        read(offset);
        read(slot);
    }
    if (read.isShort) return nullptr;
    stored.vertexBuffers = layouts;
    stored.attributes = inputs;
    stored.name = AsText(read.rest);
    return std::make_unique<PipelineRecipe>(stored);
}

} // namespace xg::gpu
