#include "fuzz.h"

#include <xg/gameplay/strings.h>
#include <xg/platform/path.h>
#include <xg/render/canvas.h>
#include <xg/runtime/plugin_catalog.h>

namespace fuzz {

void FuzzText(Bytes input) {
    const StringView text = AsText(input);
    Scratch("a.po", input);
    Scratch("a.csv", input);
    const String project = Scratch("project.json", AsBytes(StringView(R"({"translations": ["a.po", "a.csv"]})")));
    (void)PluginCatalog::Open(ParentPath(project));

    const TextArgument arguments[] = {{"count", "21"}, {"name", text.Slice(0, 20)}, {"", "1.5"}};
    const String filled = StringTable().TranslateMarkup(text, "ru", arguments);

    static const AssetLibrary library;
    static Canvas canvas(library);
    const TextStyle style{.wrapWidth = 100};
    canvas.MeasureText(filled, style, {.markup = true});
    XG_ASSERT(canvas.MeasureText(EscapeMarkup(text), style, {.markup = true}) == canvas.MapText(text, style).size,
              "escaped markup is not the plain text");
    canvas.Clear();
}

} // namespace fuzz
