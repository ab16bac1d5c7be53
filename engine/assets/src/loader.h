// Makes assets into resources of a ResourceManager.
#pragma once

#include "sources.h"

namespace xg::assets {

using AnyHandle = Handle<const char>;

/// Each asset's loader keeps a copy, since a handle can outlive its library.
struct Loader {
    ResourceManagerId manager{};
    std::shared_ptr<Sources> sources;

    Result<AnyHandle> Acquire(Reference asset, bool wait) const;
    /// Null unless something holds it.
    AnyHandle Find(Reference asset) const;
    Result<AnyHandle> AddOrReplace(const KindEntry& kind, AssetId id, std::vector<uint8_t> encoded) const;

    /// The kind of a part of that source.
    Result<const KindEntry*> KindOf(const SourceName& source, const CookedFile::Part& part) const;
    Result<> SetPlaceholders(Span<const KindEntry* const> kinds) const;
};

} // namespace xg::assets
