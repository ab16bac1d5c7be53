// The bytes of a CSV file, as rows of text under named columns.
#pragma once

#include "problems.h"

#include <string>
#include <string_view>

namespace xg::data {

struct Cell {
    std::string text;
    Place place;
    uint32_t index = 0; ///< of its column
};

/// It has no empty cell or row, and every cell's column has a name.
struct Sheet {
    char separator = ',';
    /// The header. A column with no name has an empty cell.
    std::vector<Cell> columns;
    std::vector<std::vector<Cell>> rows;
};

/// The cells under the header as it is written: a column may have no name, or the name of another.
Sheet ParseCells(StringView bytes, uint32_t codePage, Problems& problems);
Sheet ParseSheet(StringView bytes, uint32_t codePage, Problems& problems);

/// Without the spaces, of any usual kind, at either end.
std::string_view Trim(std::string_view text);

} // namespace xg::data
