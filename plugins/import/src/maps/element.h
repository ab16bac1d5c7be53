// Tiled stores one model as XML or as JSON. An Element reads either, and LDtk's JSON too.
#pragma once

#include "../job.h"

#include <pugixml.hpp>
#include <rapidjson/document.h>

#include <string>
#include <vector>

namespace xg::importer::maps {

/// Calls `work`, and puts `place` before the message of whatever it refuses.
template <class Work>
auto Within(StringView place, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        Refuse(error.code, "{}: {}", place, error.message);
    }
}

/// An XML element, a JSON value, or neither. A key is an attribute or a member. It lasts as long as its Document.
class Element {
public:
    Element() = default;
    explicit Element(pugi::xml_node node) : xml(node) {}
    explicit Element(const rapidjson::Value* value) : json(value && !value->IsNull() ? value : nullptr) {}

    explicit operator bool() const { return xml || json; }

    bool Has(const char* key) const;
    /// A child element or a member.
    Element operator[](const char* key) const;
    /// The children named `tag`, or the items of the array under `key`.
    std::vector<Element> All(const char* tag, const char* key) const;
    std::vector<Element> All(const char* key) const { return All(key, key); }

    std::string Text(const char* key, std::string_view fallback = {}) const;
    // With no fallback, the key must be there.
    double Real(const char* key, std::optional<double> fallback = {}) const;
    /// Within a billion of zero.
    float Number(const char* key, std::optional<float> fallback = {}) const;
    int64_t Whole(const char* key, int64_t least, int64_t most, std::optional<int64_t> fallback = {}) const;
    bool Flag(const char* key, bool fallback = false) const;
    /// One of a JSON array of numbers.
    float NumberAt(const char* key, uint32_t index) const;

    pugi::xml_node xml;
    const rapidjson::Value* json = nullptr;

private:
    const rapidjson::Value* Member(const char* key) const;
};

/// Tells XML from JSON by the contents.
class Document {
public:
    explicit Document(Bytes file);

    Element Root() const { return isXml ? Element(xml.document_element()) : Element(&json); }

private:
    bool isXml = false;
    pugi::xml_document xml;
    rapidjson::Document json;
};

} // namespace xg::importer::maps
