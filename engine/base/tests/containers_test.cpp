#include "test.h"

#include <xg/base.h>
#include <xg/math/random.h>

#include <map>
#include <string_view>

using namespace xg;

namespace game {
struct Door {
    struct Hinge {};
    double angle;
};
} // namespace game

TEST_CASE("an Array behaves like a vector, even when appended to itself") {
    Random random{1};
    Array<String> array;
    std::vector<String> model;
    for (int step = 0; step < 2000; ++step) {
        const uint32_t action = random.Below(6), at = random.Below(static_cast<uint32_t>(model.size()));
        if (action < 2 || model.empty()) {
            model.push_back(array.Push(Format("{}", step)));
        } else if (action == 2) {
            array.RemoveAt(at);
            model.erase(model.begin() + at);
        } else if (action == 3) {
            array.Resize(at + 2);
            model.resize(at + 2);
        } else if (action == 4) {
            array = Array<String>(array);
        } else {
            array.Append(array);
            for (const String& text : std::vector(model)) model.push_back(text);
        }
        REQUIRE(std::vector(array.begin(), array.end()) == model);
    }
}

TEST_CASE("strings and views") {
    String text = "naïve ";
    for (int i = 0; i < 5; ++i) text += text;
    CHECK(std::string_view(text.c_str()).size() == 7 * 32);
    const StringView view = text;
    CHECK(view.Find("ve n", 4) == 4);
    CHECK(view.Find("x") == StringView::kNotFound);
    CHECK(view.Slice(1000).empty());
    CHECK(std::string(view.Slice(0, 2)) == "na");
    CHECK(view.EndsWith("ve "));
}

TEST_CASE("Format") {
    CHECK(Format("{} {} {} {} {}", -1, UINT64_MAX, true, 'c', std::string("s")) == "-1 18446744073709551615 true c s");
    CHECK(Format("{} {} {:.2} {:x}", 0.1f, 1e300, 2.5, 255) == "0.1 1e+300 2.50 00000000000000ff");
    CHECK(Format("{{{}}} {} {", Entity{3, 4}) == "{3v4} {} {");
    CHECK(Format("{} {}", "{}", 1) == "{} 1");
}

TEST_CASE("a dead handle stays dead, in a SlotMap and in the process's table") {
    enum class Id : uint64_t {};
    const uint64_t kind = HashName("kind");
    Random random{2};
    SlotMap<Id, int> slots;
    struct Entry {
        Id id;
        uint64_t handle;
        bool alive;
    };
    std::vector<Entry> entries;
    for (int step = 0; step < 500; ++step) {
        entries.push_back({slots.Add(step), xg_handle_create(kind, &slots), true});
        Entry& victim = entries[random.Below(step + 1)];
        REQUIRE(slots.Remove(victim.id) == victim.alive);
        REQUIRE((xg_handle_destroy(kind, victim.handle) != nullptr) == std::exchange(victim.alive, false));
    }
    for (int step = 0; const Entry& entry : entries) {
        const int* value = slots.Find(entry.id);
        CHECK((value ? *value : -1) == (entry.alive ? step : -1));
        CHECK((xg_handle_find(kind, entry.handle) != nullptr) == entry.alive);
        CHECK(xg_handle_find(HashName("another kind"), entry.handle) == nullptr);
        ++step;
    }
    CHECK(slots.Find(Id{}) == nullptr);
    CHECK(xg_handle_find(kind, 0) == nullptr);
}

TEST_CASE("types and assets are known by name") {
    CHECK(TypeName<game::Door::Hinge>() == "game::Door::Hinge");
    CHECK(TypeOf<const game::Door&>().key == HashName("game::Door"));
    CHECK(TypeOf<game::Door::Hinge>().size == 0);
    CHECK(HashName("a") == 0xaf63dc4c8601ec8c);
    CHECK(AssetRef<game::Door>("doors/ü.glb").Name() == "doors/ü.glb");
    CHECK_FALSE(AssetRef<game::Door>(""));
}
