#include "fixture.h"

#include <map>

namespace fixture {
namespace {

using xg::Format;

std::string Joined(const std::vector<std::string>& items) {
    std::string list;
    for (const std::string& item : items) list += (list.empty() ? "" : ",") + item;
    return list;
}

std::string Base64(const std::string& bytes) {
    constexpr char kDigits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; ++i) group = group << 8 | (i < bytes.size() ? uint8_t(bytes[i]) : 0);
        for (size_t i = 0; i < 4; ++i) text += at + i <= bytes.size() ? kDigits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

std::string Members(const std::string& view, int componentType, const std::string& type, size_t valueCount) {
    const std::map<std::string, size_t> widths = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    return Format(R"("bufferView":{},"componentType":{},"type":"{}","count":{})", view, componentType, type,
                  valueCount / widths.at(type))
        .c_str();
}

} // namespace

std::string SolidPng(uint32_t rgba, uint32_t size) {
    std::vector<uint8_t> pixels;
    for (uint32_t at = 0; at < size * size * 4; ++at) pixels.push_back(static_cast<uint8_t>(rgba >> (24 - at % 4 * 8)));
    const test::TempDir folder;
    REQUIRE_OK(xg::WritePng(folder / "a.png", {size, size, pixels}));
    return test::ReadFile(folder / "a.png");
}

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
    const size_t at = text.find(from);
    REQUIRE_MESSAGE(at != std::string::npos, from);
    return text.replace(at, from.size(), to);
}

std::string Gltf::View(const std::string& bytes, const std::string& more) {
    views.emplace_back(
        Format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", buffer.size(), bytes.size(), more).c_str());
    buffer += bytes;
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return std::to_string(views.size() - 1);
}

std::string Gltf::Accessor(const std::string& members) {
    accessors.push_back("{" + members + "}");
    return std::to_string(accessors.size() - 1);
}

std::string Gltf::Floats(const std::string& type, const std::vector<float>& values) {
    return Accessor(Members(View(BytesOf(values)), 5126, type, values.size()));
}

std::string Gltf::Shorts(const std::string& type, const std::vector<uint16_t>& values) {
    return Accessor(Members(View(BytesOf(values)), 5123, type, values.size()));
}

std::string Gltf::Text(const std::string& members, const std::string& bufferUri) const {
    const std::string uri = bufferUri.empty() ? "" : R"(,"uri":")" + bufferUri + '"';
    return Format(
               R"({{"asset":{{"version":"2.0"}},"bufferViews":[{}],"accessors":[{}],{},"buffers":[{{"byteLength":{}{}}}]}})",
               Joined(views), Joined(accessors), members, buffer.size(), uri)
        .c_str();
}

std::string Gltf::Text(const std::string& members) const {
    return Text(members, "data:application/octet-stream;base64," + Base64(buffer));
}

std::string Gltf::Binary(const std::string& members) const {
    std::string json = Text(members, "");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto number = [](size_t value) { return BytesOf<uint32_t>({static_cast<uint32_t>(value)}); };
    return "glTF" + number(2) + number(28 + json.size() + buffer.size()) + number(json.size()) + "JSON" + json +
           number(buffer.size()) + std::string("BIN", 4) + buffer;
}

std::string Gltf::Triangle(const std::string& attributes, const std::string& primitive) {
    return R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":)" +
           Floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}) + attributes + "}" + primitive + "}]}]";
}

} // namespace fixture
