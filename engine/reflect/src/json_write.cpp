#include "json_keys.h"
#include "schema.h"
#include "values.h"

#include <reflect/internal/json_reader.h>
#include <reflect/internal/json_writer.h>
#include <xg/base/utf8.h>
#include <xg/reflect/dynamic_object.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace xg::internal {
namespace {

/// Whether its JSON holds no object, and so fits on one line.
bool IsFlat(const TypeDesc& type) {
    if (IsSequence(type.kind)) return IsFlat(*type.element);
    if (type.kind != Kind::Struct) return type.kind != Kind::Json;
    return HasAny(type.flags, TypeFlags::Tuple);
}

/// The same for strict JSON, from an opening bracket.
bool IsFlatArray(const char* at, const char* end) {
    for (int depth = 0; at < end; ++at) {
        if (*at == '"')
            for (++at; at < end && *at != '"'; ++at) at += *at == '\\';
        if (at >= end || *at == '{') return false;
        if ((depth += (*at == '[') - (*at == ']')) == 0) break;
    }
    return true;
}

} // namespace

void AppendQuoted(std::string& out, StringView text) {
    out += '"';
    for (const char* at = text.begin(); at < text.end(); ++at) {
        const auto byte = static_cast<uint8_t>(*at);
        if (byte >= 128) {
            const size_t length = FirstCharacterSize({at, static_cast<size_t>(text.end() - at)});
            if (length) {
                out.append(at, length);
            } else {
                AppendUtf8(out, 0xFFFD);
            }
            at += length ? length - 1 : 0;
        } else if (byte >= ' ' && byte != '"' && byte != '\\') {
            out += *at;
        } else if (const size_t index = StringView("\"\\\b\f\n\r\t").Find({at, 1}); index != StringView::kNotFound) {
            out += {'\\', "\"\\bfnrt"[index]};
        } else {
            out += {'\\', 'u', '0', '0', "01"[byte >> 4], "0123456789abcdef"[byte & 15]};
        }
    }
    out += '"';
}

class ValueWriter {
public:
    explicit ValueWriter(JsonWriter& to) : writer(to), options(to.options) {
        if (options.unknown)
            for (const UnknownField& field : *options.unknown) unknown.emplace(field.path.View(), &field);
    }

    void Write(const TypeDesc& type, const void* value, const void* baseline) {
        if (writer.error.code != Code::Ok) return;
        if (NeedsPools(type.kind) && options.pools == PoolsId())
            return writer.Fail({Code::InvalidArgument, kNeedsPools});
        if (IsInteger(type.kind)) return WriteInteger(type, LoadBits(type, value));
        if (IsMap(type)) return WriteMap(type, value);
        if (IsSequence(type.kind)) return WriteSequence(type, value);
        switch (type.kind) {
        case Kind::Bool: return writer.Word(Load<uint8_t>(value) ? "true" : "false");
        case Kind::Float: return WriteReal(Load<float>(value));
        case Kind::Double: return WriteReal(Load<double>(value));
        case Kind::Enum: return WriteEnum(type, LoadBits(*type.element, value));
        case Kind::Entity: return WriteEntity(Load<Entity>(value));
        case Kind::Actor: return WriteReference(Load<ActorID>(value) ? ToString(Load<ActorID>(value)) : "");
        case Kind::Struct: return IsFlat(type) ? WriteTuple(type, value) : WriteStruct(type, value, baseline);
        case Kind::Json: return writer.Raw(TextOf(type, value, {}));
        case Kind::CString:
            if (!Load<const char*>(value)) return writer.Word("null");
            [[fallthrough]];
        default: return writer.WriteString(TextOf(type, value, options.pools));
        }
    }

private:
    template <class Number>
    void WriteNumber(Number value) {
        char digits[32];
        writer.Word({digits, static_cast<size_t>(std::to_chars(digits, std::end(digits), value).ptr - digits)});
    }

