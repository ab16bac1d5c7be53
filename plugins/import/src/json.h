// Checked reading of JSON. A value of the wrong shape is refused with its path, as in "nodes[3].scale".
#pragma once

#include "job.h"

#include <rapidjson/fwd.h>

#include <memory>
#include <vector>

namespace xg::importer {

/// A value, or the absence of one. It lasts as long as its JsonDocument.
class Json {
public:
    Json() = default;
    Json(const rapidjson::Value* value, String path) : value(value), path(std::move(path)) {}

    explicit operator bool() const { return value != nullptr; }
    const String& Path() const { return path; }
    bool IsText() const;
    bool IsArray() const;
    bool IsObject() const;
    bool IsFlag() const;

    /// Absent if the member is, or this is.
    Json operator[](StringView key) const;
    std::vector<StringView> Keys() const;
    /// Refuses a key that is not listed or that repeats.
    void AllowOnly(Span<const StringView> keys) const;

    /// Of an array; zero if absent.
    uint32_t Size() const;
    Json At(uint32_t index) const;
    std::vector<Json> Items() const;
    /// The item of `array` that this value is the index of.
    Json In(const Json& array) const { return array.At(Index(array.Size())); }

    // With no fallback, the value must be present.
    uint32_t Index(size_t count) const;
    uint32_t Whole(std::optional<uint32_t> fallback = {}) const;
    float Number(std::optional<float> fallback = {}) const;
    bool Flag(bool fallback = false) const;
    StringView Text(std::optional<StringView> fallback = {}) const;
    /// The position of this text among the choices.
    uint32_t Choice(Span<const StringView> choices, std::optional<uint32_t> fallback = {}) const;

    /// An array of as many numbers as T has floats. The last `optional` of them may be left out.
    template <class T>
    T Floats(T fallback, size_t optional = 0) const {
        ReadFloats({reinterpret_cast<float*>(&fallback), sizeof(T) / sizeof(float)}, optional);
        return fallback;
    }

    template <class... Arguments>
    [[noreturn]] void Reject(StringView format, const Arguments&... arguments) const {
        Refuse(Code::InvalidData, "{}{}{}", path, path.empty() ? "" : ": ", Format(format, arguments...));
    }

private:
    void Expect(bool holds, StringView what) const;
    void ReadFloats(Span<float> out, size_t optional) const;

    const rapidjson::Value* value = nullptr;
    String path;
};

class JsonDocument {
public:
    /// UTF-8, with or without a byte order mark, or UTF-16 with one.
    explicit JsonDocument(Bytes text);
    ~JsonDocument();

    Json Root() const;

private:
    std::unique_ptr<rapidjson::Document> document;
};

} // namespace xg::importer
