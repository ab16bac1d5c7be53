// Fills reflected values from a JsonReader.
#include "json_keys.h"
#include "names.h"
#include "schema.h"
#include "values.h"

#include <platform/internal/confinement.h>
#include <reflect/internal/json_reader.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <unordered_set>

namespace xg::internal {
namespace {

using Token = JsonReader::Token;

/// Which of a struct's fields have been read.
class FieldSet {
public:
    bool Insert(size_t index) {
        if (index >= 64 && rest.size() < index / 64) rest.resize(index / 64);
        uint64_t& word = index < 64 ? first : rest[index / 64 - 1];
        const uint64_t bit = uint64_t{1} << index % 64;
        return !(std::exchange(word, word | bit) & bit);
    }

private:
    uint64_t first = 0;
    std::vector<uint64_t> rest;
};

/// The digits with no sign, point, exponent or leading zeros.
std::string SignificantDigits(StringView number) {
    std::string digits;
    for (const char c : number) {
        if (c == 'e' || c == 'E') break;
        if (c > '0' || (c == '0' && !digits.empty())) digits += c;
    }
    return digits;
}

/// Reads "12v3" or "1:42".
template <class Left, class Right>
bool ParsePair(StringView text, char separator, Left& left, Right& right) {
    const auto [middle, leftError] = std::from_chars(text.begin(), text.end(), left);
    if (leftError != std::errc() || middle == text.end() || *middle != separator) return false;
    const auto [end, rightError] = std::from_chars(middle + 1, text.end(), right);
    return rightError == std::errc() && end == text.end();
}

} // namespace

/// With no destination it only checks. A bad value is reported and skipped.
class ValueReader {
public:
    explicit ValueReader(JsonReader& from) : reader(from), rootDepth(from.depth) {}

    void Read(const TypeDesc& type, void* to, const FieldMeta* range) {
        if (type.kind == Kind::Float) return ReadReal<float>(to, range);
        if (type.kind == Kind::Struct) return ReadStruct(type, to, range);
        if (IsInteger(type.kind)) return ReadInteger(type, to, range);
        if (NeedsPools(type.kind) && reader.options.pools == PoolsId()) {
            reader.Fail(reader.ValuePlace(), kNeedsPools, Code::InvalidArgument);
            return;
        }
        if (IsKeyed(type)) return ReadKeyed(type, to, range);
        if (IsSequence(type.kind)) return ReadSequence(type, to, range);
        switch (type.kind) {
        case Kind::Bool: return ReadBool(to);
        case Kind::Double: return ReadReal<double>(to, range);
        case Kind::Enum: return ReadEnum(type, to);
        case Kind::Entity: return ReadEntity(to);
        case Kind::Actor: return ReadActor(to);
        case Kind::Json: return ReadRaw(static_cast<RawJson*>(to));
        default: return ReadText(type, to);
        }
    }

private:
    using Number = JsonReader::Number;

    XG_NOINLINE void Mismatch(StringView expected) {
        const size_t place = reader.ValuePlace();
        const Token token = reader.Peek();
        const StringView text = reader.Skip();
        const StringView found = token == Token::Object                       ? "an object"
                                 : token == Token::Array                      ? "an array"
                                 : token == Token::String && text.size() > 40 ? "a string"
                                                                              : text.Slice(0, 40);
        reader.Report(place, Format("expected {}, found {}", expected, found));
    }

    XG_NOINLINE void Reject(const Number& number, StringView problem) {
        const auto place = static_cast<size_t>(number.text.data() - reader.first);
        reader.Report(place, Format("{} {}", number.text.Slice(0, 40), problem));
    }

    template <class Real>
    bool InRange(const Number& number, Real value, const FieldMeta* range) {
        // The ends are rounded as the value was, so that 0.1 is inside a float's range that ends at 0.1.
        if (!range || (value >= static_cast<Real>(range->minimum) && value <= static_cast<Real>(range->maximum)))
            return true;
        const auto shown = [](double end) { // 4000000, and not 4e+06
            return std::abs(end) < 1e15 && end == std::floor(end) ? Format("{}", int64_t(end)) : Format("{}", end);
        };
        Reject(number, Format("is outside the range {} to {}", shown(range->minimum), shown(range->maximum)));
        return false;
    }

