#include "json.h"

#include <rapidjson/document.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <cmath>

namespace xg::importer {
namespace {

String Listed(Span<const StringView> names) {
    String list;
    for (const StringView name : names) list += Format("{}{}", list.empty() ? "" : ", ", name);
    return list;
}

StringView TextOf(const rapidjson::Value& value) { return {value.GetString(), value.GetStringLength()}; }

template <class Encoding>
String FromUtf16(StringView text) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    rapidjson::EncodedInputStream<Encoding, rapidjson::MemoryStream> in(bytes);
    rapidjson::StringBuffer out;
    while (in.Peek() != 0)
        if (!rapidjson::Transcoder<Encoding, rapidjson::UTF8<>>::Transcode(in, out))
            Refuse(Code::InvalidData, "not valid UTF-16");
    return StringView(out.GetString(), out.GetSize());
}

} // namespace

JsonDocument::JsonDocument(Bytes bytes) : document(std::make_unique<rapidjson::Document>()) {
    StringView text = AsText(bytes);
    String converted;
    if (text.StartsWith("\xff\xfe")) text = converted = FromUtf16<rapidjson::UTF16LE<>>(text);
    if (text.StartsWith("\xfe\xff")) text = converted = FromUtf16<rapidjson::UTF16BE<>>(text);
    if (text.StartsWith("\xef\xbb\xbf")) text = text.Slice(3);

    // Parsing without recursion, so that no depth of nesting can overflow the stack.
    document->Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag>(text.data(), text.size());
    if (document->HasParseError()) {
        const std::string_view before = text.Slice(0, document->GetErrorOffset());
        Refuse(Code::InvalidData, "line {}, column {}: not valid JSON: {}",
               std::count(before.begin(), before.end(), '\n') + 1, before.size() - before.rfind('\n'),
               rapidjson::GetParseError_En(document->GetParseError()));
    }
}

JsonDocument::~JsonDocument() = default;

Json JsonDocument::Root() const { return {document.get(), ""}; }

void Json::Expect(bool holds, StringView what) const {
    if (!holds) Reject(value ? "expected {}" : "missing; expected {}", what);
}

bool Json::IsText() const { return value && value->IsString(); }
bool Json::IsArray() const { return value && value->IsArray(); }
bool Json::IsObject() const { return value && value->IsObject(); }
bool Json::IsFlag() const { return value && value->IsBool(); }

Json Json::operator[](StringView key) const {
    Json member(nullptr, path.empty() ? String(key) : Format("{}.{}", path, key));
    if (!value) return member;
    Expect(value->IsObject(), "an object");
    for (const auto& candidate : value->GetObject())
        if (TextOf(candidate.name) == key) member.value = &candidate.value;
    return member;
}

std::vector<StringView> Json::Keys() const {
    std::vector<StringView> keys;
    if (!value) return keys;
    Expect(value->IsObject(), "an object");
    for (const auto& member : value->GetObject()) keys.push_back(TextOf(member.name));
    return keys;
}

void Json::AllowOnly(Span<const StringView> allowed) const {
    const std::vector<StringView> keys = Keys();
    for (auto key = keys.begin(); key != keys.end(); ++key) {
        if (std::find(allowed.begin(), allowed.end(), *key) == allowed.end())
            Reject("unknown key '{}'; the keys are {}", *key, Listed(allowed));
        if (std::find(keys.begin(), key, *key) != key) Reject("the key '{}' appears twice", *key);
    }
}

uint32_t Json::Size() const {
    if (!value) return 0;
    Expect(value->IsArray(), "an array");
    return value->Size();
}

Json Json::At(uint32_t index) const {
    return {index < Size() ? &(*value)[index] : nullptr, Format("{}[{}]", path, index)};
}

std::vector<Json> Json::Items() const {
    constexpr uint32_t kLimit = 1 << 20;
    if (Size() > kLimit) Refuse(Code::LimitExceeded, "{}: {} items are past the limit of {}", path, Size(), kLimit);
    std::vector<Json> items;
    for (uint32_t index = 0; index < Size(); ++index) items.push_back(At(index));
    return items;
}

uint32_t Json::Index(size_t count) const {
    const uint32_t index = Whole();
    if (index >= count) Reject("index {} is out of range; there are {}", index, count);
    return index;
}

uint32_t Json::Whole(std::optional<uint32_t> fallback) const {
    if (!value && fallback) return *fallback;
    const double number = value && value->IsNumber() ? value->GetDouble() : -1; // 3.0 is as valid as 3
    Expect(number >= 0 && number <= UINT32_MAX && number == std::floor(number), "a whole number from 0 to 4294967295");
    return static_cast<uint32_t>(number);
}

float Json::Number(std::optional<float> fallback) const {
    if (!value && fallback) return *fallback;
    Expect(value && value->IsNumber() && IsFinite(value->GetFloat()), "a number");
    return value->GetFloat();
}

bool Json::Flag(bool fallback) const {
    if (!value) return fallback;
    Expect(value->IsBool(), "true or false");
    return value->GetBool();
}

StringView Json::Text(std::optional<StringView> fallback) const {
    if (!value && fallback) return *fallback;
    Expect(IsText(), "a string");
    return TextOf(*value);
}

uint32_t Json::Choice(Span<const StringView> choices, std::optional<uint32_t> fallback) const {
    if (!value && fallback) return *fallback;
    const StringView* found = IsText() ? std::find(choices.begin(), choices.end(), Text()) : choices.end();
    if (found == choices.end()) Expect(false, Format("one of {}", Listed(choices)));
    return static_cast<uint32_t>(found - choices.begin());
}

void Json::ReadFloats(Span<float> out, size_t optional) const {
    if (!value) return;
    if (!value->IsArray() || Size() > out.size() || Size() + optional < out.size())
        Expect(false, optional ? Format("{} to {} numbers", out.size() - optional, out.size())
                               : Format("{} numbers", out.size()));
    for (uint32_t index = 0; index < Size(); ++index) out[index] = At(index).Number();
}

} // namespace xg::importer
