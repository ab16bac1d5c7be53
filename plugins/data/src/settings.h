#pragma once

#include <xg/base/array.h>
#include <xg/reflect/annotations.h>

namespace xg::data {

/// Says what some files hold, for `xge check`.
XG_STRUCT(unregistered) struct TypedFiles {
    /// From assets/. One * stands for any text.
    XG_FIELD() String files;
    /// The type of the file, or of each of its rows.
    XG_FIELD() String type;
};

/// How JSON and CSV files under assets/ are read.
XG_STRUCT(unregistered) struct Settings {
    /// For a CSV file that is neither UTF-8 nor UTF-16, such as 1251 or 932. With 0 it is 1252, and a warning.
    XG_FIELD(range=(0, 65535)) uint32_t codePage = 0;
    /// "." or ",": what a number such as 1,234 means in a CSV file. Empty leaves that to the file's other numbers.
    XG_FIELD() String decimalMark;
    /// The types of files that the game loads only after it has started, so that `xge check` knows them too.
    XG_FIELD() Array<TypedFiles> types;
};

} // namespace xg::data

#include "settings.generated.h"
