// A game's texts in each of its languages. See docs/text.md.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg {
struct StringTable;
struct Translation;

/// What takes the place of {name} in a text. A number is written as digits, with a point. The empty name is for {}.
struct TextArgument {
    StringView name, value;
};
} // namespace xg

/// The first entry with this key and a text, or null.
XG_API const xg::Translation* xg_strings_find(const xg::StringTable* table, xg::StringView key);
/// Which of the entry's texts a player of this language sees.
XG_API size_t xg_strings_choose(const xg::StringTable* table, const xg::Translation* entry, xg::StringView language);
XG_API xg::Code xg_strings_fill(const xg::StringTable* table, xg::StringView key, xg::StringView language,
                                xg::Span<const xg::TextArgument> arguments, bool isMarkup, xg::String* text);
XG_API void xg_strings_release_index(void* index);

namespace xg {

/// A String that tells its table's index when it changes. Do not change it through a String&.
class TranslationKey : public String {
public:
    TranslationKey() = default;
    TranslationKey(StringView source) : String(source) {}
    TranslationKey(const char* source) : String(source) {}
    TranslationKey(String source) : String(std::move(source)) {}
    TranslationKey(const TranslationKey& other) : String(other.View()) {}
    TranslationKey(TranslationKey&& other) noexcept : String(std::move(other.Changing())) {}
    ~TranslationKey() { Changing(); }

    TranslationKey& operator=(TranslationKey other) noexcept {
        Changing() = std::move(other.Changing());
        return *this;
    }
    TranslationKey& operator+=(StringView more) {
        Changing() += more;
        return *this;
    }
    void Clear() { Changing().Clear(); }

private:
    friend const Translation* ::xg_strings_find(const xg::StringTable*, xg::StringView);

    String& Changing() {
        if (index) xg_strings_release_index(std::exchange(index, nullptr));
        return *this;
    }

    mutable void* index = nullptr;
};

/// To files and scripts it is a String.
inline const TypeDesc* XgDescribe(detail::TypeTag<TranslationKey>) { return DescOf<String>(); }

XG_STRUCT() struct Translation {
    XG_FIELD() TranslationKey key;
    XG_FIELD() Array<String> texts; ///< one for each language
};

/// The file that project.json names as "strings".
XG_STRUCT() struct StringTable {
    XG_FIELD() uint32_t version = 1;
    XG_FIELD() Array<String> languages;
    XG_FIELD() Array<Translation> strings;
    ReservedOwning<32> reserved{};

    /// The text in that language. It falls back from "pt-BR" to "pt", then to the first language, and then to the key.
    StringView Translate(StringView key, StringView language) const {
        const Translation* entry = xg_strings_find(this, key);
        return entry ? entry->texts[xg_strings_choose(this, entry, language)].View() : key;
    }

    /// The same, with each {name} and plural filled in.
    String Translate(StringView key, StringView language, Span<const TextArgument> arguments) const {
        return Fill(key, language, arguments, false);
    }
    /// The same, for a text that is drawn as markup. The arguments are escaped, so a player's text stays text.
    String TranslateMarkup(StringView key, StringView language, Span<const TextArgument> arguments) const {
        return Fill(key, language, arguments, true);
    }

private:
    String Fill(StringView key, StringView language, Span<const TextArgument> arguments, bool isMarkup) const {
        String text;
        xg_strings_fill(this, key, language, arguments, isMarkup, &text);
        return text;
    }
};

} // namespace xg

#include <xg/gameplay/strings.generated.h>
