// The JSON form of any reflected value.
#pragma once

#include <xg/base/function.h>
#include <xg/reflect/describe.h>
#include <xg/reflect/pools.h>

namespace xg {

inline constexpr size_t kMaxJsonBytes = size_t{1} << 30;
/// How deep JSON, a binary form or a schema may nest.
inline constexpr uint32_t kMaxDepth = 128;

/// A key that no field has.
struct UnknownField {
    String path; ///< of the struct that held it, such as "waves[2].spawn"; empty for the outermost
    String key;
    String json;
};

/// Errors and warnings read "FILE:LINE:COLUMN: FIELD.PATH: cause".
struct JsonOptions {
    StringView file = "JSON";
    /// Where the text begins in that file. Zero counts as one.
    uint32_t line = 1;
    uint32_t column = 1;
    /// Needed for Text and List fields.
    PoolsId pools{};
    /// Reading adds the unknown keys to it, and writing puts them back.
    Array<UnknownField>* unknown = nullptr;
    /// By default warnings go to the log.
    FunctionRef<void(StringView message)> warn;
    /// When set it is given every error, and reading goes on past a bad value to find the rest.
    FunctionRef<void(StringView message)> report;
    /// Map entity references to strings and back; null is always JSON's null. By default they look like "12v3".
    FunctionRef<Code(StringView id, Entity* entity)> readEntity;
    FunctionRef<void(Entity entity, String* id)> writeEntity; ///< an empty id writes null
    /// Writing leaves out the fields that have their default value.
    bool omitDefaults = false;
    /// Writing uses one line, and ends with no line break.
    bool compact = false;
    /// Reading takes numbers that are outside their field's range, as code may have set them.
    bool ignoreRanges = false;
    Reserved<32> reserved{};
};

} // namespace xg

/// Sets the fields that the text names, and leaves the others. It checks the whole text first, so a failure changes
/// nothing, and readEntity sees each id twice.
XG_API xg::Code xg_json_read(const xg::TypeDesc* type, void* object, xg::StringView text,
                             const xg::JsonOptions* options);
/// Appends to out.
XG_API xg::Code xg_json_write(const xg::TypeDesc* type, const void* object, xg::String* out,
                              const xg::JsonOptions* options);

namespace xg {

template <class T>
Result<> ReadJson(StringView text, T& object, const JsonOptions& options = {}) {
    return Check(xg_json_read(DescOf<T>(), &object, text, &options));
}

/// FromJson<RawJson> accepts any document, and ToJson of that gives it as strict JSON.
template <class T>
Result<T> FromJson(StringView text, const JsonOptions& options = {}) {
    T object{};
    XG_TRY(ReadJson(text, object, options));
    return object;
}

template <class T>
Result<String> ToJson(const T& object, const JsonOptions& options = {}) {
    String text;
    XG_TRY(xg_json_write(DescOf<T>(), &object, &text, &options));
    return text;
}

} // namespace xg
