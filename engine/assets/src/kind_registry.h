// The kinds of asset that one library knows, and the source files that they come from.
#pragma once

#include <xg/assets/kind_table.h>
#include <xg/assets/recognizer.h>
#include <xg/platform/module.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace xg::assets {

struct KindEntry {
    AssetKind id{};
    String name, typeName;
    uint32_t version = 1;
    AssetKindTable table; ///< empty for the engine's own

    bool IsEngines() const { return !table.load; }
};

/// How the files with some extensions become assets.
struct SourceFormat {
    enum class Route {
        ImportModule,
        Importer, ///< `import`
        KindCook, ///< the kind's own Cook
        AsItIs,   ///< the kind loads the source itself
    };

    String name;
    std::vector<std::string> extensions; ///< in lower case
    std::shared_ptr<const KindEntry> kind;
    uint32_t version = 1;
    Route route = Route::ImportModule;
    ImportFunction import;
};

/// Any thread may use it. Nothing is ever removed, so what it points to lasts as long as it does.
class KindRegistry {
public:
    /// Starts with the engine's own.
    KindRegistry();

    Result<> AddKind(const AssetKindDesc& desc, const AssetKindTable& table);
    Result<> AddImporter(AssetKind kind, const ImporterDesc& desc, ImportFunction import);
    Result<> AddRecognizer(StringView format, StringView ending, Recognizer recognize);
    Result<> KeepLoaded(Module code);
    /// Leaves out what it has from there already. After a clash, it has added nothing.
    Result<> AddAllOf(const KindRegistry& other);

    std::vector<const KindEntry*> All() const;
    /// Null when it has none.
    const KindEntry* Find(AssetKind kind) const;
    Result<const KindEntry*> Expect(AssetKind kind) const;
    /// The kind that a cooked file names, if it can still read that version.
    Result<const KindEntry*> ExpectCooked(StringView name, uint32_t version) const;
    /// The one with the longest extension that the file's name ends in, or null.
    const SourceFormat* FormatOf(StringView file) const;
    /// For a file that FormatOf does not know: whether Recognize might, and the format that knows its contents, or
    /// null.
    bool MayRecognize(StringView file) const;
    const SourceFormat* Recognize(StringView file, Bytes contents) const;

private:
    struct Recognition {
        std::string ending; ///< in lower case
        Recognizer recognize = nullptr;
        std::shared_ptr<const SourceFormat> format;

        friend bool operator==(const Recognition&, const Recognition&) = default;
    };
    struct Entries {
        std::vector<std::shared_ptr<const Module>> code; ///< first, so that it is unloaded last
        std::vector<std::shared_ptr<const KindEntry>> kinds;
        std::vector<std::shared_ptr<const SourceFormat>> formats;
        std::vector<Recognition> recognitions;
    };

    Result<> Merge(const Entries& added);

    mutable std::mutex mutex;
    Entries entries;
};

} // namespace xg::assets
