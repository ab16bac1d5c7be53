#include "sheet.h"

#include "notation.h"

#include <xg/base/utf16.h>
#include <xg/data/csv.h>
#include <xg/platform/code_page.h>

#include <algorithm>
#include <set>

namespace xg::data {
namespace {

constexpr uint32_t kWesternCodePage = 1252;
constexpr size_t kMostColumns = 16384;
constexpr std::string_view kMark = "\xEF\xBB\xBF";

/// Walks the text, and knows where it is.
struct Cursor {
    std::string_view rest;
    Place place;

    bool IsAt(char c) const { return rest.starts_with(c); }
    bool IsAtLineEnd() const { return rest.empty() || IsAt('\n') || IsAt('\r'); }

    /// Any line break is one '\n'.
    char Take() {
        if (rest.starts_with("\r\n")) rest.remove_prefix(1);
        const char taken = IsAt('\r') ? '\n' : rest.front();
        rest.remove_prefix(1);
        place = taken == '\n' ? Place{place.line + 1, 1} : Place{place.line, place.column + !IsUtf8Continuation(taken)};
        return taken;
    }
    void SkipSpaces() {
        while (IsAt(' ')) Take();
    }
};

Place PlaceAfter(std::string_view text) {
    Cursor cursor{text, {}};
    while (!cursor.rest.empty()) cursor.Take();
    return cursor.place;
}

std::string Decode(StringView bytes, uint32_t codePage, Problems& problems) {
    std::string text;
    if (LooksLikeUtf16(bytes)) {
        if (!AppendFromUtf16(text, bytes)) problems.Reject(PlaceAfter(text), "the text is not valid UTF-16");
        return text;
    }
    StringView rest = bytes;
    while (const size_t size = FirstCharacterSize(rest)) rest = rest.Slice(size);
    if (rest.empty()) return std::string(bytes);

    const Place place = PlaceAfter(bytes.Slice(0, bytes.size() - rest.size()));
    constexpr StringView kFix = R"(save the file as "CSV UTF-8", or set data.codePage in project.json)";
    if (bytes.StartsWith(kMark)) {
        problems.Reject(place, "the file is marked as UTF-8, and this is not");
        return text;
    }
    const Result<String> decoded = DecodeCodePage(codePage ? codePage : kWesternCodePage, bytes);
    if (!decoded) {
        problems.Add(decoded.GetCode(), place, Format("this is not UTF-8, and {}; {}", decoded.Message(), kFix));
        return text;
    }
    if (!codePage)
        problems.Warn(place, Format("this is not UTF-8, so it is read as Western European (1252); {}", kFix));
    return std::string(decoded->View());
}

class RowReader {
public:
    RowReader(Cursor start, char between, Problems& found) : cursor(start), separator(between), problems(found) {}

    /// Gives the cells of the next row that has any text. False at the end, and after an error.
    bool Next(std::vector<Cell>& cells) {
        cells.clear();
        while (cells.empty() && !cursor.rest.empty()) {
            width = 0;
            do {
                Cell cell{{}, cursor.place, width++};
                if (!ReadCell(cell)) return false;
                if (!cell.text.empty()) cells.push_back(std::move(cell));
                if (width > kMostColumns) {
                    problems.Add(Code::LimitExceeded, cursor.place, Format("a row may have {} cells", kMostColumns));
                    return false;
                }
            } while (!cursor.rest.empty() && cursor.Take() == separator);
        }
        return !cells.empty();
    }

    /// Of the latest row, with its empty cells.
    uint32_t width = 0;

private:
    bool IsAtCellEnd() const { return cursor.IsAtLineEnd() || cursor.IsAt(separator); }

