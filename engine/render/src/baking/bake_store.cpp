#include "baking/bake_store.h"

#include "baking/bake_file.h"
#include "baking/level_reader.h"

#include <platform/internal/cache_limit.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>
#include <xg/render/light_baking.h>
#include <xg/render/model_parts.h>
#include <xg/scene/transforms.h>

#include <algorithm>
#include <thread>

namespace xg::render::baking {
namespace {

constexpr StringView kBakeExtension = ".probes";
constexpr uint64_t kBakeCacheMegabytes = 512;

String PathOfBake(StringView folder, uint64_t key) {
    return Format("{}/baked-light/{:x}{}", folder, key, kBakeExtension);
}

String CachePathOf(const Level& level) {
    return PathOfBake(GetFolder(KnownFolder::Cache), Key{level.key}.Add(level.texelKey).value);
}

std::optional<Bake> ReadBakeOf(const Level& level, StringView path, bool anyTexels) {
    const Result<Array<uint8_t>> file = ReadFile(path);
    if (!file) return {};
    Result<Bake> bake = DecodeBake(*file);
    if (!bake) {
        LogWarning("{}: {}; baking it again", path, bake.Message());
        return {};
    }
    std::vector<Vec3> strengths;
    for (const Source& source : level.sources) strengths.push_back(source.strength);
    const bool isOfLevel = bake->key == level.key && (anyTexels || bake->texelKey == level.texelKey);
    if (!isOfLevel || bake->strengths.size() != strengths.size() || !ReflectionsSuit(*bake, strengths)) return {};
    return std::move(*bake);
}

Result<> WriteBake(StringView path, Bytes file) {
    XG_TRY(CreateFolders(ParentPath(path)));
    return WriteFile(path, file, WriteMode::Cache);
}

std::optional<internal::CacheLimit::Entry> DescribeBakeFile(const std::string& path) {
    if (FileExtension(path) != kBakeExtension || !internal::IsHashName(FileStem(path))) return {};
    const FileInfo info = GetFileInfo(path);
    if (info.kind != FileKind::File) return {};
    return internal::CacheLimit::Entry{info.size, info.modified};
}

Result<> CacheBake(const Level& level, const Bake& bake) {
    const String path = CachePathOf(level), folder = ParentPath(path);
    const int64_t started = internal::WallClock();
    const Array<uint8_t> file = EncodeBake(bake);
    XG_TRY(WriteBake(path, file));
    const internal::CacheLimit limit{std::string(folder.View()), kBakeCacheMegabytes, DescribeBakeFile,
                                     [](const std::string& old) { return static_cast<bool>(RemovePath(old)); }};
    limit.NoteGrowth(file.size());
    if (limit.IsTrimDue()) limit.Trim(started);
    return {};
}

Result<bool> CookWorld(ecs::World& world, StringView folder) {
    if (ecs::Entities(world.Id()).Count<IndirectLight>() == 0) return false;
    XG_TRY(UpdatePlacedModels(world));
    XG_TRY(UpdateTransforms(world));
    const std::optional<Level> level = LevelReader(world).Read(true, [](Entity) { return true; });
    if (!level) return Fail(Code::InvalidState, "the level's assets are still loading");
    std::optional<Bake> bake = FindBake(*level, {});
    // The cache may have it with other strengths, and what is shipped must not depend on the cache.
    for (size_t source = 0; bake && source < level->sources.size(); ++source)
        if (bake->strengths[source] != level->sources[source].strength) bake.reset();
    if (!bake) bake = BakeAndCache(*level, {std::thread::hardware_concurrency()});
    XG_TRY(WriteBake(PathOfBake(folder, level->key), EncodeBake(*bake)));
    return true;
}

} // namespace

bool ReflectionsSuit(const Bake& bake, Span<const Vec3> strengths) {
    for (size_t source = 0; source < strengths.size() && !bake.cubes.empty(); ++source) {
        const Vec3 baked = bake.strengths[source], now = strengths[source];
        if (!bake.shares[source].empty() && Length(baked - now) > 0.6f * Max(Length(baked), Length(now))) return false;
    }
    return true;
}

std::optional<Bake> FindBake(const Level& level, StringView cookedFolder) {
    if (!cookedFolder.empty())
        if (std::optional<Bake> bake = ReadBakeOf(level, PathOfBake(cookedFolder, level.key), level.hasRoughPictures))
            return bake;
    const String path = CachePathOf(level);
    std::optional<Bake> bake = ReadBakeOf(level, path, false);
    if (bake) internal::MarkAsUsed(std::string(path.View()));
    return bake;
}

std::optional<Bake> FindSimilarBake(const Level& level, StringView cookedFolder) {
    if (cookedFolder.empty()) return {};
    const String folder = ParentPath(PathOfBake(cookedFolder, 0));
    const Result<Array<String>> names = ListFolder(folder);
    if (!names) return {};
    std::optional<Bake> best;
    size_t mostShared = 0;
    for (const String& name : *names) {
        const Result<Array<uint8_t>> file = ReadFile(JoinPath(folder, name));
        if (!file) continue;
        Result<Bake> bake = DecodeBake(*file);
        if (!bake) continue;
        const auto isInLevel = [&](uint64_t key) {
            return std::ranges::binary_search(level.pieces, key, {}, &Piece::key);
        };
        const auto shared = static_cast<size_t>(std::ranges::count_if(bake->pieceKeys, isInLevel));
        if (shared <= mostShared || 2 * shared <= Max(bake->pieceKeys.size(), level.pieces.size())) continue;
        mostShared = shared;
        best = std::move(*bake);
    }
    return best;
}

std::optional<Bake> BakeAndCache(const Level& level, const Workers& workers) {
    const double started = NowSeconds();
    std::optional<Bake> bake = BakeLevel(level, workers);
    if (!bake || bake->probes.empty()) return bake;
    LogInfo("baked indirect light in {:.1} s: {} probes, {:.2} m apart, and {} for reflections", NowSeconds() - started,
            bake->probes.size(), bake->grid.spacing, bake->cubes.size());
    if (bake->grid.spacing > 2 * level.settings.spacing)
        LogWarning(
            "IndirectLight: the level is too large for probes {} m apart, so narrow rooms may be dark; give it a "
            "size that holds only the rooms, or a wider spacing",
            level.settings.spacing);
    if (level.reflectionProbes.size() > ReflectionCube::kMost)
        LogWarning("only {} of the level's {} ReflectionProbes are used", ReflectionCube::kMost,
                   level.reflectionProbes.size());
    if (const Result<> cached = CacheBake(level, *bake); !cached)
        LogWarning("indirect light is not being cached: {}", cached.Message());
    return bake;
}

} // namespace xg::render::baking

xg::Code xg_light_cook(xg::ecs::WorldId id, xg::StringView folder, bool* wrote) {
    using namespace xg;
    return Guard([&]() -> Result<> {
        if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world to bake has been destroyed");
        ecs::World world(id);
        XG_TRY_ASSIGN(const bool isWritten, render::baking::CookWorld(world, folder));
        if (wrote) *wrote = isWritten;
        return {};
    });
}
