#include "content.h"

namespace xg::ui {

StringView Content::Translate(Text key) {
    const StringView written = pools.Read(key);
    if (written.empty() || strings->strings.empty()) return written;
    const StringView text = strings->Translate(written, language);
    lookedUp.push_back({key, HashName(text)});
    return text;
}

bool Content::NoticeNewTranslations() {
    constexpr size_t kChecksInOneCall = 32;
    if (std::exchange(tableSize, strings->strings.size()) != strings->strings.size()) return true;
    for (size_t count = Min(kChecksInOneCall, lookedUp.size()); count > 0; --count) {
        const auto [key, result] = lookedUp[nextToCheck++ % lookedUp.size()];
        if (HashName(strings->Translate(pools.Read(key), language)) != result) return true;
    }
    return false;
}

void Content::ForgetTranslations(bool keepsLayout) {
    tableSize = strings->strings.size();
    lookedUp.resize(keepsLayout ? lookedUpForLayout : 0);
}

String Content::Fill(const Node& node, Text key, Text value) {
    const UiText* options = node.Get<UiText>();
    if (options && options->literal) return pools.Read(key);
    const StringView text = Translate(key);
    const size_t named = options ? options->arguments.size() : 0;
    if (named == 0 && !text.Contains("{}")) return text;
    Array<TextArgument> arguments{{"", Translate(value)}};
    for (size_t index = 0; index < named; ++index) {
        const UiArgument argument = pools.At(options->arguments, index);
        arguments.Push({pools.Read(argument.name), pools.Read(argument.value)});
    }
    if (options && options->markup) return strings->TranslateMarkup(pools.Read(key), language, arguments);
    return strings->Translate(pools.Read(key), language, arguments);
}

Caption Content::Blank(const Node& node, const Look& look) const {
    Caption caption{.style = {.font = look.font, .size = look.textSize, .color = look.text}};
    caption.effects.bold = look.bold;
    if (const UiLabel* label = node.Get<UiLabel>()) {
        const auto [r, g, b, a] = look.text;
        caption.style.color = {label->color.r * r, label->color.g * g, label->color.b * b, label->color.a * a};
        if (label->font) caption.style.font = label->font;
        if (label->size != UiLabel().size) caption.style.size = label->size;
    }
    if (const UiText* options = node.Get<UiText>()) {
        caption.effects = {.markup = options->markup && !options->literal,
                           .bold = options->bold || look.bold,
                           .outline = options->outline,
                           .outlineColor = options->outlineColor,
                           .shadow = options->shadow,
                           .shadowColor = options->shadowColor};
    }
    return caption;
}

Caption Content::Label(const Node& node, const Look& look) {
    const UiLabel& label = *node.Get<UiLabel>();
    Caption caption = Blank(node, look);
    caption.text = Fill(node, label.text, label.value);
    caption.style.pivot = node.role == Role::Checkbox ? Vec2{0, label.align.y} : label.align;
    return caption;
}

Caption Content::Other(const Node& node, const Look& look, Text key) {
    Caption caption = Blank(node, look);
    caption.text = Fill(node, key, {});
    caption.style.pivot = {0, 0.5f};
    return caption;
}

Vec2 Content::Measure(const Caption& caption, float wrapWidth) {
    if (caption.text.empty()) return {};
    TextStyle style = caption.style;
    style.wrapWidth = wrapWidth;
    return GetCanvas().MeasureText(caption.text, style, caption.effects);
}

Vec2 Content::SizeOf(AssetRef<Texture> picture) {
    if (!picture) return {};
    const auto [entry, isNew] = pictures.try_emplace(picture.id);
    Handle<const Texture>& texture = entry->second;
    if (isNew) {
        texture = world.Get<AssetLibrary>().Request(picture);
        (void)texture.Wait(); // the library logs a failure
    }
    return texture ? Vec2{float(texture->width), float(texture->height)} : Vec2{};
}

const Style& Content::Part(const Node& node, StringView usual) const {
    const Style* own = nullptr;
    if (node.Get<UiStyle>()) own = theme->Find(Format("{}{}", node.styleName, usual.Slice(usual.Find("."))));
    return own ? *own : (*theme)[usual];
}

} // namespace xg::ui
