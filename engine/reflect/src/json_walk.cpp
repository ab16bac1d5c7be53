#include <reflect/internal/json_reader.h>
#include <xg/reflect/json_walk.h>

#include <unordered_set>

namespace xg::internal {
namespace {

/// The reader bounds the depth.
void Walk(JsonReader& reader, JsonVisitor visit) {
    using Token = JsonReader::Token;
    const auto tell = [&](JsonPart part, StringView text = {}) {
        if (reader.Ok()) visit(part, text);
    };
    const Token token = reader.Peek();
    if (token == Token::Object) {
        tell(JsonPart::Object);
        std::unordered_set<std::string_view> seen;
        StringView key;
        for (const auto scope = reader.BeginObject(); reader.NextKey(scope, key);) {
            if (!seen.insert(key).second) reader.Report(reader.KeyPlace(), Format("duplicate key \"{}\"", key));
            tell(JsonPart::Key, key);
            Walk(reader, visit);
        }
        tell(JsonPart::End);
    } else if (token == Token::Array) {
        tell(JsonPart::Array);
        for (const auto scope = reader.BeginArray(); reader.NextItem(scope);) Walk(reader, visit);
        tell(JsonPart::End);
    } else if (token == Token::String) {
        tell(JsonPart::String, reader.ReadString());
    } else if (token == Token::Number) {
        tell(JsonPart::Number, reader.Skip());
    } else {
        const StringView word = reader.Skip();
        tell(word == "true" ? JsonPart::True : word == "false" ? JsonPart::False : JsonPart::Null);
    }
}

} // namespace
} // namespace xg::internal

using namespace xg;

Code xg_json_walk(StringView text, const JsonOptions* options, JsonVisitor visit) {
    return Guard([&] {
        internal::JsonReader reader(text, options ? *options : JsonOptions());
        internal::Walk(reader, visit);
        return reader.Finish();
    });
}