    /// One exact operation on two exact doubles rounds correctly. Rounding that again to a float is right too, unless
    /// it fell halfway between two floats.
    template <class Real>
    static bool ConvertQuickly(const Number& number, Real& value) {
        static constexpr double kPowers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                             1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
        if (number.tooManyDigits || number.digits >> 53 || number.exponent < -22 || number.exponent > 22) return false;
        const auto digits = static_cast<double>(static_cast<int64_t>(number.digits));
        const double exact =
            number.exponent < 0 ? digits / kPowers[-number.exponent] : digits * kPowers[number.exponent];
        if (sizeof(Real) == sizeof(float) && (std::bit_cast<uint64_t>(exact) & 0x1FFFFFFF) == 0x10000000) return false;
        value = static_cast<Real>(number.negative ? -exact : exact);
        return true;
    }

    template <class Real>
    XG_NOINLINE bool ConvertSlowly(const Number& number, Real& value) {
        if (std::from_chars(number.text.begin(), number.text.end(), value).ec == std::errc()) return true;
        value = number.negative ? -Real() : Real();
        if (number.exponent + static_cast<int64_t>(SignificantDigits(number.text).size()) < 0) return true; // underflow
        Reject(number, Format("is too large for a {}", TypeName<Real>()));
        return false;
    }

    template <class Real>
    void ReadReal(void* to, const FieldMeta* range) {
        if (reader.Peek() != Token::Number) return ReadNonFinite<Real>(to, range);
        Number number;
        Real value;
        if (!reader.ScanNumber(number)) return;
        if ((ConvertQuickly(number, value) || ConvertSlowly(number, value)) && InRange(number, value, range))
            Store(to, value);
    }

    template <class Real>
    XG_NOINLINE void ReadNonFinite(void* to, const FieldMeta* range) {
        using Limits = std::numeric_limits<Real>;
        const char* const start = reader.at;
        const Real value = reader.TakeWord("\"NaN\"")         ? Limits::quiet_NaN()
                           : reader.TakeWord("\"Infinity\"")  ? Limits::infinity()
                           : reader.TakeWord("\"-Infinity\"") ? -Limits::infinity()
                                                              : 0;
        if (reader.at == start) return Mismatch("a number");
        if (InRange({{start, static_cast<size_t>(reader.at - start)}}, value, range)) Store(to, value);
    }

    /// Accepts any spelling of a whole number, such as 1.0 or 1e3.
    std::optional<Integer> TakeInteger(const TypeDesc& type, Number& number) {
        if (!reader.ScanNumber(number)) return {};
        Integer value{number.digits, number.negative};
        bool fits = true;
        if (number.exponent != 0 || number.tooManyDigits) {
            std::string digits = SignificantDigits(number.text);
            int64_t exponent = digits.empty() ? 0 : number.exponent;
            for (; exponent < 0 && digits.back() == '0'; ++exponent) digits.pop_back();
            if (exponent < 0) {
                Reject(number, "is not a whole number");
                return std::nullopt;
            }
            digits = "0" + digits + std::string(static_cast<size_t>(std::min<int64_t>(exponent, 20)), '0');
            fits = std::from_chars(digits.data(), digits.data() + digits.size(), value.magnitude).ec == std::errc();
        }
        if (fits && value.Fits(type)) return value;
        const uint64_t largest = Integer::Largest(type);
        const Integer smallest = IsSigned(type.kind) ? Integer{largest + 1, true} : Integer();
        Reject(number, Format("is outside the range of {}, {} to {}", NameOf(type), smallest, largest));
        return std::nullopt;
    }

    void ReadInteger(const TypeDesc& type, void* to, const FieldMeta* range) {
        if (reader.Peek() != Token::Number) return Mismatch("a whole number");
        Number number;
        const std::optional<Integer> value = TakeInteger(type, number);
        if (value && InRange(number, value->Real(), range)) StoreBits(type, to, value->Bits());
    }

