// xge-reflect: writes a .generated.h for each header that includes one. cmake/xge_reflect.cmake runs it.
#include "model.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>

namespace xg::generator {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage =
    "usage: xge-reflect --out FOLDER [--index FILE --function NAME] [--relative-to FOLDER] HEADER... | @LIST\n";

struct Arguments {
    std::string out, index, function;
    /// Where the compiler runs. The output then has no absolute path, so that checkouts can share compiled objects.
    std::string base;
    std::vector<std::string> headers;
};

bool Complain(const std::string& path, const std::string& problem) {
    std::fprintf(stderr, "%s: error: %s\n", path.c_str(), problem.c_str());
    return false;
}

/// Reads one byte past the limit at most, which is enough for Source to refuse the file.
std::optional<std::string> ReadFile(const fs::path& path) {
    std::error_code error;
    std::string bytes(std::min<uintmax_t>(fs::file_size(path, error), Source::kMaxBytes + 1), 0);
    if (error || !std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return std::nullopt;
    return bytes;
}

/// A file that already has this text is left alone, so that nothing which includes it is compiled again.
bool WriteIfChanged(const fs::path& path, const std::string& text) {
    if (ReadFile(path) == text) return true;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    const fs::path temporary = path.string() + ".tmp";
    std::ofstream file(temporary, std::ios::binary);
    file.write(text.data(), std::ssize(text));
    file.close();
    if (file) fs::rename(temporary, path, error);
    return (file && !error) || Complain(path.string(), "cannot write this file");
}

std::optional<Arguments> ReadArguments(const std::vector<std::string>& words) {
    Arguments arguments;
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        std::string* value = word == "--out"           ? &arguments.out
                             : word == "--index"       ? &arguments.index
                             : word == "--function"    ? &arguments.function
                             : word == "--relative-to" ? &arguments.base
                                                       : nullptr;
        if (value && i + 1 < words.size()) {
            *value = words[++i];
        } else if (word.starts_with('@')) {
            std::ifstream list(word.substr(1));
            if (!list) return std::nullopt;
            for (std::string line; std::getline(list, line);)
                if (!line.empty()) arguments.headers.push_back(line);
        } else if (word.starts_with('-')) {
            return std::nullopt;
        } else {
            arguments.headers.push_back(word);
        }
    }
    const bool isName = std::all_of(arguments.function.begin(), arguments.function.end(),
                                    [](unsigned char c) { return c == '_' || std::isalnum(c); });
    if (arguments.out.empty() || arguments.index.empty() != arguments.function.empty() || !isName) return std::nullopt;
    return arguments;
}

bool Generate(const std::string& path, const Arguments& arguments, std::vector<Header>& headers) {
    const fs::path out = arguments.out;
    const bool relative = !arguments.base.empty();
    const std::optional<std::string> bytes = ReadFile(path);
    if (!bytes) return Complain(path, "cannot read this file");
    Source source(relative ? fs::proximate(path, arguments.base).generic_string() : path, *bytes);
    Header header = ParseHeader(source, fs::path(path).stem().string() + ".generated.h");
    if (source.Failed()) {
        std::fputs(source.Report().c_str(), stderr);
        return false;
    }
    if (header.generatedPath.empty()) return true;
    header.path = (relative ? fs::proximate(path, out) : fs::absolute(path).lexically_normal()).generic_string();
    if (header.path.find_first_of("\"\n") != std::string::npos)
        return Complain(path, "a path with a quote or a line break in it cannot be included");
    for (const Header& other : headers) {
        if (other.path == header.path) return true;
        if (other.generatedPath == header.generatedPath)
            return Complain(source.Where(header.includeOffset),
                            Concat(other.path, " includes this name too: put a folder before one of them"));
    }
    headers.push_back(header);
    return WriteIfChanged(out / header.generatedPath, EmitHeader(source, header));
}

int Run(const std::vector<std::string>& words) {
    const bool wantsHelp = words.size() == 1 && words[0] == "--help";
    const std::optional<Arguments> arguments = ReadArguments(words);
    if (!arguments) {
        std::fputs(kUsage, wantsHelp ? stdout : stderr);
        return wantsHelp ? 0 : 2;
    }
    std::vector<Header> headers;
    bool succeeded = true;
    for (const std::string& path : arguments->headers) succeeded &= Generate(path, *arguments, headers);
    if (succeeded && !arguments->index.empty())
        succeeded =
            WriteIfChanged(fs::path(arguments->out) / arguments->index, EmitIndex(headers, arguments->function));
    return succeeded ? 0 : 1;
}

} // namespace
} // namespace xg::generator

int main(int argc, char** argv) { return xg::generator::Run({argv + 1, argv + argc}); }
