// Fields and items that a script holds while they are swapped, sorted, inserted and removed.
#include "fixture.h"

namespace {

const std::string kPartTypes = R"(
    local entities, Vec3 = xg.entities, xg.Vec3
    local Item = xg.Struct("game.Item", { id = 0, name = "", at = Vec3(), marks = { 0 } })
    local function Fields()
        return {
            items = xg.Field { type = "game.Item[]" }, points = xg.Field { type = "xg.Vec3[]" },
            rows = xg.Field { type = "game.Item[][]" }, left = Item, right = Item, from = Vec3(), to = Vec3(),
        }
    end
    local Holder, Store = xg.Component("game.Holder", Fields()), xg.System("game.Store", Fields())
    local Letter = xg.Message("game.Letter", Fields()))";

/// Runs Try(holder) on each kind of thing that has fields.
void TryEverywhere(const std::string& function) {
    Project project(kPartTypes + function + R"(
        local Main = xg.Module("Main", Fields())
        function Main:Init()
            for _, holder in ipairs { self, self:RegisterSystem(Store), entities:Resource(Holder), Letter(), Holder() } do
                Try(holder)
            end
            local entity = entities:Create(Holder)
            Try(entities:Get(entity, Holder))
            entities:Query(Holder):Each(Try)
            print("ran")
        end)",
                    R"({"instructions": 0, "trusted": true})");
    project.Play();
    CHECK_LOGGED(project, "ran");
}

} // namespace

