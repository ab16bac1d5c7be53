#include "element.h"

#include "../text.h"

#include <xg/base/utf8.h>

#include <rapidjson/error/en.h>

#include <algorithm>
#include <cmath>

namespace xg::importer::maps {
namespace {

constexpr double kLargestNumber = 1e9;

[[noreturn]] void RefuseSyntax(std::string_view text, size_t offset, StringView format, StringView cause) {
    const std::string_view before = text.substr(0, offset);
    Refuse(Code::InvalidData, "line {}, column {}: not valid {}: {}", std::ranges::count(before, '\n') + 1,
           before.size() - before.rfind('\n'), format, cause);
}

float Bounded(const char* key, double number) {
    if (std::abs(number) > kLargestNumber) Refuse(Code::InvalidData, "\"{}\" is {}, which is too large", key, number);
    return static_cast<float>(number);
}

} // namespace

Document::Document(Bytes file) {
    const std::string text = TextOf(file);
    isXml = Trimmed(text).starts_with('<');
    if (isXml) {
        // Old files may be Western European.
        const pugi::xml_encoding encoding = IsUtf8(text) ? pugi::encoding_utf8 : pugi::encoding_latin1;
        const pugi::xml_parse_result parsed = xml.load_buffer(text.data(), text.size(), pugi::parse_default, encoding);
        if (!parsed) RefuseSyntax(text, static_cast<size_t>(parsed.offset), "XML", parsed.description());
        return;
    }
    constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag |
                                rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
    json.Parse<kFlags>(text.data(), text.size());
    if (json.HasParseError())
        RefuseSyntax(text, json.GetErrorOffset(), "JSON", rapidjson::GetParseError_En(json.GetParseError()));
}

const rapidjson::Value* Element::Member(const char* key) const {
    if (!json) return nullptr;
    if (!json->IsObject()) Refuse(Code::InvalidData, "expected an object with \"{}\"", key);
    const auto found = json->FindMember(key);
    return found == json->MemberEnd() || found->value.IsNull() ? nullptr : &found->value;
}

bool Element::Has(const char* key) const { return xml.attribute(key) || Member(key); }

Element Element::operator[](const char* key) const { return xml ? Element(xml.child(key)) : Element(Member(key)); }

std::vector<Element> Element::All(const char* tag, const char* key) const {
    std::vector<Element> all;
    for (const pugi::xml_node child : xml.children(tag)) all.emplace_back(child);
    const rapidjson::Value* list = Member(key);
    if (!list) return all;
    if (!list->IsArray()) Refuse(Code::InvalidData, "\"{}\" must be an array", key);
    for (const rapidjson::Value& item : list->GetArray()) all.emplace_back(&item);
    return all;
}

std::string Element::Text(const char* key, std::string_view fallback) const {
    if (const pugi::xml_attribute attribute = xml.attribute(key)) return attribute.value();
    const rapidjson::Value* value = Member(key);
    if (!value) return std::string(fallback);
    if (!value->IsString()) Refuse(Code::InvalidData, "\"{}\" must be a string", key);
    return {value->GetString(), value->GetStringLength()};
}

double Element::Real(const char* key, std::optional<double> fallback) const {
    if (!Has(key)) {
        if (!fallback) Refuse(Code::InvalidData, "\"{}\" is missing", key);
        return *fallback;
    }
    const rapidjson::Value* value = Member(key);
    if (value && value->IsNumber()) return value->GetDouble();
    if (value && !value->IsString()) Refuse(Code::InvalidData, "\"{}\" must be a number", key);
    const std::string text = Text(key);
    const std::optional<double> number = NumberOf(Trimmed(text));
    if (!number) Refuse(Code::InvalidData, "\"{}\" must be a number, and is \"{}\"", key, text);
    return *number;
}

float Element::Number(const char* key, std::optional<float> fallback) const {
    return Bounded(key, Real(key, fallback));
}

int64_t Element::Whole(const char* key, int64_t least, int64_t most, std::optional<int64_t> fallback) const {
    if (fallback && !Has(key)) return *fallback;
    const double number = Real(key);
    if (number != std::floor(number) || number < static_cast<double>(least) || number > static_cast<double>(most))
        Refuse(Code::InvalidData, "\"{}\" must be a whole number from {} to {}, and is {}", key, least, most, number);
    return static_cast<int64_t>(number);
}

bool Element::Flag(const char* key, bool fallback) const {
    if (const pugi::xml_attribute attribute = xml.attribute(key)) return attribute.as_bool();
    const rapidjson::Value* value = Member(key);
    if (!value) return fallback;
    if (value->IsNumber()) return value->GetDouble() != 0;
    if (!value->IsBool()) Refuse(Code::InvalidData, "\"{}\" must be true or false", key);
    return value->GetBool();
}

float Element::NumberAt(const char* key, uint32_t index) const {
    const rapidjson::Value* list = Member(key);
    if (!list || !list->IsArray() || index >= list->Size() || !(*list)[index].IsNumber())
        Refuse(Code::InvalidData, "\"{}\" must be an array of at least {} numbers", key, index + 1);
    return Bounded(key, (*list)[index].GetDouble());
}

} // namespace xg::importer::maps
