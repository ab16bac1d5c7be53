#include "document.h"

#include "notation.h"
#include "rows.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json_walk.h>

namespace xg::data {
namespace {

bool IsTable(StringView name) {
    const std::string extension = Fold(FileExtension(name));
    return extension == ".csv" || extension == ".tsv";
}

} // namespace

bool IsDataFile(StringView name) { return IsTable(name) || Fold(FileExtension(name)) == ".json"; }

Document::Document(StringView path, const Settings& projectSettings)
    : syntax(path), settings(projectSettings), isTable(IsTable(path)) {
    const size_t limit = isTable ? kMaxCsvBytes : kMaxJsonBytes;
    Result<String> text = Fail(Code::LimitExceeded, "{}: it is larger than the limit of {} bytes", path, limit);
    if (GetFileInfo(path).size <= limit) text = ReadTextFile(path);
    if (!text) {
        syntax.Add(text.GetCode(), text.Message());
        return;
    }
    bytes = std::move(*text);
    if (isTable) {
        sheet = ParseSheet(bytes, settings.codePage, syntax);
    } else if (const Result<RawJson> json = FromJson<RawJson>(bytes, {.file = path})) {
        isArray = json->text.View().StartsWith("[");
    } else {
        syntax.Add(json.GetCode(), json.Message());
    }
}

std::vector<DynamicObject> Document::Read(const DataRequest& request, Problems& problems) const {
    if (problems.HasErrors()) return {};
    if (!isTable) return ReadJson(request, problems);
    const TypeDesc& type = *request.type;
    if (request.asRows && type.kind == Kind::Struct)
        return ReadRows(sheet, type, settings.decimalMark, request.pools, problems);
    if (request.asRows || type.kind != Kind::Json) {
        problems.Add(Code::InvalidArgument, Format("{}: a table loads as rows of a struct; use LoadRows", syntax.file));
        return {};
    }
    const RawJson json{SheetToJson(sheet, settings.decimalMark, problems)};
    return {DynamicObject(type, &json)};
}

std::vector<DynamicObject> Document::ReadJson(const DataRequest& request, Problems& problems) const {
    const auto warn = [&](StringView message) { problems.Add(Code::Ok, message); };
    const auto report = [&](StringView message) { problems.Add(Code::InvalidData, message); };
    JsonOptions options{.file = syntax.file, .pools = request.pools, .warn = warn, .report = report};

    // With no type to notice a duplicate key, one of its values would be lost.
    if (request.type->kind == Kind::Json) (void)WalkJson(bytes, [](JsonPart, StringView) {}, options);

    Array<RawJson> items;
    if (request.asRows) {
        (void)xg::ReadJson(bytes, items, options);
    } else {
        items.Push({bytes});
    }
    std::vector<DynamicObject> values;
    for (const RawJson& item : items) {
        if (problems.IsFull()) break;
        options.line = item.line;
        options.column = item.column;
        const Result<> read =
            values.emplace_back(*request.type).ReadJson(item.text.empty() ? "null" : item.text.View(), options);
        if (!read && !problems.HasErrors()) problems.Add(read.GetCode(), read.Message());
    }
    return values;
}

} // namespace xg::data