    template <class Real>
    void WriteReal(Real value) {
        if (std::isfinite(value)) return WriteNumber(value);
        writer.WriteString(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    }

    void WriteInteger(const TypeDesc& type, uint64_t bits) {
        IsSigned(type.kind) ? WriteNumber(static_cast<int64_t>(bits)) : WriteNumber(bits);
    }

    void WriteEnum(const TypeDesc& type, uint64_t bits) {
        if (!IsFlags(type)) {
            const Enumerator* named = FindEnumerator(type, bits);
            return named ? writer.WriteString(named->name) : WriteInteger(*type.element, bits);
        }
        writer.BeginArray(true);
        for (const Enumerator& flag : type.enumerators) {
            if (flag.value == 0 || (bits & flag.value) != flag.value) continue;
            writer.WriteString(flag.name);
            bits &= ~flag.value;
        }
        if (bits) WriteInteger(*type.element, bits);
        writer.End();
    }

    void WriteEntity(Entity entity) {
        String id;
        if (entity && options.writeEntity) {
            options.writeEntity(entity, &id);
        } else if (entity) {
            id = ToString(entity);
        }
        WriteReference(id);
    }

    void WriteReference(const String& id) { id.empty() ? writer.Word("null") : writer.WriteString(id); }

    void WriteSequence(const TypeDesc& type, const void* value) {
        const Items items = ItemsOf(type, value, options.pools);
        const TypeDesc& element = *type.element;
        // A reader starts each new item from its defaults.
        const bool omits = options.omitDefaults && type.kind != Kind::FixedArray && items.count > 0 && !IsFlat(element);
        const DynamicObject defaults = omits ? DynamicObject(element) : DynamicObject();
        const size_t pathLength = path.size();
        writer.BeginArray(IsFlat(element));
        for (size_t index = 0; index < items.count; ++index) {
            if (!unknown.empty()) path += '[' + std::to_string(index) + ']';
            Write(element, items[index], defaults.Data());
            path.resize(pathLength);
        }
        writer.End();
    }

    void WriteMap(const TypeDesc& type, const void* map) {
        const Items entries = ItemsOf(type, map, options.pools);
        const TypeDesc& key = KeyTypeOf(type);
        const FieldDesc& value = ValueFieldOf(type);
        if (NeedsPools(key.kind) && options.pools == PoolsId())
            return writer.Fail({Code::InvalidArgument, kNeedsPools});
        const bool isObject = HasNamedKeys(type), omits = options.omitDefaults && entries.count > 0;
        const DynamicObject defaults = omits ? DynamicObject(*value.type) : DynamicObject();
        const size_t pathLength = path.size();
        isObject ? writer.BeginObject() : writer.BeginArray();
        for (size_t index = 0; index < entries.count; ++index) {
            if (isObject) {
                const String name = NameOfKey(key, entries[index], options.pools);
                if (!unknown.empty() && !name.empty()) path.append(pathLength ? "." : "").append(name.View());
                writer.Key(name);
            } else {
                if (!unknown.empty()) path += '[' + std::to_string(index) + "].key";
                writer.BeginObject(IsFlat(key) && IsFlat(*value.type));
                writer.Key("key");
                Write(key, entries[index], nullptr);
                if (!unknown.empty()) path.replace(path.size() - 3, 3, "value");
                writer.Key("value");
            }
            Write(*value.type, value.In(entries[index]), defaults.Data());
            if (!isObject) writer.End();
            path.resize(pathLength);
        }
        writer.End();
    }

    void WriteTuple(const TypeDesc& type, const void* value) {
        if (unknown.contains(path)) return WriteStruct(type, value, nullptr);
        writer.BeginArray(true);
        for (const FieldDesc& field : type.fields) Write(*field.type, field.In(value), nullptr);
        writer.End();
    }

    void WriteStruct(const TypeDesc& type, const void* value, const void* baseline) {
        const size_t pathLength = path.size();
        writer.BeginObject();
        for (const FieldDesc& field : type.fields) {
            if (field.IsTransient()) continue;
            if (!unknown.empty()) path.append(pathLength ? "." : "").append(field.name.data(), field.name.size());
            const void* original = baseline ? field.In(baseline) : nullptr;
            if (!original || !SameValue(*field.type, field.In(value), original, options.pools) || HasUnknownBelow()) {
                writer.Key(field.name);
                Write(*field.type, field.In(value), original);
            }
            path.resize(pathLength);
        }
        for (auto [kept, end] = unknown.equal_range(path); kept != end; ++kept) {
            const FieldDesc* field = type.FindField(kept->second->key);
            if (field && !field->IsTransient()) continue; // the key was unknown when read, and is now a field
            writer.Key(kept->second->key);
            writer.Raw(kept->second->json);
        }
        writer.End();
    }

    bool HasUnknownBelow() const {
        const auto has = [&](const std::string& start) {
            const auto next = unknown.lower_bound(start);
            return next != unknown.end() && next->first.starts_with(start);
        };
        return !unknown.empty() && (unknown.contains(path) || has(path + '.') || has(path + '['));
    }

    JsonWriter& writer;
    const JsonOptions& options;
    std::multimap<std::string_view, const UnknownField*> unknown;
    std::string path; ///< kept only while there are unknown keys to place
};

void JsonWriter::BeforeValue() {
    if (std::exchange(afterKey, false) || levels.empty()) return;
    Level& level = levels.back();
    if (!std::exchange(level.isEmpty, false)) text += level.oneLine ? ", " : ",";
    if (!level.oneLine) text.append(1, '\n').append(levels.size() * 2, ' ');
}

void JsonWriter::Begin(char bracket, bool oneLine) {
    if (levels.size() == kMaxDepth)
        Fail(xg::Fail(Code::LimitExceeded, "nested deeper than the limit of {}", kMaxDepth));
    BeforeValue();
    text += bracket;
    const bool insideOneLine = !levels.empty() && levels.back().oneLine;
    levels.push_back({bracket == '{' ? '}' : ']', oneLine || insideOneLine || options.compact});
}

void JsonWriter::End() {
    const Level level = levels.back();
    levels.pop_back();
    if (!level.oneLine && !level.isEmpty) text.append(1, '\n').append(levels.size() * 2, ' ');
    text += level.closer;
}

void JsonWriter::Key(StringView key) {
    WriteString(key);
    text += ": ";
    afterKey = true;
}

void JsonWriter::Word(StringView word) {
    BeforeValue();
    text.append(word.data(), word.size());
}

void JsonWriter::WriteString(StringView value) {
    BeforeValue();
    AppendQuoted(text, value);
}

void JsonWriter::Write(const TypeDesc& type, const void* object, const void* baseline) {
    DynamicObject defaults;
    if (!baseline && options.omitDefaults && (type.construct || type.prototype)) defaults = DynamicObject(type);
    ValueWriter(*this).Write(type, object, baseline ? baseline : defaults.Data());
}

void JsonWriter::Raw(StringView json) {
    JsonReader loose(json.empty() ? "null" : json, {.file = "raw JSON"});
    const String strict = loose.ReadRaw();
    if (const Result<> checked = loose.Finish(); !checked) return Fail(checked.GetError());
    JsonReader reader(strict, {});
    Copy(reader, strict);
}

void JsonWriter::Copy(JsonReader& reader, StringView source) {
    const JsonReader::Token token = reader.Peek();
    if (token == JsonReader::Token::Array) {
        BeginArray(IsFlatArray(source.begin() + reader.ValuePlace(), source.end()));
        for (const auto scope = reader.BeginArray(); reader.NextItem(scope);) Copy(reader, source);
        End();
    } else if (StringView key; token == JsonReader::Token::Object) {
        BeginObject();
        for (const auto scope = reader.BeginObject(); reader.NextKey(scope, key);) {
            Key(key);
            Copy(reader, source);
        }
        End();
    } else {
        Word(reader.Skip());
    }
}

void JsonWriter::Fail(Error failure) {
    if (error.code == Code::Ok) error = std::move(failure);
}

Result<String> JsonWriter::Finish() {
    if (error.code != Code::Ok) return error;
    if (!options.compact) text += '\n';
    return String(text);
}

} // namespace xg::internal

using namespace xg;

Code xg_json_write(const TypeDesc* type, const void* object, String* out, const JsonOptions* options) {
    if (!type || !object) return Fail(Code::InvalidArgument, "writing JSON needs a type and an object");
    return Guard([&]() -> Result<> {
        internal::JsonWriter writer(options ? *options : JsonOptions());
        writer.Write(*type, object);
        XG_TRY_ASSIGN(const String text, writer.Finish());
        *out += text;
        return {};
    });
}
