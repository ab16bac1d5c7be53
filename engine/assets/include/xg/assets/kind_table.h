// New kinds of asset, and new importers, for AssetLibrary::AddKind and Declarations::AddAssetKind. See docs/assets.md.
//
//     struct WindMap {
//         static xg::Result<WindMap> Load(const xg::CookedAsset& cooked);
//
//         // The rest are optional.
//         static xg::Result<xg::Array<uint8_t>> Cook(const xg::ImportJob& job); // with none, Load is given the source
//         static xg::Array<uint8_t> Encode(const WindMap& map); // what Load reads; for Add and ImportJob::Emit
//         static WindMap Placeholder();                         // with none, WindMap{}
//         static xg::Result<> Inspect(const WindMap& map, const xg::AssetFacts& facts); // for `xge inspect`
//     };
//
// Any thread may call them.
#pragma once

#include <xg/assets/importer.h>

namespace xg {

struct AssetKindDesc {
    uint32_t size = sizeof(AssetKindDesc);
    /// For messages and cooked files, such as "wind map". No other kind may have it.
    StringView name;
    /// The endings of its source files, with spaces between: ".wind .wind.json". The longest that matches a file wins.
    StringView extensions;
    /// Raise it whenever Cook or Encode would give other bytes. What another version cooked is then cooked again.
    uint32_t version = 1;
};

/// Another source format for a kind that exists.
struct ImporterDesc {
    uint32_t size = sizeof(ImporterDesc);
    /// For messages and the cache. No other importer or kind may have it.
    StringView name;
    StringView extensions; ///< as for a kind
    /// Raise it whenever the importer would make something else of a source.
    uint32_t version = 1;
};

using ImportFunction = Function<Code(const ImportJob* job)>;

/// What an asset is loaded from.
struct CookedAsset {
    uint32_t size = sizeof(CookedAsset);
    /// Aligned to 16. They last as long as the asset, so it may point into them. Check them: a file can be damaged.
    Bytes bytes;
    FunctionRef<AssetId(AssetKind kind, StringView name)> refer;

    /// Names another asset, starting from this one's folder. It is loaded, kept and cooked along with this one.
    template <class T>
    AssetRef<T> Refer(StringView name) const {
        return AssetRef<T>(refer(kAssetKind<T>, name));
    }
};

/// Takes the lines that `xge inspect` prints.
struct AssetFacts {
    uint32_t size = sizeof(AssetFacts);
    FunctionRef<void(StringView key, double value)> number;
    FunctionRef<void(StringView key, StringView value)> text;
};

/// A kind's functions. AddKind and AddAssetKind write it.
struct AssetKindTable {
    uint32_t size = sizeof(AssetKindTable);
    StringView typeName;
    Code (*load)(const CookedAsset* cooked, void** asset) = nullptr;
    Code (*makePlaceholder)(void** asset) = nullptr;
    void (*destroy)(void* asset) = nullptr;
    // These may be null.
    Code (*cook)(const ImportJob* job, Array<uint8_t>* cooked) = nullptr;
    Code (*encode)(const void* asset, Array<uint8_t>* cooked) = nullptr;
    Code (*inspect)(const void* asset, const AssetFacts* facts) = nullptr;
};

/// One of a library's kinds. The texts last as long as the library.
struct AssetKindInfo {
    uint32_t size = sizeof(AssetKindInfo);
    AssetKind kind{};
    StringView name, typeName;
};

namespace detail {

/// Runs work that gives bytes, or a Result of them.
template <class Work>
Code GuardBytes(Array<uint8_t>* bytes, Work work) {
    return Guard([&]() -> Result<> {
        XG_TRY_ASSIGN(*bytes, Result<Array<uint8_t>>(work()));
        return {};
    });
}

template <class T, class Codec>
constexpr AssetKindTable AssetKindTableOf() {
    AssetKindTable table{.typeName = TypeName<T>()};
    table.load = [](const CookedAsset* cooked, void** asset) {
        return Guard([&]() -> Result<> {
            XG_TRY_ASSIGN(T loaded, Result<T>(Codec::Load(*cooked)));
            *asset = new T(std::move(loaded));
            return {};
        });
    };
    table.makePlaceholder = [](void** asset) {
        if constexpr (requires { Codec::Placeholder; }) {
            return Guard([&] { *asset = new T(Codec::Placeholder()); });
        } else {
            return Guard([&] { *asset = new T{}; });
        }
    };
    table.destroy = [](void* asset) { delete static_cast<T*>(asset); };
    if constexpr (requires { Codec::Cook; }) {
        table.cook = [](const ImportJob* job, Array<uint8_t>* cooked) {
            return GuardBytes(cooked, [&] { return Codec::Cook(*job); });
        };
    }
    if constexpr (requires { Codec::Encode; }) {
        table.encode = [](const void* asset, Array<uint8_t>* cooked) {
            return GuardBytes(cooked, [&] { return Codec::Encode(*static_cast<const T*>(asset)); });
        };
    }
    if constexpr (requires { Codec::Inspect; }) {
        table.inspect = [](const void* asset, const AssetFacts* facts) {
            return Guard([&] { return Codec::Inspect(*static_cast<const T*>(asset), *facts); });
        };
    }
    return table;
}

template <class Import>
ImportFunction BoxImporter(Import work) {
    return [run = std::move(work)](const ImportJob* job) { return Guard([&] { return run(*job); }); };
}

} // namespace detail
} // namespace xg
