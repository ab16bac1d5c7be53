// One version of a data file, with its syntax checked.
#pragma once

#include "settings.h"
#include "sheet.h"

#include <xg/data.h>

namespace xg::data {

/// By its extension, in any case.
bool IsDataFile(StringView name);

class Document {
public:
    /// A file that is missing or malformed has errors in `syntax`.
    Document(StringView path, const Settings& projectSettings);

    bool HasRows() const { return isTable || isArray; }
    bool HasSameBytes(const Document& other) const { return bytes == other.bytes; }

    /// The value, or each row. Start `problems` as a copy of `syntax`; with an error there, the result is of no use.
    std::vector<DynamicObject> Read(const DataRequest& request, Problems& problems) const;

    Problems syntax;

private:
    std::vector<DynamicObject> ReadJson(const DataRequest& request, Problems& problems) const;

    const Settings& settings;
    bool isTable = false, isArray = false;
    String bytes;
    Sheet sheet;
};

} // namespace xg::data
