#include "project_text.h"

#include <reflect/internal/json_reader.h>

namespace xg::runtime {

class ProjectText::Indexer {
public:
    Indexer(ProjectText& into, StringView json) : text(into), reader(json, {}) {}

    void Object(StringView prefix) {
        using Token = internal::JsonReader::Token;
        if (reader.Peek() != Token::Object) {
            reader.Skip();
            return;
        }
        StringView key;
        for (const auto object = reader.BeginObject(); reader.NextKey(object, key);) {
            const String path = Format("{}{}", prefix, key);
            if (key == (prefix.empty() ? "modules" : "children") && reader.Peek() == Token::Array) {
                size_t index = 0;
                for (const auto array = reader.BeginArray(); reader.NextItem(array);)
                    Object(Format("{}[{}].", path, index++));
            } else {
                RawJson& value = text.values[path.c_str()];
                reader.Locate(reader.ValuePlace(), value.line, value.column);
                value.text = reader.Skip();
            }
        }
    }

private:
    ProjectText& text;
    internal::JsonReader reader;
};

ProjectText::ProjectText(StringView json) { Indexer(*this, json).Object({}); }

const RawJson& ProjectText::At(StringView path) const {
    const auto found = values.find(std::string(path));
    return found == values.end() ? nothing : found->second;
}

} // namespace xg::runtime
