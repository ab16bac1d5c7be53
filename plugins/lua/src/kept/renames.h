// Finding a saved place again after a patch has moved its file.
#pragma once

#include "kept.h"
#include "stored_form.h"

namespace xg::lua {

/// The name that a data file's table has now, from the saved "FILE" or "FILE:TYPE".
String PresentDataName(Vm& vm, StringView saved);
/// The same for the first step from the root of that maker, which may hold the name of a file.
String PresentFirstStep(Vm& vm, const Origins& maker, StringView saved);

/// The tables at the top level of the scripts, by their names without the file or folder.
class TablesByName {
public:
    TablesByName(const Kept& kept, lua_State* L);

    /// The place that a saved one, counted from 1, would be if its script were another. None unless just one fits.
    uint32_t Find(const stored::State& saved, size_t place) const;

private:
    const Origins& loaded;
    std::map<std::string_view, uint32_t> places;
};

} // namespace xg::lua