TEST_CASE("arrays of structs, vectors and arrays are rearranged as plain tables are, whoever holds their items") {
    TryEverywhere(R"(
        local random, count = math.random, 0
        local function Id() count = count + 1 return count end
        local function NewPoint() return { x = Id() } end
        local function NewItem() return { id = Id(), name = "n" .. count, at = NewPoint(), marks = { Id() } } end
        local function ShowItem(item) return table.concat({ item.id, item.name, item.at.x // 1 | 0, item.marks[1] }, " ") end
        local kinds = {
            points = {
                New = NewPoint,
                Show = function(point) return tostring(point.x // 1 | 0) end,
                Change = function(point, id) point.x = id end,
            },
            items = {
                New = NewItem,
                Show = ShowItem,
                Change = function(item, id) item.name, item.at.x, item.marks[1] = "c" .. id, id, id end,
            },
            rows = {
                New = function() return { NewItem(), NewItem() } end,
                Show = function(row) return ShowItem(row[1]) .. "," .. ShowItem(row[2]) end,
                Change = function(row, id) row[1], row[2] = row[2], row[1] row[1].id = id end,
            },
        }
        local actions = {
            function(list, i, j) list[i], list[j] = list[j], list[i] end,
            function(list, i, j) local kept = list[i] list[i] = list[j] list[j] = kept end,
            function(list) list[1], list[2], list[3] = list[2], list[3], list[1] end,
            function(list, i, j)
                for at = #list, 2, -1 do
                    local other = (i * at + j) % at + 1
                    list[at], list[other] = list[other], list[at]
                end
            end,
            function(list, _, _, kind) table.sort(list, function(a, b) return kind.Show(a) < kind.Show(b) end) end,
            function(list, i, _, kind) return kind.Show(table.remove(list, i)) end,
            function(list, i, _, _, new) table.insert(list, i, new) end,
            function(list, _, _, _, new) table.insert(list, new) end,
            function(list, i, _, _, new) list[i] = new end,
            function(list, i, _, _, new) table.move(list, i, #list, i + 1) list[i] = new end,
            function(list, i) table.move(list, i + 1, #list, i) list[#list] = nil end,
            function(list, i, j) local item = list[i] table.remove(list, i) table.insert(list, j, item) end,
        }

        local function Try(holder)
            for name, kind in pairs(kinds) do
                local model, held = {}, {}
                for at = 1, 30 do model[at] = kind.New() end
                holder[name] = model
                for step = 1, 150 do
                    local i, j, new = random(#model), random(#model), kind.New()
                    held[random(8)] = { holder[name][i], model[i] }
                    local action = #model < 4 and 7 or random(#actions)
                    local act = actions[action]
                    assert(act(holder[name], i, j, kind, new) == act(model, i, j, kind, new))
                    if step % 50 == 0 then collectgarbage() end
                    local pair, id = held[random(8)], Id()
                    if pair then kind.Change(pair[1], id) kind.Change(pair[2], id) end

                    assert(#holder[name] == #model)
                    for at, item in ipairs(holder[name]) do
                        assert(kind.Show(item) == kind.Show(model[at]), name .. " after action " .. action)
                    end
                    for _, both in pairs(held) do assert(kind.Show(both[1]) == kind.Show(both[2])) end
                end
            end
        end)");
}

TEST_CASE("fields swap, and what was read from one keeps its value when the field is assigned") {
    TryEverywhere(R"(
        local function Try(holder)
            holder.from, holder.to = { 1, 0, 0 }, { 2, 0, 0 }
            holder.from, holder.to = holder.to, holder.from
            assert(holder.from.x == 2 and holder.to.x == 1)

            holder.left, holder.right = { name = "l", at = { 3, 0, 0 } }, { name = "r", at = { 4, 0, 0 } }
            local old, oldAt = holder.left, holder.left.at
            holder.left = holder.right
            holder.right = old
            oldAt.y = 9
            assert(holder.left.name == "r" and holder.right.name == "l" and holder.left.at == Vec3(4, 0, 0))
            assert(old.at == Vec3(3, 9, 0) and holder.right.at.y == 0)

            local from = holder.from
            holder.from = from
            from.y = 5
            assert(holder.from.y == 5)

            holder.rows = { { { id = 1 } }, { { id = 2 }, { id = 3 } } }
            holder.items = { { id = 4 } }
            holder.items[1], holder.rows[2][2] = holder.rows[2][2], holder.items[1]
            holder.items, holder.rows[1] = holder.rows[1], holder.items
            assert(holder.items[1].id == 1 and holder.rows[1][1].id == 3 and holder.rows[2][2].id == 4)

            local first = holder.items[1]
            holder.items[2] = first
            first.id = 5
            assert(holder.items[1].id == 5 and holder.items[2].id == 1)
        end)");
}

TEST_CASE("a swap is right when each side reaches the value in its own way") {
    Project project(kPartTypes + R"(
        local Main, Child = xg.Module("Main"), xg.Module("Child")
        function Child:Init() self.store = self:Require(Store) end
        local function Swap(a, b)
            a.points, a.from, a.to = { { 1 }, { 2 } }, { 3 }, { 4 }
            a.points[1], b.points[2] = a.points[2], b.points[1]
            a.from, b.to = a.to, b.from
            assert(a.points[1].x == 2 and a.points[2].x == 1 and b.from.x == 4 and b.to.x == 3)
        end
        function Main:Init()
            self.store = self:RegisterSystem(Store)
            self:AddChild(Child, "child")
            local entity = entities:Create(Holder)
            Swap(entities:Get(entity, Holder), entities:Get(entity, Holder))
            entities:Query(Holder):Each(function(row)
                Swap(row, entities:Get(entity, Holder))
                Swap(entities:Get(entity, Holder), row)
                entities:Query(Holder):Each(function(inner) Swap(row, inner) end)
            end)
        end
        local points
        function Main:Update()
            local child = self:GetModule("child")
            if not child then return print("still " .. #points) end
            Swap(self.store, child.store)
            points = child.store.points
            child:Remove()
        end)");
    project.Play(3);
    CHECK_LOGGED(project, "still 2");
}

TEST_CASE("the items of a C++ array are inserted, removed and swapped") {
    RunLua("", R"(
        local replies = xg.Type("native.Greeting") { replies = { { text = "a" }, { text = "b" } } }.replies
        local held = replies[2]
        table.insert(replies, 1, { text = "c" })
        replies[1], replies[3] = replies[3], replies[1]
        assert(table.remove(replies, 2).text == "a")
        held.text = "B"
        assert(#replies == 2 and replies[1].text == "B" and replies[2].text == "c")
        fails("out of bounds", function() table.insert(replies, 4, {}) end)
        fails("out of bounds", function() table.remove(replies, 4) end)
        assert(table.remove(replies, 3) == nil))");
}