    void ReadBool(void* to) {
        reader.SkipSpace();
        const bool value = reader.TakeWord("true");
        value || reader.TakeWord("false") ? Store(to, value) : Mismatch("true or false");
    }

    std::optional<uint64_t> TakeEnumerator(const TypeDesc& type) {
        const size_t place = reader.ValuePlace();
        if (Number number; reader.Peek() == Token::Number) {
            const std::optional<Integer> value = TakeInteger(*type.element, number);
            return value ? std::optional(value->Bits()) : std::nullopt;
        }
        if (reader.Peek() != Token::String) {
            Mismatch(Format("a name from {}", type.name));
            return std::nullopt;
        }
        const StringView name = reader.ReadString();
        if (const Enumerator* found = FindEnumerator(type, name)) return found->value;
        std::vector<StringView> names;
        for (const Enumerator& enumerator : type.enumerators) names.push_back(enumerator.name);
        reader.Report(place, Format("{} has no \"{}\"{}", type.name, name, Suggestion(name, names)));
        return {};
    }

    void ReadEnum(const TypeDesc& type, void* to) {
        if (IsFlags(type) && reader.Peek() == Token::Array) {
            uint64_t bits = 0;
            for (const auto scope = reader.BeginArray(); reader.NextItem(scope);)
                bits |= TakeEnumerator(type).value_or(0);
            StoreBits(type, to, bits);
        } else if (const std::optional<uint64_t> bits = TakeEnumerator(type)) {
            StoreBits(type, to, *bits);
        }
    }

    /// Empty for null, which makes the reference null.
    template <class Reference>
    std::optional<StringView> TakeReference(void* to) {
        if (reader.Peek() == Token::String) return reader.ReadString();
        reader.TakeWord("null") ? Store(to, Reference()) : Mismatch("a string or null");
        return {};
    }

    void ReadEntity(void* to) {
        const size_t place = reader.ValuePlace();
        const std::optional<StringView> id = TakeReference<Entity>(to);
        if (!id || !reader.Ok()) return;
        Entity entity;
        if (reader.options.readEntity) {
            const Code code = reader.options.readEntity(*id, &entity);
            if (code != Code::Ok) return reader.Report(place, String(xg_error_message()), code);
        } else if (!ParsePair(*id, 'v', entity.index, entity.generation)) {
            return reader.Report(place, "expected an entity such as \"12v3\"");
        }
        Store(to, entity);
    }

    void ReadActor(void* to) {
        const size_t place = reader.ValuePlace();
        const std::optional<StringView> id = TakeReference<ActorID>(to);
        if (!id) return;
        uint16_t prefix = 0;
        uint64_t counter = 0;
        if (!ParsePair(*id, ':', prefix, counter) || counter >> ActorID::kCounterBits)
            return reader.Report(place, "expected an actor such as \"1:42\"");
        Store(to, ActorID{uint64_t{prefix} << ActorID::kCounterBits | counter});
    }

    void ReadText(const TypeDesc& type, void* to) {
        const size_t place = reader.ValuePlace();
        if (reader.Peek() != Token::String) {
            const bool nullable = type.kind == Kind::CString || type.kind == Kind::Asset;
            return nullable && reader.TakeWord("null") ? StoreBits(type, to, 0) : Mismatch("a string");
        }
        const StringView text = reader.ReadString();
        if (type.kind == Kind::Asset && !internal::StaysInside(text))
            return reader.Report(place, Format("\"{}\" is outside the folder of assets", text));
        if (reader.Ok()) Require(place, StoreText(type, to, text, reader.options.pools));
    }

    void ReadRaw(RawJson* to) {
        if (!to) {
            reader.Skip();
            return;
        }
        reader.Locate(reader.ValuePlace(), to->line, to->column);
        const StringView written = reader.Skip();
        to->text = written == "null" ? StringView() : written;
    }

