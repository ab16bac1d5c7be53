#include "c_interface.h"
#include "test.h"

#include <xg/platform/file.h>

#include <sstream>

using namespace compatibility;

namespace {

const std::string kHeader = R"(
    #include <cstdint>
    #define XG_API extern "C"
    namespace xg {
    template <class T> struct Span { T* items; int count; };
    template <class T> struct Sized { T* object; uint64_t size; };
    template <int N> struct Reserved { uint64_t words[N / 8] = {}; };
    template <int N> struct ReservedOwning : Reserved<N> {};
    struct Owner { void* memory = nullptr; ~Owner() {} };

    enum class Mode : uint8_t { Off, On };
    struct Point { int32_t width; int32_t height; bool isSet; };
    struct Options { uint64_t seed = 1; ReservedOwning<16> reserved; };
    struct Desc { Options options; int32_t rate = 60; };
    struct Lamp { float range = 10; Reserved<16> reserved; };
    struct Frame { int64_t number; };
    struct Table { uint32_t size; void (*draw)(float, const Frame*); };
    }
XG_API int xg_open(const xg::Point* point, xg::Span<char> names, xg::Sized<const xg::Desc> desc);
XG_API void xg_close();
)";

/// That header, with one change.
class Changed {
public:
    Changed(const std::string& from, const std::string& to) {
        std::string text = kHeader;
        folder.Write("api.h", text.replace(text.find(from), from.size(), to));
        described = DescribeInterface({folder.Path()}, ReadStructKinds("# Kinds\nfixed Point Owner\nlent Frame"));
    }

    std::string BreaksOf(const Facts& promised) const { return Breaks(promised, described.facts, {folder.Path()}); }

    test::TempDir folder;
    Interface described;
};

std::string BreaksAfter(const std::string& from, const std::string& to) {
    static const Facts promised = Changed("", "").described.facts;
    return Changed(from, to).BreaksOf(promised);
}

std::string FlawsAfter(const std::string& from, const std::string& to) {
    return Lacking(Changed(from, to).described.flaws, {});
}

bool Says(const std::string& text, const std::string& part) { return text.find(part) != text.npos; }

} // namespace

TEST_CASE("the C interface keeps all that c_interface.txt describes, and that describes all of it") {
    const std::string folder = test::SourceDir() + "/tests/compatibility/", path = folder + "c_interface.txt";
    Facts promised;
    std::istringstream lines(test::ReadFile(path));
    for (std::string line; std::getline(lines, line);) promised.insert(line);
    auto [present, flaws] =
        DescribeInterface({XGE_INCLUDES}, ReadStructKinds(test::ReadFile(folder + "struct_kinds.txt")));
    REQUIRE(present.size() > 1000);
    CHECK_MESSAGE(flaws.empty(), "see docs/compatibility.md:\n", Lacking(flaws, {}));

    const std::string broken = Breaks(promised, present, {XGE_INCLUDES}), added = Lacking(present, promised);
    CHECK_MESSAGE(broken.empty(), "this breaks programs:\n", broken);

    const std::string proposal = test::BuildDir() + "/c_interface.txt";
    present.merge(promised); // so that copying it withdraws nothing
    REQUIRE_OK(xg::WriteTextFile(proposal, Lacking(present, {})));
    CHECK_MESSAGE(added.empty(), "new:\n", added, "To promise these for good, copy ", proposal, " to ", path);
}

