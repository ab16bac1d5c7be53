#pragma once

#include <xg/base/string.h>
#include <xg/platform/input.h>

namespace xg::runtime {

/// Says once that a script has read the keys or the mouse in a tick that is shared with other machines.
class RawInputWatch {
public:
    void BeginTick(const Input& ofTick);
    void EndTick();

    /// On any thread. `method` is the one of Input that a script has called.
    static void NoteRead(const Input& input, StringView method);

private:
    const Input* watching = nullptr;
    bool hasTold = false;
};

} // namespace xg::runtime
