// Tables as spreadsheets save them. See docs/data.md.
#pragma once

#include <xg/reflect/json.h>

namespace xg {

inline constexpr size_t kMaxCsvBytes = size_t{64} << 20;
/// Of those that are not empty.
inline constexpr size_t kMaxCsvCells = size_t{1} << 22;
inline constexpr size_t kMaxCsvColumnNameBytes = 256;

/// Errors and warnings read "FILE:LINE:COLUMN: cause".
struct CsvOptions {
    uint32_t size = sizeof(CsvOptions);
    StringView file = "CSV";
    /// For text that is neither UTF-8 nor UTF-16. With zero it is read as 1252, with a warning.
    uint32_t codePage = 0;
    /// "." or ",": what a number such as 1,234 means. Empty leaves that to the file's other numbers.
    StringView decimalMark;
    /// Needed for Text and List fields.
    PoolsId pools{};
    /// By default warnings go to the log.
    FunctionRef<void(StringView message)> warn;
};

/// Only ever lent by the reader.
struct CsvCell {
    StringView text;
    /// From zero. Rows with no text are not counted.
    uint32_t row = 0, index = 0;
    /// In the file, from one.
    uint32_t line = 1, column = 1;
};

} // namespace xg

/// Once all rows have been read, it gives each to `take`, which may move from it.
XG_API xg::Code xg_csv_read(const xg::TypeDesc* rowType, xg::StringView bytes, const xg::CsvOptions* options,
                            xg::FunctionRef<void(void* row)> take);
XG_API xg::Code xg_csv_visit_cells(xg::StringView bytes, const xg::CsvOptions* options,
                                   xg::FunctionRef<xg::Code(const xg::CsvCell*)> visit);
XG_API xg::Code xg_csv_to_json(xg::StringView bytes, const xg::CsvOptions* options, xg::String* json);

namespace xg {

/// The first row names fields of the struct. A failure's message has a line for each bad cell.
template <class Row>
Result<Array<Row>> FromCsv(StringView bytes, const CsvOptions& options = {}) {
    Array<Row> rows;
    const auto take = [&](void* row) { rows.Push(std::move(*static_cast<Row*>(row))); };
    XG_TRY(xg_csv_read(DescOf<Row>(), bytes, &options, take));
    return rows;
}

/// Calls `visit(cell)` for each cell that is not empty, those of the first row too. Its failure ends the reading.
template <class Visit>
Result<> ForEachCsvCell(StringView bytes, const CsvOptions& options, Visit visit) {
    return Check(
        xg_csv_visit_cells(bytes, &options, [&](const CsvCell* cell) { return Guard([&] { return visit(*cell); }); }));
}

/// An array with an object for each row. A cell is a number, true, false or a string, and an empty one is left out.
inline Result<String> CsvToJson(StringView bytes, const CsvOptions& options = {}) {
    String json;
    XG_TRY(xg_csv_to_json(bytes, &options, &json));
    return json;
}

} // namespace xg
