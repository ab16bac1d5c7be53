#include "types.h"

#include <test.h>
#include <xg/reflect.h>

#include <algorithm>

using game::Label;

TEST_CASE("equal texts have equal ids") {
    xg::Pools pools;
    std::vector<xg::Text> texts;
    for (int i = 0; i < 1000; ++i) texts.push_back(pools.Intern(std::to_string(i)));
    for (int i = 0; i < 1000; ++i) {
        CHECK(pools.Intern(std::to_string(i)) == texts[i]);
        CHECK(pools.Read(texts[i]) == std::to_string(i));
    }
    CHECK(pools.Intern("").empty());
}

TEST_CASE("lists behave as values, through copies and sweeps") {
    xg::Pools pools;
    xg::Random random{5};
    xg::List<int> lists[6];
    std::vector<int> model[6];
    for (int step = 0; step < 20000; ++step) {
        const size_t a = random.Next() % 6, b = random.Next() % 6;
        const size_t index = model[a].empty() ? 0 : random.Next() % model[a].size();
        switch (random.Next() % (model[a].empty() ? 4 : 6)) {
        case 0:
            lists[a] = lists[b];
            model[a] = model[b];
            break;
        case 1:
            pools.Keep(lists);
            xg_pools_sweep(pools.Id());
            break;
        case 4: pools.Edit(lists[a])[index] = model[a][index] = step; break;
        case 5:
            pools.RemoveAt(lists[a], index);
            model[a].erase(model[a].begin() + static_cast<ptrdiff_t>(index));
            break;
        default: pools.Push(lists[a], step); model[a].push_back(step);
        }
        for (size_t i = 0; i < 6; ++i) REQUIRE(std::ranges::equal(pools.Read(lists[i]), model[i]));
    }
}

TEST_CASE("long lists and texts that change in place leave every copy and every view as it was") {
    xg::Pools pools;
    xg::Random random{9};
    struct Ids {
        xg::List<int> list;
        xg::Text text;
    } ids[4];
    struct Model {
        std::vector<int> list = std::vector<int>(200);
        std::string text = std::string(500, 'a');
    } models[4], viewed;
    for (size_t i = 0; i < 4; ++i) ids[i] = {pools.MakeList<int>(models[i].list), pools.Intern(models[i].text)};
    xg::Span<const int> listView = viewed.list;
    xg::StringView textView = viewed.text;
    Ids ofViews;

    for (int step = 0; step < 6000; ++step) {
        const size_t a = random.Below(4), b = random.Below(4);
        auto& [list, text] = ids[a];
        Model& model = models[a];
        const size_t index = random.Below(3) ? random.Next() % model.list.size() : model.list.size() - 1;
        const auto place = model.list.begin() + static_cast<ptrdiff_t>(index);
        const uint32_t action = random.Below(100);
        if (action < 8) {
            ids[a] = ids[b];
            model = models[b];
        } else if (action == 8) {
            pools.Keep(ids);
            pools.Keep(ofViews);
            xg_pools_sweep(pools.Id());
        } else if (action == 9) {
            ofViews = ids[a];
            viewed = model;
            listView = pools.Read(list);
            textView = pools.Read(text);
        } else if (action < 30) {
            pools.Set(list, index, *place = step);
        } else if (action < 40) {
            pools.Insert(list, index, step);
            model.list.insert(place, step);
        } else if (action < 50) {
            pools.Push(list, model.list.emplace_back(step));
        } else if (action < 70 && model.list.size() > 1) {
            pools.RemoveAt(list, index);
            model.list.erase(place);
        } else {
            model.text.replace(random.Below(2) ? index % model.text.size() : model.text.size(), random.Below(3),
                               random.Below(3), static_cast<char>('a' + random.Below(2)));
            pools.Replace(text, model.text);
        }

        REQUIRE((std::ranges::equal(listView, viewed.list) && textView == viewed.text));
        REQUIRE(ids[b].list.size() == models[b].list.size());
        for (size_t i = 0; i < models[b].list.size(); ++i)
            if (pools.At(ids[b].list, i) != models[b].list[i]) FAIL("item ", i, " differs at step ", step);
        REQUIRE(pools.Intern(models[b].text) == ids[b].text);
    }
}

TEST_CASE("changing a list or a text an item at a time takes memory in proportion to the changes") {
    constexpr size_t kCount = 16384;
    xg::Pools pools;
    xg::List<int> list = pools.MakeList<int>(std::vector<int>(kCount));
    xg::Text text;
    std::string grown;
    for (size_t i = 0; i < kCount; ++i) pools.Set(list, i, pools.At(list, i) + 1);
    for (size_t i = 0; i < kCount; ++i) pools.Replace(text, grown += 'x');
    while (!list.empty()) pools.RemoveAt(list, 0);
    CHECK(pools.Read(text) == grown);
    CHECK(pools.Usage().bytes < kCount * 256);
    pools.Keep(text);
    xg_pools_sweep(pools.Id());
    CHECK(pools.Usage().bytes <= kCount * 2);
}

TEST_CASE("a sweep keeps what only an older version of a list names") {
    xg::Pools pools;
    std::vector<xg::Text> texts(100, pools.Intern("filler"));
    texts[0] = pools.Intern("old");
    const xg::List<xg::Text> older = pools.MakeList<xg::Text>(texts);
    xg::List<xg::Text> newer = older;
    pools.Set(newer, 0, pools.Intern("new"));
    pools.Keep(older);
    xg_pools_sweep(pools.Id());
    CHECK(pools.Read(pools.At(older, 0)) == "old");
}

TEST_CASE("a sweep keeps what is reachable, and a reclaimed id reads as empty") {
    xg::Pools pools;
    const Label label{pools.Intern("name"), pools.MakeList<xg::Text>({pools.Intern("alias")})};
    const xg::Text dropped = pools.Intern("dropped");
    pools.Keep(label);
    xg_pools_sweep(pools.Id());
    CHECK(pools.Usage().entries == 3);
    pools.Intern("takes its place");
    CHECK(pools.Read(dropped).empty());
    CHECK(UNWRAP(xg::ToJson(label, {.pools = pools.Id(), .compact = true})) ==
          R"({"text": "name", "aliases": ["alias"], "path": []})");
}

TEST_CASE("steady churn allocates nothing") {
    xg::Pools pools;
    uint64_t before = 0;
    xg::List<uint64_t> list = pools.MakeList<uint64_t>({1, 2, 3});
    for (uint64_t tick = 0; tick < 40000; ++tick) {
        if (tick == 20000) before = test::AllocationCount();
        pools.Edit(list)[0] = tick;
        pools.Intern(xg::AsText(xg::AsBytes(pools.Read(list))));
        if (pools.Usage().wantSweep) {
            pools.Keep(list);
            xg_pools_sweep(pools.Id());
        }
    }
    CHECK(test::AllocationCount() == before);
}

TEST_CASE("the forms refuse pooled fields without their pools") {
    CHECK_ERROR(xg::ToJson(Label()), xg::Code::InvalidArgument, "needs the Pools");
    CHECK_ERROR(xg::ToBinary(Label()), xg::Code::InvalidArgument, "needs the Pools");
    CHECK_ERROR(xg::FromJson<Label>(R"({"text": "a"})"), xg::Code::InvalidArgument, "needs the Pools");
}
