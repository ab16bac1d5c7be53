#include "options.h"

#include <algorithm>
#include <cctype>

namespace xg::generator {
namespace {

using Names = std::vector<std::string_view>;

Names KeysOf(const Token& macro) {
    if (macro == "XG_FIELD") return {"meta", "range", "min", "max", "quantize", "tooltip", "transient", "formerly"};
    if (macro == "XG_STRUCT") return {"tooltip", "formerly", "transient", "unregistered", "extends", "apart"};
    if (macro == "XG_ENUM") return {"flags", "tooltip", "formerly", "unregistered", "apart"};
    return {"meta", "tooltip", "name"};
}

Names MetaOf(const Token& macro) {
    if (macro == "XG_FIELD") return {"Replicated", "Interpolated", "Transient", "FromOwner"};
    return {"Replicated", "Interpolated", "Transient", "ToServer", "ToOwner", "ToAll", "Unreliable", "FromAnyone"};
}

std::string List(const Names& names) {
    std::string list;
    for (const std::string_view name : names) list += Concat(list.empty() ? "" : ", ", name);
    return list;
}

class OptionReader {
public:
    OptionReader(Source& header, const Qualifier& qualifier) : source(header), qualify(qualifier) {}

    Options Read(const Annotation& annotation) {
        const Names keys = KeysOf(annotation.macro);
        metaNames = MetaOf(annotation.macro);
        Names seen;
        for (const TokenSpan argument : annotation.arguments) {
            key = argument[0];
            if (key == "quantise") key.text = "quantize";
            if (std::find(keys.begin(), keys.end(), key.text) == keys.end()) {
                Refuse(Concat("is not an option of ", annotation.macro.text, ", which takes ", List(keys)));
            } else if (std::find(seen.begin(), seen.end(), key.text) != seen.end()) {
                Refuse("is given twice");
            } else if (bool* isOn = Switch()) {
                if (argument.size() > 1) Refuse("takes no value");
                *isOn = true;
            } else if (argument.size() < 3 || argument[1] != "=") {
                Refuse(Concat("needs a value: ", key.text, "=..."));
            } else {
                Assign(argument.subspan(2));
            }
            seen.push_back(key.text);
        }
        return std::move(options);
    }

private:
    void Refuse(const std::string& problem) { source.Error(key.offset, Concat("'", key.text, "' ", problem)); }

    /// Null when the key takes a value.
    bool* Switch() {
        if (key == "transient") return &options.transient;
        if (key == "flags") return &options.flags;
        if (key == "unregistered") return &options.unregistered;
        return key == "apart" ? &options.apart : nullptr;
    }

    void Assign(TokenSpan value) {
        if (key == "meta") return ReadMeta(value);
        if (key == "tooltip") options.tooltip = Quoted(value);
        if (key == "extends") options.extends = SpellQualified(value, qualify);
        if (key == "name") options.name = Identifier(value);
        if (key == "min") options.min = Number(value);
        if (key == "max") options.max = Number(value);
        if (key == "quantize") options.quantize = Number(value);
        if (key == "formerly")
            for (const TokenSpan name : Items(value)) options.formerNames.push_back(Quoted(name));
        if (key == "range") {
            const auto ends = Items(value);
            if (ends.size() != 2) return Refuse("needs two numbers: range=(0, 100)");
            options.min = Number(ends[0]);
            options.max = Number(ends[1]);
        }
    }

    /// (a, b), {a, b}, or a single item.
    static std::vector<TokenSpan> Items(TokenSpan value) {
        if (!value.front().Opens() || !value.back().Closes()) return {value};
        return SplitAtCommas(value.subspan(1, value.size() - 2));
    }

    std::string Quoted(TokenSpan value) {
        if (!std::all_of(value.begin(), value.end(), [](const Token& t) { return t.kind == Token::Kind::String; }))
            Refuse("needs text in double quotes");
        return Spell(value);
    }

    std::string Identifier(TokenSpan value) {
        const std::string text = Quoted(value);
        const std::string name = text.size() < 2 ? "" : text.substr(1, text.size() - 2);
        const auto isPart = [](unsigned char c) { return c == '_' || std::isalnum(c); };
        if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) || !std::ranges::all_of(name, isPart))
            Refuse("needs letters, digits and underscores, as in name=\"Open\"");
        return name;
    }

    std::string Number(TokenSpan value) {
        if (value[0].kind == Token::Kind::String) Refuse("needs a number");
        return SpellQualified(value, qualify);
    }

    void ReadMeta(TokenSpan value) {
        for (size_t i = 0; i < value.size(); i += 2) {
            if (value[i].kind != Token::Kind::Name || (i + 1 < value.size() && value[i + 1] != "|") ||
                i + 2 == value.size())
                return Refuse("needs names joined by |, as in meta=Replicated | Interpolated");
            if (std::find(metaNames.begin(), metaNames.end(), value[i].text) == metaNames.end())
                source.Error(value[i].offset, Concat("'", value[i].text, "' is not ", List(metaNames)));
            options.meta.emplace_back(value[i].text);
        }
        if (options.RpcTargets() > 1) Refuse("takes only one of ToServer, ToOwner and ToAll");
    }

    Source& source;
    const Qualifier& qualify;
    Options options;
    Names metaNames;
    Token key;
};

} // namespace

std::string SpellQualified(TokenSpan tokens, const Qualifier& qualify) {
    std::string line;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (i > 0 && tokens[i - 1].End() != tokens[i].offset) line += ' ';
        const bool leads =
            tokens[i].kind == Token::Kind::Name && (i == 0 || (tokens[i - 1] != "::" && tokens[i - 1] != "."));
        line += leads ? qualify(tokens[i].text) : std::string(tokens[i].text);
    }
    return line;
}

Options ReadOptions(Source& source, const Annotation& annotation, const Qualifier& qualify) {
    return OptionReader(source, qualify).Read(annotation);
}

} // namespace xg::generator
