// The C functions of <xg/data/csv.h>.
#include "rows.h"

#include <xg/base/log.h>
#include <xg/data/csv.h>

using namespace xg;
using namespace xg::data;

namespace {

/// Calls work(sheet, options, problems) if the text is a table.
template <class Work>
Result<> WithSheet(StringView bytes, const CsvOptions* given, Work work, decltype(ParseSheet) parse = ParseSheet) {
    const CsvOptions options = given ? *given : CsvOptions();
    if (!options.decimalMark.empty() && options.decimalMark != "." && options.decimalMark != ",")
        return Fail(Code::InvalidArgument, R"(the decimal mark is "." or ",", not "{}")", options.decimalMark);
    Problems problems(options.file);
    const Sheet sheet = parse(bytes, options.codePage, problems);
    if (!problems.HasErrors()) work(sheet, options, problems);
    for (const Error& problem : problems.list) {
        if (problem.code != Code::Ok) continue;
        options.warn ? options.warn(problem.message) : xg_log_write(LogLevel::Warning, problem.message);
    }
    return problems.Failure();
}

} // namespace

Code xg_csv_read(const TypeDesc* rowType, StringView bytes, const CsvOptions* options, FunctionRef<void(void*)> take) {
    if (!rowType || rowType->kind != Kind::Struct) return Fail(Code::InvalidArgument, "a row of a table is a struct");
    return Guard([&] {
        return WithSheet(bytes, options, [&](const Sheet& sheet, const CsvOptions& chosen, Problems& problems) {
            std::vector<DynamicObject> rows = ReadRows(sheet, *rowType, chosen.decimalMark, chosen.pools, problems);
            if (problems.HasErrors()) return;
            for (DynamicObject& row : rows) take(row.Data());
        });
    });
}

Code xg_csv_to_json(StringView bytes, const CsvOptions* options, String* json) {
    return Guard([&] {
        return WithSheet(bytes, options, [&](const Sheet& sheet, const CsvOptions& chosen, Problems& problems) {
            *json = SheetToJson(sheet, chosen.decimalMark, problems);
        });
    });
}

Code xg_csv_visit_cells(StringView bytes, const CsvOptions* options, FunctionRef<Code(const CsvCell*)> visit) {
    const auto visitAll = [&](const Sheet& sheet, const CsvOptions&, Problems& problems) {
        for (uint32_t row = 0; row <= sheet.rows.size(); ++row)
            for (const Cell& cell : row == 0 ? sheet.columns : sheet.rows[row - 1]) {
                const CsvCell shown{cell.text, row, cell.index, cell.place.line, cell.place.column};
                if (cell.text.empty()) continue;
                if (const Result<> taken = Check(visit(&shown)); !taken)
                    return problems.Add(taken.GetCode(), taken.Message());
            }
    };
    return Guard([&] { return WithSheet(bytes, options, visitAll, ParseCells); });
}
