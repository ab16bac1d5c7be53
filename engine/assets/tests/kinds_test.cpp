// Kinds and importers that a program adds.
#include "test.h"

#include <xg/assets.h>
#include <xg/platform.h>

#include <atomic>

using namespace xg;

namespace kinds {

/// The least that a kind needs.
struct Note {
    StringView text;

    static Note Load(const CookedAsset& cooked) { return {AsText(cooked.bytes)}; }
};

std::atomic<int> cookings = 0;

/// Its source names a file, and cooks to the length of that file.
struct Tally {
    uint8_t count = 0;

    static Result<Array<uint8_t>> Cook(const ImportJob& job) {
        ++cookings;
        XG_TRY_ASSIGN(const Bytes counted, job.Read(AsText(job.source)));
        return Encode({static_cast<uint8_t>(counted.size())});
    }
    static Array<uint8_t> Encode(const Tally& tally) { return {tally.count}; }
    static Result<Tally> Load(const CookedAsset& cooked) {
        if (cooked.bytes.size() != 1 || cooked.bytes[0] == 0) return Fail(Code::InvalidData, "it counts nothing");
        return Tally{cooked.bytes[0]};
    }
    static Tally Placeholder() { return {99}; }
};

/// Its source is the name of the next one, or empty.
struct Chained {
    AssetRef<Chained> next;

    static Chained Load(const CookedAsset& cooked) { return {cooked.Refer<Chained>(AsText(cooked.bytes))}; }
};

} // namespace kinds

using namespace kinds;

namespace {

struct Folder : test::TempDir {
    AssetLibrary Open(uint32_t tallyVersion = 1, const std::string& root = "assets", bool watch = false) const {
        AssetLibrary library({.root = *this / root, .cache = *this / "cache", .watch = watch, .importModule = ""});
        REQUIRE_OK(library.AddKind<Note>({.name = "note", .extensions = ".note .Note.json"}));
        REQUIRE_OK(library.AddKind<Tally>({.name = "tally", .extensions = ".tally", .version = tallyVersion}));
        REQUIRE_OK(library.AddKind<Chained>({.name = "link", .extensions = ".link"}));
        return library;
    }
    void WriteTally(const std::string& counted) const {
        Write("assets/a.tally", "counted.txt");
        Write("assets/counted.txt", counted);
    }
};

Result<> ImportGrey(const ImportJob& job) {
    const uint8_t grey = job.source[0], pixel[] = {grey, grey, grey, 255};
    XG_TRY(job.Emit(Tally{grey}, "level"));
    return job.Emit(Texture{1, 1, PixelFormat::Rgba8, 1, pixel});
}

} // namespace

TEST_CASE_FIXTURE(Folder, "a kind with only Load reads its source, and is shared and freed in its own library") {
    Write("assets/a.NOTE.json", "hello");
    const AssetLibrary library = Open();
    {
        const Handle<const Note> note = UNWRAP(library.Load<Note>("a.NOTE.json"));
        CHECK(note->text == "hello");
        CHECK(library.Request<Note>("a.NOTE.json") == note);
    }
    CHECK(library.LoadedCount() == 0);
    CHECK_FALSE(PathExists(*this / "cache"));
    CHECK(library.KindOfFile("b.material.json") == kAssetKind<Material>);
    CHECK(library.KindOfFile("b.json") == AssetKind());
    CHECK_ERROR(library.Load<Tally>("a.NOTE.json"), Code::InvalidArgument,
                "wanted as tally, but it is of the kind note");
    CHECK_ERROR(library.Add("made", Note{"x"}), Code::Unsupported, "has no Encode");
    CHECK_ERROR(AssetLibrary().Load<Note>("a.note"), Code::InvalidArgument, "a.note: its type is not a kind of asset");
}

TEST_CASE_FIXTURE(Folder, "a kind is cooked once for each version, and again when a file that it read changes") {
    WriteTally("abc");
    const int before = cookings;
    const auto count = [&](uint32_t version) { return UNWRAP(Open(version).Load<Tally>("a.tally"))->count; };
    CHECK((count(1) == 3 && count(1) == 3));
    CHECK(cookings == before + 1);
    CHECK(count(2) == 3);
    CHECK(cookings == before + 2);
    WriteTally("abcd");
    CHECK(count(2) == 4);

    const test::LogCapture log;
    const AssetLibrary library = Open();
    CHECK(library.Request<Tally>("gone.tally")->count == 99);
    CHECK(log.Contains("using a placeholder tally"));
    CHECK(UNWRAP(library.Add("made", Tally{7}))->count == 7);
}