    bool ReadCell(Cell& cell) {
        if (separator != ' ') cursor.SkipSpaces();
        const Cursor start = cursor;
        cell.place = start.place;
        if (cursor.IsAt('"')) {
            const bool isClosed = ReadQuoted(cell.text);
            if (separator != ' ') cursor.SkipSpaces();
            if (isClosed && IsAtCellEnd()) return true;
            // Some programs quote nothing between tabs, so there a quote can be part of the text.
            const bool spansCells = cell.text.find_first_of("\t\n") != std::string::npos;
            if (!isClosed || separator != '\t' || spansCells) {
                problems.Reject(start.place, isClosed ? R"(text follows this cell's closing quote; write a quote as "")"
                                                      : "this quote is never closed");
                return false;
            }
        }
        while (!IsAtCellEnd()) cursor.Take();
        cell.text = Trim(start.rest.substr(0, start.rest.size() - cursor.rest.size()));
        return true;
    }

    bool ReadQuoted(std::string& text) {
        for (cursor.Take(); !cursor.rest.empty();) {
            const char taken = cursor.Take();
            if (taken == '"' && !cursor.IsAt('"')) return true;
            if (taken == '"') cursor.Take();
            text += taken;
        }
        return false;
    }

    Cursor cursor;
    char separator;
    Problems& problems;
};

/// Excel's way to name the separator: a first line such as "sep=;". Zero when there is none.
char TakeNamedSeparator(Cursor& cursor) {
    const std::string_view line = cursor.rest.substr(cursor.IsAt('"'), 5);
    if (line.size() < 5 || !(line.starts_with("sep=") || line.starts_with("SEP="))) return 0;
    if (line[4] == '\r' || line[4] == '\n' || line[4] == '"' || line[4] < '\t' || line[4] > '~') return 0;
    while (!cursor.IsAtLineEnd()) cursor.Take();
    return line[4];
}

/// The one that splits the header, and gives the first rows the same width.
char GuessSeparator(const Cursor& start) {
    constexpr int kRowsToTry = 50;
    char best = ',';
    int bestScore = 0;
    for (const char candidate : {'\t', ';', ','}) {
        Problems ignored("");
        RowReader reader(start, candidate, ignored);
        std::vector<Cell> cells;
        if (!reader.Next(cells)) continue;
        const uint32_t header = reader.width;
        int rows = 0, alike = 0, split = 0;
        for (; rows < kRowsToTry && reader.Next(cells); ++rows) {
            alike += reader.width == header;
            split += reader.width > 1;
        }
        // A title above a table is split by nothing. It should be an error, and not make a table of one column.
        const int score = header > 1 ? 2 + alike : rows > 1 && split == rows;
        if (score <= bestScore) continue;
        best = candidate;
        bestScore = score;
    }
    return best;
}

void CheckColumnNames(const Sheet& sheet, Problems& problems) {
    std::set<std::string> names;
    for (const Cell& cell : sheet.columns) {
        if (cell.text.size() > kMaxCsvColumnNameBytes) {
            problems.Add(Code::LimitExceeded, cell.place,
                         Format("the name of a column may have {} bytes", kMaxCsvColumnNameBytes));
        } else if (!cell.text.empty() && !names.insert(cell.text).second) {
            problems.Reject(cell.place, Format("two columns are named \"{}\"", cell.text));
        }
    }
}

bool IsFormulaError(std::string_view text) {
    constexpr std::string_view kErrors[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return text.starts_with('#') && std::ranges::count(kErrors, text) > 0;
}

/// A note beside the table is left out. Many such columns mean that the first row is a title.
void DropUnnamedCells(Sheet& sheet, Problems& problems) {
    std::set<uint32_t> unnamed;
    std::vector<Place> firsts;
    for (std::vector<Cell>& row : sheet.rows)
        std::erase_if(row, [&](const Cell& cell) {
            if (!sheet.columns[cell.index].text.empty()) return false;
            if (unnamed.insert(cell.index).second) firsts.push_back(cell.place);
            return true;
        });
    std::erase_if(sheet.rows, [](const std::vector<Cell>& row) { return row.empty(); });
    const auto named = std::ranges::count_if(sheet.columns, [](const Cell& cell) { return !cell.text.empty(); });
    if (!firsts.empty() && std::ssize(firsts) >= named)
        return problems.Reject(firsts.front(), "this column has no name; the first row must name the columns");
    for (const Place place : firsts) problems.Warn(place, "this column has no name, so it is left out");
}

void WarnOfTotals(const Sheet& sheet, Problems& problems) {
    constexpr std::string_view kLabels[] = {"total", "totals", "total:", "grandtotal", "sum"};
    if (sheet.rows.size() < 2) return;
    const Cell& label = sheet.rows.back().front();
    if (std::ranges::count(kLabels, Fold(label.text)) > 0)
        problems.Warn(label.place, "this looks like a row of totals, and is read as any other row");
}

void ReadRows(RowReader& reader, Sheet& sheet, Problems& problems) {
    size_t count = 0;
    for (std::vector<Cell> cells; !problems.IsFull() && reader.Next(cells);) {
        count += cells.size();
        if (count > kMaxCsvCells)
            return problems.Add(Code::LimitExceeded, cells.front().place,
                                Format("a table may have {} cells that are not empty", kMaxCsvCells));
        if (const Cell& last = cells.back(); last.index >= sheet.columns.size()) {
            problems.Reject(last.place, Format("this row has {} cells, and the first has {}; the first row must name "
                                               "every column, and a cell that holds '{}' needs quotes",
                                               last.index + 1, sheet.columns.size(), sheet.separator));
            continue;
        }
        for (const Cell& cell : cells)
            if (IsFormulaError(cell.text)) problems.Warn(cell.place, Format("{} is a formula's error", cell.text));
        sheet.rows.push_back(cells);
    }
}

} // namespace

std::string_view Trim(std::string_view text) {
    constexpr std::string_view kSpaces[] = {" ", "\t", "\n", "\xC2\xA0", "\xE3\x80\x80"};
    for (size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : kSpaces) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

Sheet ParseCells(StringView bytes, uint32_t codePage, Problems& problems) {
    Sheet sheet;
    if (bytes.size() > kMaxCsvBytes) {
        problems.Add(Code::LimitExceeded, {}, Format("the text is larger than the limit of {} bytes", kMaxCsvBytes));
    } else if (bytes.StartsWith("PK\x03\x04") || bytes.StartsWith("\xD0\xCF\x11\xE0")) {
        problems.Reject({}, "this is a workbook, not text; save it as CSV");
    }
    const std::string text = problems.HasErrors() ? std::string() : Decode(bytes, codePage, problems);
    Cursor start{text, {}};
    if (start.rest.starts_with(kMark)) start.rest.remove_prefix(kMark.size());
    if (const size_t zero = start.rest.find('\0'); zero != std::string_view::npos)
        problems.Reject(PlaceAfter(start.rest.substr(0, zero)), "this is a zero byte, which text does not have");
    if (problems.HasErrors()) return sheet;

    const char named = TakeNamedSeparator(start);
    sheet.separator = named ? named : GuessSeparator(start);
    RowReader reader(start, sheet.separator, problems);
    std::vector<Cell> header;
    if (!reader.Next(header)) {
        if (!problems.HasErrors()) problems.Reject({}, "the file is empty; its first row must name the columns");
        return sheet;
    }
    sheet.columns.resize(reader.width);
    for (Cell& cell : header) {
        cell.text = std::string(Trim(cell.text));
        sheet.columns[cell.index] = cell;
    }
    ReadRows(reader, sheet, problems);
    return sheet;
}

Sheet ParseSheet(StringView bytes, uint32_t codePage, Problems& problems) {
    Sheet sheet = ParseCells(bytes, codePage, problems);
    CheckColumnNames(sheet, problems);
    DropUnnamedCells(sheet, problems);
    WarnOfTotals(sheet, problems);
    return sheet;
}

} // namespace xg::data