    void ReadSequence(const TypeDesc& type, void* to, const FieldMeta* range) {
        if (reader.Peek() != Token::Array) return Mismatch("an array");
        const size_t place = reader.ValuePlace();
        const TypeDesc& element = *type.element;
        SequenceBuilder builder(type, to);
        size_t count = 0;
        for (const auto scope = reader.BeginArray(); reader.NextItem(scope); ++count)
            Read(element, builder.Next(), range);
        if (type.kind == Kind::FixedArray && count > type.count)
            reader.Report(place, Format("expected at most {} values, found {}", type.count, count));
        Require(place, builder.Finish(reader.options.pools));
    }

    /// A range applies to the values of a map, and to the keys of a set.
    XG_NOINLINE void ReadKeyed(const TypeDesc& type, void* to, const FieldMeta* range) {
        const bool takesObject = IsMap(type) && HasNamedKeys(type);
        const bool isObject = takesObject && reader.Peek() == Token::Object;
        if (!isObject && reader.Peek() != Token::Array) return Mismatch(takesObject ? "an object" : "an array");
        const size_t place = reader.ValuePlace();
        SequenceBuilder builder(type, to);
        SeenKeys seen;
        if (isObject) {
            StringView name;
            for (const auto scope = reader.BeginObject(); reader.NextKey(scope, name);)
                ReadNamedEntry(type, name, builder.Next(), range, seen);
        } else {
            for (const auto scope = reader.BeginArray(); reader.NextItem(scope);)
                IsMap(type) ? ReadEntry(type, builder.Next(), range, seen) : ReadKey(type, builder.Next(), range, seen);
        }
        Require(place, builder.Finish(reader.options.pools));
    }

    void ReadNamedEntry(const TypeDesc& map, StringView name, void* entry, const FieldMeta* range, SeenKeys& seen) {
        const TypeDesc& key = KeyTypeOf(map);
        if (NeedsPools(key.kind) && reader.options.pools == PoolsId()) {
            reader.Fail(reader.KeyPlace(), kNeedsPools, Code::InvalidArgument);
        } else if (IsTextual(key.kind)) {
            if (!seen.AddText(name)) return Duplicate(name);
            Require(reader.KeyPlace(), StoreText(key, entry, name, reader.options.pools));
        } else if (const Result<uint64_t> number = NumberOfKey(key, name)) {
            if (!seen.AddNumber(*number)) return Duplicate(name);
            StoreBits(key, entry, *number);
        } else {
            reader.Report(reader.KeyPlace(), number.Message());
        }
        ReadField(ValueFieldOf(map), entry, range);
    }

    /// {"key": ..., "value": ...}
    void ReadEntry(const TypeDesc& map, void* entry, const FieldMeta* range, SeenKeys& seen) {
        if (reader.Peek() != Token::Object) return Mismatch(R"(an object with a "key" and a "value")");
        const size_t place = reader.ValuePlace();
        bool hasKey = false, hasValue = false;
        StringView name;
        for (const auto scope = reader.BeginObject(); reader.NextKey(scope, name);) {
            if (name == "key") {
                std::exchange(hasKey, true) ? Duplicate(name) : ReadKey(map, entry, nullptr, seen);
            } else if (name == "value") {
                std::exchange(hasValue, true) ? Duplicate(name) : ReadField(ValueFieldOf(map), entry, range);
            } else {
                reader.Report(reader.KeyPlace(), R"(an entry has only a "key" and a "value")");
                reader.Skip();
            }
        }
        if (!hasKey) reader.Report(place, R"(this entry has no "key")");
    }

    void ReadKey(const TypeDesc& keyed, void* to, const FieldMeta* range, SeenKeys& seen) {
        const size_t place = reader.ValuePlace();
        Read(KeyTypeOf(keyed), to, range);
        if (!reader.Ok()) return;
        const StringView json(reader.first + place, static_cast<size_t>(reader.at - reader.first) - place);
        if (!seen.AddJson(KeyTypeOf(keyed), json, reader.options.pools))
            reader.Report(place, Format("duplicate key {}", json.Slice(0, 80)));
    }

