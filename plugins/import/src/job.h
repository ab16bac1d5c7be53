// Inside this module a failure is thrown, as an xg::Error, and caught where the engine calls in.
#pragma once

#include <xg/assets/importer.h>

#include <optional>
#include <string>

namespace xg::importer {

template <class... Arguments>
[[noreturn]] void Refuse(Code code, StringView format, const Arguments&... arguments) {
    throw Fail(code, format, arguments...);
}

inline void Require(Code code) {
    if (code != Code::Ok) throw Error{code, xg_error_message()};
}

class Job {
public:
    explicit Job(const ImportJob& host) : host(host) {}

    Bytes Read(StringView path) const {
        Bytes contents;
        Require(host.read(path, &contents));
        return contents;
    }
    std::optional<Bytes> ReadIfPresent(StringView path) const {
        Bytes contents;
        const Code code = host.read(path, &contents);
        if (code == Code::NotFound) return std::nullopt;
        Require(code);
        return contents;
    }

    /// Returns the name that the file's other assets know it by.
    template <class T>
    AssetRef<T> Emit(StringView part, const T& asset) const {
        if (const Code code = host.emit(part, kAssetKind<T>, &asset); code != Code::Ok)
            Refuse(code, "{}{}{}", part, part.empty() ? "" : ": ", xg_error_message());
        return Format("#{}", part).View();
    }

    template <class... Arguments>
    void Warn(StringView format, const Arguments&... arguments) const {
        host.warn(Format(format, arguments...));
    }

    /// Call before allocating what a file asks for: a few bytes of it can ask for any amount.
    void Spend(uint64_t bytes) {
        constexpr uint64_t kLimit = uint64_t{2} << 30;
        if (bytes > kLimit - spent) Refuse(Code::LimitExceeded, "it would decode to more than the limit of 2 GiB");
        spent += bytes;
    }

    const ImportJob& host;

private:
    uint64_t spent = 0;
};

// One for each kind of source.
void ImportGltf(Job& job, Bytes source);
void ImportObj(Job& job);
void ImportFbx(Job& job);
void ImportPicture(Job& job);
void ImportEnvironment(Job& job);
void ImportMaterial(Job& job);
void ImportShader(Job& job);
void ImportFont(Job& job);

void SummarizeGltf(Bytes source, ModelSummary& summary);

} // namespace xg::importer
