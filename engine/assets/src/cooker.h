// From a source file to its cooked form: out of the cache when the contents match, otherwise through the importer.
#pragma once

#include "compression.h"
#include "cooked_cache.h"
#include "file_search.h"
#include "kind_registry.h"

#include <xg/assets/importer.h>
#include <xg/platform/module.h>

#include <map>
#include <mutex>

namespace xg::assets {

/// What one import works on. A picture is cooked twice if it is wanted both as colour and as data.
struct SourceName {
    std::string file;
    bool linear = false;

    /// What it is called in a folder of cooked assets that ships without its sources.
    std::string CookedName() const { return file + (linear ? ".linear.cooked" : ".cooked"); }
    friend auto operator<=>(const SourceName&, const SourceName&) = default;
};

/// By the name of a part that is a texture.
using FormsOfParts = std::map<std::string, TextureForms>;

/// Any thread may use it.
class Cooker {
public:
    Cooker(const KindRegistry& kinds, StringView root, StringView cache, StringView importModule)
        : kinds(kinds), root(root), importModule(importModule), cache(cache) {}

    Result<CookedFile::Pointer> Cook(const SourceName& source, InputSink noteInput);
    /// The file with those textures in just those forms, compressed carefully. With no importer it stays as it is.
    Result<CookedFile::Pointer> KeepForms(const CookedFile::Pointer& file, const FormsOfParts& wanted);

    String PathOf(StringView file) const;

private:
    Result<const Importer*> GetImporter();
    CookedFile::Pointer FindInCache(uint64_t key, FunctionRef<uint64_t(StringView dependency)> hashOf);

    const KindRegistry& kinds;
    const String root, importModule;
    CookedCache cache;
    std::mutex mutex;
    Module module;
};

} // namespace xg::assets
