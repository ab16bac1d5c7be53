#include "build_record.h"

#include <xg/platform/file.h>

#include <algorithm>
#include <sstream>

namespace xg::runtime {
namespace {

constexpr int kRecordVersion = 1;

} // namespace

FileState FileState::Of(StringView path) {
    const FileInfo info = GetFileInfo(path);
    return {info.size, info.modified};
}

BuildRecord BuildRecord::Read(StringView path) {
    const Result<String> text = ReadTextFile(path);
    std::istringstream in(text ? text->c_str() : "");
    in.imbue(std::locale::classic());
    BuildRecord record;
    int version = 0;
    size_t count = 0;
    in >> version >> record.settings >> record.sources >> record.isComplete >> record.started >> count;
    FileState state;
    for (std::string file; in >> state.size >> state.modified && in.ignore() && std::getline(in, file);)
        record.inputs[file] = state;
    return version == kRecordVersion && record.inputs.size() == count ? record : BuildRecord();
}

Result<> BuildRecord::Write(StringView path) const {
    String text =
        Format("{} {} {} {} {} {}\n", kRecordVersion, settings, sources, isComplete ? 1 : 0, started, inputs.size());
    for (const auto& [file, state] : inputs) text += Format("{} {} {}\n", state.size, state.modified, StringView(file));
    return WriteTextFile(path, text, WriteMode::Cache);
}

bool BuildRecord::HasChangedInput() const {
    return std::ranges::any_of(inputs, [](const auto& input) { return FileState::Of(input.first) != input.second; });
}

bool BuildRecord::HasOlderInput() const {
    return std::ranges::any_of(inputs, [&](const auto& input) {
        const FileState now = FileState::Of(input.first);
        return now != input.second && now != FileState() && now.modified <= started;
    });
}

} // namespace xg::runtime