TEST_CASE("each kind of break is noticed") {
    const auto isAltered = [](const std::string& from, const std::string& to) {
        return Says(BreaksAfter(from, to), "removed or altered");
    };
    CHECK(isAltered("XG_API void xg_close();", ""));
    CHECK(isAltered("xg_close()", "xg_close(int)"));
    CHECK(isAltered("int xg_open", "long xg_open"));
    CHECK(isAltered("const xg::Point*", "xg::Point*"));
    CHECK(isAltered("Off, On", "Off, Auto, On"));
    CHECK(isAltered("uint8_t {", "uint16_t {"));
    CHECK(isAltered("width; int32_t height", "height; int32_t width"));
    CHECK(isAltered("bool isSet;", "bool isSet; int32_t depth;"));
    CHECK(isAltered("(float,", "(double,"));
    CHECK(isAltered("void (*draw)", "void (*clear)(); void (*draw)"));
    CHECK(isAltered("int count", "long count"));
    CHECK(isAltered("range = 10;", "range = 10; alignas(8) float glow = 0;"));

    CHECK(Says(BreaksAfter("bool isSet;", "bool isSet, isNew;"), "xg::Point.isNew is new in a struct that is fixed"));
    CHECK(Says(BreaksAfter("rate = 60;", "rate = 60; bool isNew;"), "xg::Desc.isNew lies in bytes that were not free"));
    CHECK(Says(BreaksAfter("range = 10;", "range = 10, glow = 0;"), "xg::Lamp.glow lies in bytes that were not free"));
    CHECK(Says(BreaksAfter("10; Reserved<16>", "10; alignas(8) float glow = 1; Reserved<8>"), "default must be zero"));
    CHECK(Says(BreaksAfter("10; Reserved<16>", "10; Owner name; Reserved<8>"), "must be trivially copyable"));
}

TEST_CASE("growth is no break") {
    CHECK(BreaksAfter("Off, On", "Off, On, Auto") == "");
    CHECK(BreaksAfter("Frame*);", "Frame*); void (*clear)();") == "");
    CHECK(BreaksAfter("XG_API void xg_close();", "XG_API void xg_close();\nXG_API void xg_reset();") == "");
    CHECK(BreaksAfter("rate = 60;", "rate = 60; alignas(8) bool isNew = true; bool isNewer;") == "");
    CHECK(BreaksAfter("int64_t number;", "int64_t number; float blend;") == "");
    CHECK(BreaksAfter("10; Reserved<16>", "10; alignas(8) float glow = 0; Reserved<8>") == "");
    CHECK(BreaksAfter("10; Reserved<16> reserved;", "10; double glow = 0, fade = 0;") == "");
    CHECK(BreaksAfter("1; ReservedOwning<16>", "1; Owner name; ReservedOwning<8>") == "");
}

TEST_CASE("a field that took reserved bytes keeps its zero, and leaves padding that is not free") {
    Facts promised = Changed("", "").described.facts;
    promised.merge(Changed("10; Reserved<16>", "10; alignas(8) float glow = 0; Reserved<8>").described.facts);
    const auto breaksAfter = [&](const std::string& fields) {
        return Changed("10; Reserved<16> reserved;", "10; alignas(8) float " + fields).BreaksOf(promised);
    };
    CHECK(Says(breaksAfter("glow = 1; Reserved<8> reserved;"), "xg::Lamp.glow took reserved bytes"));
    CHECK(Says(breaksAfter("glow = 0; float fade = 0; Reserved<8> reserved;"), "xg::Lamp.fade lies in bytes"));
    CHECK(breaksAfter("glow = 0; alignas(8) float fade = 0;") == "");
}

TEST_CASE("a struct that could not grow safely is a flaw") {
    const auto withStruct = [](const std::string& text) { return FlawsAfter("struct Table", text + " struct Table"); };
    CHECK(withStruct("") == "");
    CHECK(Says(withStruct("struct WindDesc { float speed; };"), "xg::WindDesc cannot grow"));
    CHECK(Says(withStruct("struct Both { Desc desc[2]; Reserved<8> reserved; };"),
               "xg::Both.desc holds xg::Desc by value"));
    CHECK(Says(withStruct("struct Link { const Desc* desc; Reserved<8> reserved; };"),
               "xg::Link.desc points to xg::Desc"));
    CHECK(Says(withStruct("struct Late { Reserved<8> reserved; int after; };"), "xg::Late.after follows the reserved"));
    CHECK(Says(FlawsAfter("(float,", "(const Desc*,"), "xg::Table.draw takes xg::Desc without its size"));
    CHECK(Says(FlawsAfter("xg_close()", "xg_close(const xg::Desc*)"), "xg_close takes xg::Desc without its size"));
    CHECK(Says(FlawsAfter("xg_close()", "xg_close(const xg::Frame*)"), "xg_close takes xg::Frame without its size"));
    CHECK(Says(FlawsAfter("xg_close()", "xg_close(xg::Desc)"), "xg_close takes xg::Desc by value"));
    CHECK(Says(FlawsAfter("xg_close()", "xg_close(xg::Span<const xg::Frame>)"), "has items that grow"));
}
