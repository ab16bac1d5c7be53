// The files of saved games, each with the one before it. One thread at a time may use it.
#pragma once

#include <reflect/internal/save_file.h>
#include <xg/base/function.h>

#include <map>
#include <optional>
#include <string>

namespace xg::runtime {

class SaveStore {
public:
    /// For checks: from now on what is written or deleted changes only this object.
    void LeaveDiskAlone() { leavesDiskAlone = true; }

    /// With `keepsPrevious` the file that it replaces becomes the previous one, unless it is damaged.
    Result<> Write(StringView path, Array<uint8_t> file, bool keepsPrevious);
    Result<> Delete(StringView path);

    using Reader = FunctionRef<Result<>(const internal::SaveFile& file)>;
    /// Shows the file to `read`, or the previous one if either finds damage. It then returns what the damage was.
    Result<String> Read(StringView path, Reader read) const;
    /// The same for this file alone.
    Result<> ReadOne(StringView path, Reader read) const;

    bool Exists(StringView path) const;
    /// The names of the files in the folder.
    Array<String> List(StringView folder) const;

private:
    bool leavesDiskAlone = false;
    std::map<std::string, std::optional<Array<uint8_t>>> inMemory; ///< by absolute path; empty once deleted
};

} // namespace xg::runtime
