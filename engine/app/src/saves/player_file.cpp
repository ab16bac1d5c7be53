#include "player_file.h"

#include <reflect/internal/json_reader.h>
#include <reflect/internal/json_writer.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <optional>

namespace xg::runtime {
namespace {

constexpr uint32_t kPlayerFileVersion = 1;

String CopyOf(StringView path) { return Format("{}.copy", path); }

/// Of the values and not of the text, so that an editor's line endings and encoding do not count.
String ChecksumOf(const PlayerValues& values) {
    std::string all;
    for (const auto& [key, json] : values) {
        internal::AppendQuoted(all, key);
        all += json;
    }
    return Format("{:x}", HashName(all));
}

Result<PlayerValues> ReadValues(StringView path) {
    XG_TRY_ASSIGN(const String text, ReadTextFile(path));
    internal::JsonReader reader(text, {.file = path});
    uint32_t version = 0;
    std::optional<PlayerValues> values;
    std::optional<String> checksum;
    StringView key;
    for (const auto top = reader.BeginObject(); reader.NextKey(top, key);) {
        if (key == "version") {
            reader.Read(version);
            if (version > kPlayerFileVersion)
                return Fail(Code::VersionMismatch, "{}: version: this engine reads {}, not {}", path,
                            kPlayerFileVersion, version);
        } else if (key == "checksum") {
            checksum = reader.ReadString();
        } else if (key == "values") {
            values.emplace();
            for (const auto all = reader.BeginObject(); reader.NextKey(all, key);)
                values->insert_or_assign(std::string(key), std::string(reader.ReadRaw().View()));
        } else {
            reader.Fail(reader.KeyPlace(), "this key is not one of version, checksum and values");
        }
    }
    XG_TRY(reader.Finish());
    if (version != kPlayerFileVersion || !values)
        return Fail(Code::InvalidData, "{}: it has no version, or no values", path);
    if (checksum && *checksum != ChecksumOf(*values))
        return Fail(Code::InvalidData, "{}: its checksum is wrong; to edit the file, remove that key", path);
    return std::move(*values);
}

std::string ToText(const PlayerValues& values) {
    std::string text = Format("{{\n  \"version\": {},\n  \"checksum\": \"{}\",\n  \"values\": {{", kPlayerFileVersion,
                              ChecksumOf(values))
                           .c_str();
    const char* separator = "\n    ";
    for (const auto& [key, json] : values) {
        text += std::exchange(separator, ",\n    ");
        internal::AppendQuoted(text, key);
        text += ": " + json;
    }
    return text + "\n  }\n}\n";
}

/// Keeps a copy under a name that no earlier one has.
Result<> SetAside(StringView path) {
    if (!IsFile(path)) return {};
    String aside = Format("{}.broken", path);
    for (int serial = 2; PathExists(aside); ++serial) aside = Format("{}.broken-{}", path, serial);
    XG_TRY_ASSIGN(const Array<uint8_t> bytes, ReadFile(path));
    return WriteFile(aside, bytes);
}

} // namespace

PlayerFile PlayerFile::Read(StringView path) {
    if (!PathExists(path)) return {};
    Result<PlayerValues> first = ReadValues(path);
    if (first) return {State::Whole, std::move(*first)};
    if (Result<PlayerValues> copy = ReadValues(CopyOf(path)))
        return {State::Recovered, std::move(*copy), first.GetError()};
    const bool mayBeWhole = first.GetCode() == Code::VersionMismatch || first.GetCode() == Code::Io;
    return {mayBeWhole ? State::Closed : State::Lost, {}, first.GetError()};
}

Result<> UpdatePlayerFile(StringView path, const PlayerValues& values, const std::set<std::string>& changed) {
    using State = PlayerFile::State;
    PlayerFile file = PlayerFile::Read(path);
    if (file.state == State::Closed) return file.problem;
    if (file.state == State::Missing || file.state == State::Lost) file.values = values;
    for (const std::string& key : changed) {
        file.values.erase(key);
        if (const auto found = values.find(key); found != values.end()) file.values.insert(*found);
    }
    const std::string text = ToText(file.values);
    if (text.size() > kMaxJsonBytes) return Fail(Code::LimitExceeded, "cannot write {}: it would pass 1 GiB", path);

    XG_TRY(CreateFolders(ParentPath(path)));
    if (file.state == State::Recovered || file.state == State::Lost) XG_TRY(SetAside(path));
    if (file.state == State::Lost) XG_TRY(SetAside(CopyOf(path)));
    XG_TRY(WriteTextFile(path, text));
    return WriteTextFile(CopyOf(path), text);
}

} // namespace xg::runtime