    void ReadTuple(const TypeDesc& type, void* to, const FieldMeta* range) {
        const size_t place = reader.ValuePlace();
        const size_t length = type.fields.size();
        size_t count = 0;
        for (const auto scope = reader.BeginArray(); reader.NextItem(scope); ++count) {
            if (count < length) {
                ReadField(type.fields[count], to, range);
            } else {
                reader.Skip();
            }
        }
        if (count > length || count + type.count < length)
            reader.Report(place, Format("expected {} values, found {}", length, count));
    }

    void ReadField(const FieldDesc& field, void* object, const FieldMeta* range) {
        if (field.meta.HasRange() && !reader.options.ignoreRanges) range = &field.meta;
        void* to = Offset(object, field.offset);
        field.type->kind == Kind::Float ? ReadReal<float>(to, range) : Read(*field.type, to, range);
    }

    void ReadStruct(const TypeDesc& type, void* to, const FieldMeta* range) {
        const bool isTuple = HasAny(type.flags, TypeFlags::Tuple);
        const Token token = reader.Peek();
        if (isTuple && token == Token::Array) return ReadTuple(type, to, range);
        if (token != Token::Object) return Mismatch(isTuple ? "an array" : "an object");

        FieldSet seen;
        std::optional<std::unordered_set<std::string_view>> unknownSeen;
        const FieldDesc* field = type.fields.begin(); // keys usually come in the order of the fields
        for (const auto scope = reader.BeginObject(); reader.NextMember(scope, '}');) {
            while (field < type.fields.end() && !reader.TakeKey(field->name)) ++field;
            StringView key;
            if (field == type.fields.end()) {
                if (!reader.ReadKey(key)) return;
                field = FindByAnyName(type.fields, key);
            }
            if (field && !field->IsTransient()) {
                const bool isFirst = seen.Insert(static_cast<size_t>(field - type.fields.begin()));
                isFirst ? ReadField(*field, to, range) : Duplicate(field->name);
                ++field;
                continue;
            }
            if (field) key = field->name;
            if (!unknownSeen) unknownSeen.emplace();
            unknownSeen->insert(key).second ? KeepUnknown(type, key, field != nullptr) : Duplicate(key);
            field = type.fields.begin();
        }
    }

    XG_NOINLINE void Duplicate(StringView name) {
        reader.Report(reader.KeyPlace(), Format("duplicate key \"{}\"", name));
        reader.Skip();
    }

    XG_NOINLINE void KeepUnknown(const TypeDesc& type, StringView key, bool isTransient) {
        if (isTransient) {
            reader.Warn(reader.KeyPlace(), Format("\"{}\" is transient, so it is not loaded", key));
        } else {
            std::vector<StringView> names;
            for (const FieldDesc& field : type.fields)
                if (!field.IsTransient()) names.push_back(field.name);
            reader.WarnUnknownKey(key, names);
        }
        if (!reader.options.unknown) {
            reader.Skip();
            return;
        }
        String path = reader.PathFrom(rootDepth, reader.depth - 1);
        reader.options.unknown->Push({std::move(path), key, reader.ReadRaw()});
    }

    void Require(size_t place, Code code) {
        if (code != Code::Ok) reader.Fail(place, String(xg_error_message()), code);
    }

    JsonReader& reader;
    uint32_t rootDepth;
};

bool JsonReader::Read(const TypeDesc& type, void* object) {
    ValueReader(*this).Read(type, object, nullptr);
    return Ok();
}

} // namespace xg::internal

using namespace xg;

Code xg_json_read(const TypeDesc* type, void* object, StringView text, const JsonOptions* options) {
    if (!type || !object) return Fail(Code::InvalidArgument, "reading JSON needs a type and an object");
    return Guard([&]() -> Result<> {
        internal::JsonReader checker(text, options ? *options : JsonOptions());
        JsonOptions quiet = checker.options;
        checker.options.unknown = nullptr;
        checker.Read(*type, nullptr);
        XG_TRY(checker.Finish());

        quiet.warn = {[](void*, StringView) {}, nullptr};
        internal::JsonReader reader(text, quiet);
        reader.Read(*type, object);
        return reader.Finish();
    });
}