TEST_CASE_FIXTURE(Folder, "a watched kind reloads, and a broken file leaves the old asset") {
    WriteTally("abc");
    const test::LogCapture log;
    const AssetLibrary library = Open(1, "assets", true);
    const Handle<const Tally> tally = UNWRAP(library.Load<Tally>("a.tally"));
    const auto updateUntil = [&](auto isDone) {
        library.Update();
        for (int waits = 0; waits < 1000 && !isDone(); ++waits) {
            SleepSeconds(0.005);
            library.Update();
        }
        return isDone();
    };
    Write("assets/counted.txt", "abcde");
    CHECK(updateUntil([&] { return tally->count == 5; }));
    Write("assets/counted.txt", "");
    CHECK(updateUntil([&] { return log.Contains("a.tally: it counts nothing"); }));
    CHECK(tally->count == 5);
}

TEST_CASE_FIXTURE(Folder, "cooked kinds load with no sources, and another version or a missing kind is named") {
    WriteTally("abc");
    Write("assets/a.note", "hello");
    REQUIRE_OK(Open().Cook({"a.tally", "a.note"}, *this / "shipped"));
    REQUIRE_OK(RemovePath(*this / "assets"));
    CHECK(UNWRAP(Open(1, "shipped").Load<Tally>("a.tally"))->count == 3);
    CHECK(UNWRAP(Open(1, "shipped").Load<Note>("a.note"))->text == "hello");
    CHECK_ERROR(Open(2, "shipped").Load<Tally>("a.tally"), Code::VersionMismatch,
                "a.tally: its tally was cooked as version 1, and version 2 is needed");
    CHECK_ERROR(AssetLibrary({.root = *this / "shipped"}).List("a.tally", [](AssetId, AssetKind) {}), Code::Unsupported,
                "the kind \"tally\", which no plugin here declares");
}

TEST_CASE_FIXTURE(Folder, "what an asset refers to is loaded, cooked and freed with it, even in a ring") {
    Write("assets/a.link", "deep/b.link");
    Write("assets/deep/b.link", "../a.link");
    const AssetLibrary library = Open();
    {
        const Handle<const Chained> first = UNWRAP(library.Load<Chained>("a.link"));
        CHECK(library.LoadedCount() == 2);
        CHECK(UNWRAP(library.Load(first->next))->next.Name() == "a.link");
    }
    CHECK(library.LoadedCount() == 0);
    REQUIRE_OK(library.Cook({"a.link"}, *this / "shipped"));
    CHECK(IsFile(*this / "shipped/deep/b.link"));
}

TEST_CASE_FIXTURE(Folder, "an importer makes an existing kind, with parts, in each library that takes it") {
    Write("assets/a.grey", "A");
    Write("assets/a.void", "A");
    const AssetLibrary library({.root = *this / "assets", .useCache = false, .importModule = ""});
    {
        const AssetLibrary giver = Open();
        REQUIRE_OK(giver.AddImporter<Texture>({.name = "grey", .extensions = ".grey"}, ImportGrey));
        REQUIRE_OK(giver.AddImporter<Mesh>({.name = "void", .extensions = ".void"}, [](const ImportJob&) {}));
        for (int twice = 0; twice < 2; ++twice) REQUIRE_OK(library.AddKindsOf(giver.Id()));
    }
    CHECK(library.KindOfFile("a.grey") == kAssetKind<Texture>);
    CHECK(UNWRAP(library.Load<Texture>("a.grey"))->pixels[0] == 'A');
    CHECK(UNWRAP(library.Load<Tally>("a.grey#level"))->count == 'A');
    CHECK_ERROR(library.Load<Mesh>("a.void"), Code::Failed, "a.void: the importer \"void\" emitted no mesh");
}

TEST_CASE("a clash of names, types or extensions names both sides, and adds nothing") {
    const AssetLibrary library;
    REQUIRE_OK(library.AddKind<Note>({.name = "note", .extensions = ".note"}));
    CHECK_ERROR(library.AddKind<Tally>({.name = "note"}), Code::AlreadyExists, "the asset kind \"note\" has that name");
    CHECK_ERROR(library.AddKind<Note>({.name = "memo"}), Code::AlreadyExists, "kinds::Note is the asset kind \"note\"");
    CHECK_ERROR(library.AddKind<Tally>({.name = "tally", .extensions = ".tally .PNG"}), Code::AlreadyExists,
                "the asset kind \"tally\": the extension .png belongs to the asset kind \"texture\"");
    CHECK_ERROR(library.AddImporter<Texture>({.name = "grey", .extensions = ".note"}, ImportGrey), Code::AlreadyExists,
                "the importer \"grey\": the extension .note belongs to the asset kind \"note\"");
    CHECK_ERROR(library.AddImporter<Tally>({.name = "grey", .extensions = ".grey"}, ImportGrey), Code::NotFound,
                "add that kind first");
    CHECK_ERROR(library.AddKind<Tally>({.name = "tally", .extensions = "tally"}), Code::InvalidArgument,
                "\"tally\" is not an extension");
    CHECK_ERROR(library.AddKind<Tally>({}), Code::InvalidArgument, "needs a name");
    CHECK_FALSE(library.HasKind(kAssetKind<Tally>));
    CHECK(library.KindOfFile("a.tally") == AssetKind());
}
