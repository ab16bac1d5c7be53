#include "sources.h"

#include "state.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <algorithm>
#include <cctype>

namespace xg::lua {
namespace {

using Source = std::string_view;

constexpr StringView kFolder = "scripts/", kExtension = ".lua";
constexpr uint64_t kMaxScriptBytes = 16 << 20;

/// The length of the long bracket, such as [==[ ... ]==], that the text starts with. Zero when there is none.
size_t LongBracketLength(Source text) {
    const size_t inner = text.starts_with('[') ? text.find_first_not_of('=', 1) : Source::npos;
    if (inner == Source::npos || text[inner] != '[') return 0;
    const std::string closing = ']' + std::string(inner - 1, '=') + ']';
    return std::min(text.find(closing), text.size()) + closing.size();
}

/// The length of the comment or string that the text starts with, or else 1.
size_t TokenLength(Source text) {
    if (text.starts_with("--")) {
        const size_t bracket = LongBracketLength(text.substr(2));
        return bracket ? 2 + bracket : text.find_first_of("\r\n");
    }
    if (text[0] != '"' && text[0] != '\'') return std::max<size_t>(LongBracketLength(text), 1);
    size_t end = 1;
    while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
    return end + 1;
}

/// Whether the exponent that the text starts with is just 2, for which Lua multiplies.
bool IsSquare(Source text) {
    const auto skipSpace = [&] { text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size())); };
    skipSpace();
    if (!text.starts_with('2')) return false;
    text.remove_prefix(1);
    if (!text.empty() && (text[0] == '.' || std::isalnum(static_cast<unsigned char>(text[0])))) return false;
    skipSpace();
    return !text.starts_with('^') && !text.starts_with("--");
}

/// Lua's ^ calls the C library, whose last bits differ between systems, and numbers have no metamethod to replace it.
/// So a ^ b becomes a ^ false ^ b, which binds the same way and reaches the __pow that library.cpp gives booleans.
std::string WithPortablePowers(Source text) {
    std::string result;
    while (!text.empty()) {
        const Source token = text.substr(0, TokenLength(text));
        text.remove_prefix(token.size());
        result += token == "^" && !IsSquare(text) ? "^false^" : token;
    }
    return result;
}

Result<Chunk> Compile(lua_State* L, StringView projectFolder, const String& path) {
    const String file = JoinPath(projectFolder, path);
    if (GetFileInfo(file).size > kMaxScriptBytes)
        return Fail(Code::LimitExceeded, "{}:1: a script may be at most {} bytes", path, kMaxScriptBytes);
    XG_TRY_ASSIGN(const String contents, ReadTextFile(file));
    Source text = contents.View();
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        return Fail(Code::InvalidData, "{}:1: the file is UTF-16; save it as UTF-8", path);
    if (text.starts_with(LUA_SIGNATURE[0])) return Fail(Code::InvalidData, "{}:1: compiled Lua, or not text", path);

    const std::string code = WithPortablePowers(text);
    lua_settop(L, 0);
    if (luaL_loadbufferx(L, code.data(), code.size(), Format("@{}", path).c_str(), "t") != LUA_OK)
        return Error{Code::InvalidData, ToText(L, -1)};

    Chunk chunk{NameOfScript(path), {}};
    const auto append = [](lua_State*, const void* bytes, size_t size, void* out) noexcept {
        static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
        return 0;
    };
    lua_dump(L, append, &chunk.bytecode, 0);
    return chunk;
}

} // namespace

bool IsScript(StringView path) { return path.StartsWith(kFolder) && path.EndsWith(kExtension) && !path.Contains("/."); }

String NameOfScript(StringView path) {
    std::string name(path.Slice(kFolder.size(), path.size() - kFolder.size() - kExtension.size()));
    std::ranges::replace(name, '/', '.');
    return StringView(name);
}

String FileOfScript(StringView name) {
    std::string path(name);
    std::ranges::replace(path, '.', '/');
    return Format("{}{}{}", kFolder, path, kExtension);
}

Result<std::vector<Chunk>> CompileScripts(StringView projectFolder) {
    XG_TRY_ASSIGN(const Array<String> names, ListFilesBelow(JoinPath(projectFolder, kFolder)));
    const State compiler(0, 0);
    std::vector<Chunk> chunks;
    String errors;
    for (const String& name : names) {
        const String path = Format("{}{}", kFolder, name);
        if (!IsScript(path)) continue;
        if (Result<Chunk> chunk = Compile(compiler.Thread(), projectFolder, path)) {
            chunks.push_back(std::move(*chunk));
        } else {
            errors += Format("{}{}", errors.empty() ? "" : "\n", chunk.Message());
        }
    }
    if (!errors.empty()) return Error{Code::InvalidData, errors};
    return chunks;
}

} // namespace xg::lua
