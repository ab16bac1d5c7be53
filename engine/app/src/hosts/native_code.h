#pragma once

#include "build_record.h"

#include <platform/internal/images.h>
#include <xg/runtime/script_host.h>

#include <atomic>
#include <memory>
#include <optional>

namespace xg::runtime {

/// A project's C++, as a CodeHost like any other.
class NativeCode {
public:
    Code Open(const EngineDesc& desc);
    bool Exists() const { return running != nullptr; }
    /// This object must outlive the table.
    CodeHost MakeTable(const HostContext& hostContext, uint64_t typeOwner);

    /// Empty for C++ that is part of the program.
    os::Image RunningImage() const { return running ? running->image : os::Image(); }
    /// The file to watch, when the library is built by something other than the engine.
    StringView ForeignLibrary() const { return isBuiltHere ? StringView() : library.View(); }
    /// Whether a file that the build read, and that is no source by its path, has changed since the last call.
    bool PollOtherInputs();

private:
    struct Version {
        ~Version();

        Module module;
        String copy; ///< the file that it was loaded from, unless that is the original
        String file; ///< that holds the code
        std::optional<uint64_t> fingerprint;
        const GameLibrary* game = nullptr;
        os::Image image;
    };

    static Result<std::unique_ptr<Version>> Load(StringView path, bool fromCopy);
    Code Declare() const;
    uint64_t Fingerprint() const;
    bool IsSource(StringView path) const;
    Code Build();

    String folder, library;
    bool isBuiltHere = false;
    HostContext context;
    uint64_t owner = 0;
    std::unique_ptr<Version> running, spare;

    std::map<std::string, FileState> otherInputs;
    double nextPoll = 0;
    /// Build sets these, on another thread.
    std::atomic<bool> hasNewInputs = false, hasFailed = false;
};

} // namespace xg::runtime
