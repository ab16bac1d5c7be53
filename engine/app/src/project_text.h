#pragma once

#include <xg/reflect/type_desc.h>

#include <map>
#include <string>

namespace xg::runtime {

/// The values of a project.json as they were written, with their lines and columns, by paths such as
/// "modules[0].children[1].type". It holds as much as could be read.
class ProjectText {
public:
    ProjectText() = default;
    explicit ProjectText(StringView json);

    /// With a line of zero when the file has no such value.
    const RawJson& At(StringView path) const;

private:
    class Indexer;
    std::map<std::string, RawJson> values;
    RawJson nothing;
};

} // namespace xg::runtime
