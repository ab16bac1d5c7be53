#include "edits.h"

#include "components.h"
#include "references.h"

#include <xg/assets/library.h>
#include <xg/platform.h>
#include <xg/render/spawn_model.h>
#include <xg/scene/placed_model.h>
#include <xg/scene/transforms.h>

#include <cmath>

namespace xg::editor {
namespace {

using Node = Hierarchy::Node;
constexpr Session::Shown kByLoading = Session::Shown::ByLoading;

float Tidy(float value, double steps) { return static_cast<float>(std::round(value * steps) / steps) + 0.0f; }
bool IsPart(std::string_view id) { return id.find('/') != id.npos; }
std::string StemOf(StringView path) { return Str(FileName(path).Slice(0, FileName(path).Find("."))); }

std::string NewEntry(const std::string& id, std::string_view name) {
    return "{\n      \"id\": " + json::Quote(id) + ",\n      \"name\": " + json::Quote(name) + "\n    }";
}

std::string PlacedAt(json::View entry, Vec3 position) {
    return json::Set(entry, {"components"},
                     "{\n        \"Transform\": {\"position\": " + TidyJson(position) + "}\n      }");
}

/// Replaces the entry's id in "entry" and in "entry/part".
std::string Renamed(const std::map<std::string, std::string>& names, const std::string& id) {
    const auto found = names.find(id.substr(0, id.find('/')));
    return found == names.end() ? id : found->second + id.substr(found->first.size());
}

} // namespace

std::string TidyJson(Vec3 value) {
    return Str(Format("[{}, {}, {}]", Tidy(value.x, 1e4), Tidy(value.y, 1e4), Tidy(value.z, 1e4)));
}

std::string TidyJson(Quat value) {
    return Str(
        Format("[{}, {}, {}, {}]", Tidy(value.x, 1e6), Tidy(value.y, 1e6), Tidy(value.z, 1e6), Tidy(value.w, 1e6)));
}

Result<> Edits::Add(const std::string& label, const std::vector<std::string>& entries) {
    XG_TRY(session.Edit(label, kByLoading, [&](Document& document) {
        for (const std::string& entry : entries) document.Append(entry);
        return Result<>();
    }));
    session.Select({StringView(json::Unquote(json::Find(entries[0], {"id"})))}, false);
    return {};
}

Result<> Edits::Create(StringView name, StringView components, Vec3 position) {
    XG_TRY_ASSIGN(const RawJson given, FromJson<RawJson>(components, {.file = "components"}));
    std::string entry = PlacedAt(NewEntry(Document::NewId(), name), position);
    for (const json::Member& component : json::Members(given.text.View()))
        if (component.key != "Transform") {
            entry = json::Set(entry, {"components", component.key}, component.value);
        } else {
            for (const json::Member& field : json::Members(component.value))
                entry = json::Set(entry, {"components", component.key, field.key}, field.value);
        }
    return Add("Create " + Str(name), {entry});
}

/// The engine's own writer makes them, from a scene that exists only for this.
Result<std::vector<std::string>> Edits::EntriesOfModel(std::string_view asset, Color tint) const {
    ecs::World& world = SystemOf<ecs::World>(session.Stage());
    Scenes& scenes = SystemOf<Scenes>(session.Stage());
    ecs::Entities entities(world.Id());
    XG_TRY_ASSIGN(const SceneId scratch, scenes.Create("model.scene.json"));
    const Result<Entity> root = SpawnModel(world, AssetRef<Model>(StringView(asset)), {.tint = tint});
    if (root) {
        const Array<Entity> nodes(world.Get<Pools>().Read(entities.Get<const ModelInstance>(*root)->nodes));
        for (const Entity node : nodes) entities.Add(node, SceneMember{scratch});
        entities.Add(*root, SceneMember{scratch});
    }
    const Result<String> text = scenes.ToJson(scratch);
    XG_TRY(scenes.Unload(scratch));
    XG_TRY(root);
    XG_TRY(text);

    std::vector<std::string> entries;
    for (const json::Member& entry : json::Members(json::Find(text->View(), {"entities"})))
        entries.emplace(json::Find(entry.value, {"parent"}).empty() ? entries.begin() : entries.end(), entry.value);
    return entries;
}

Result<> Edits::Place(StringView path, Vec3 position) {
    const std::string label = "Place " + StemOf(path);
    if (path.EndsWith(".scene.json")) {
        if (NormalizePath(path) == session.State().scene) return Fail(Code::Cycle, "{} cannot hold itself", path);
        const std::string entry = json::Set(NewEntry(Document::NewId(), StemOf(path)), {"prefab"}, json::Quote(path));
        return Add(label, {PlacedAt(entry, position)});
    }
    if (!path.StartsWith(kAssetsFolder)) return Fail(Code::InvalidArgument, "{} is not under assets/", path);
    const StringView asset = path.Slice(kAssetsFolder.size());
    XG_TRY_ASSIGN(const Handle<const Model> keptLoaded,
                  SystemOf<ecs::World>(session.Stage()).Get<AssetLibrary>().Load(AssetRef<Model>(asset)));
    const std::string entry = PlacedAt(NewEntry(Document::NewId(), StemOf(path)), position);
    return Add(label, {json::Set(entry, {"components", "PlacedModel"}, "{\"model\": " + json::Quote(asset) + "}")});
}

Result<> Edits::UnpackModel() {
    return session.Edit("Unpack model", kByLoading, [&](Document& document) -> Result<> {
        const std::string id = session.Selection().empty() ? std::string() : session.Selection().back();
        const auto* placed = ecs::Entities(session.World().Id()).Get<const PlacedModel>(session.Tree().EntityOf(id));
        const size_t top = document.EntryOf(id);
        if (!placed || top == Document::kNone) return Fail(Code::InvalidState, "select an entity with a PlacedModel");
        if (!json::Find(document.Entry(top), {"prefab"}).empty())
            return Fail(Code::Unsupported, "the model is in a prefab: open that, and unpack it there");
        XG_TRY_ASSIGN(const std::vector<std::string> entries, EntriesOfModel(placed->model.Name(), placed->tint));

        const std::map<std::string, std::string> rootId{{json::Unquote(json::Find(entries[0], {"id"})), id}};
        const auto underRoot = [&](const std::string& other) { return Renamed(rootId, other); };
        const json::View instance = json::Find(entries[0], {"components", Str(TypeName<ModelInstance>())});
        const std::string root = json::Erase(document.Entry(top), properties.PlaceOf(id, TypeName<PlacedModel>()));
        document.Set(top, json::Set(root, properties.PlaceOf(id, TypeName<ModelInstance>()), instance));
        for (size_t node = 1; node < entries.size(); ++node)
            document.Append(ChangeReferences(session.Types(), entries[node], underRoot));
        return {};
    });
}

Result<> Edits::Rename(StringView id, StringView name) {
    return session.Edit("Rename", kByLoading, [&](Document& document) -> Result<> {
        const size_t entry = document.EntryOf(id);
        if (entry == Document::kNone || !session.Tree().Find(id))
            return Fail(Code::NotFound, "there is no entity {}", id);
        const json::Path place = PlaceInEntry(id) + json::Path{"name"};
        document.Set(entry, name.empty() ? json::Erase(document.Entry(entry), place)
                                         : json::Set(document.Entry(entry), place, json::Quote(name)));
        return {};
    });
}

Result<> Edits::Delete() {
    return session.Edit("Delete", kByLoading, [&](Document& document) {
        for (const Node* root : session.SelectedRoots())
            for (const Node* node : session.Tree().Subtree(*root))
                if (const size_t entry = document.EntryOf(node->id); entry != Document::kNone)
                    document.Set(entry, IsPart(node->id)
                                            ? json::Set(document.Entry(entry), PlaceInEntry(node->id), "null")
                                            : std::string());
        return Result<>();
    });
}

Result<std::set<size_t>> Edits::EntriesBelow(const std::vector<const Node*>& roots) const {
    std::set<size_t> entries;
    for (const Node* root : roots) {
        if (IsPart(root->id))
            return Fail(Code::Unsupported, "{} is part of a prefab: choose the whole instance, or open the prefab",
                        session.LabelOf(*root));
        for (const Node* node : session.Tree().Subtree(*root))
            if (!IsPart(node->id)) entries.insert(session.Doc().EntryOf(node->id));
    }
    entries.erase(Document::kNone);
    return entries;
}

Result<> Edits::Duplicate() {
    Array<String> copies;
    XG_TRY(session.Edit("Duplicate", kByLoading, [&](Document& document) -> Result<> {
        const std::vector<const Node*> roots = session.SelectedRoots();
        XG_TRY_ASSIGN(const std::set<size_t> entries, EntriesBelow(roots));
        std::map<std::string, std::string> newIds;
        for (const size_t entry : entries) newIds[document.IdOf(entry)] = Document::NewId();
        for (const size_t entry : entries) {
            const std::string id = document.IdOf(entry);
            std::string copy = ChangeReferences(session.Types(), document.Entry(entry),
                                                [&](const std::string& other) { return Renamed(newIds, other); });
            copy = json::Set(copy, {"name"}, json::Quote(session.LabelOf(*session.Tree().Find(id))));
            document.Append(json::Set(copy, {"id"}, json::Quote(newIds[id])));
        }
        for (const Node* root : roots) copies.Push(StringView(newIds[root->id]));
        return {};
    }));
    session.Select(copies, false);
    return {};
}

Result<> Edits::Reparent(StringView parent) {
    return session.Edit("Re-parent", kByLoading, [&](Document& document) -> Result<> {
        const Hierarchy& tree = session.Tree();
        const Node* target = tree.Find(std::string_view(parent));
        if (!target && !parent.empty()) return Fail(Code::NotFound, "there is no entity {}", parent);
        for (const Node* above = target; above; above = tree.ParentOf(*above))
            if (session.IsSelected(above->id)) return Fail(Code::Cycle, "an entity cannot go below itself");
        const ecs::Entities entities(session.World().Id());
        const auto matrixOf = [&](const Node* node) {
            const Result<Mat4> matrix = node ? ComputeWorldMatrix(entities, node->entity) : Mat4();
            return matrix ? *matrix : Mat4();
        };
        if (Determinant3(matrixOf(target)) == 0) return Fail(Code::InvalidArgument, "the new parent has no size");

        for (const Node* node : session.SelectedRoots()) {
            const size_t entry = document.EntryOf(node->id);
            if (entry == Document::kNone || tree.ParentOf(*node) == target) continue;
            const json::Path link = PlaceInEntry(node->id) + json::Path{"parent"};
            std::string text = target             ? json::Set(document.Entry(entry), link, json::Quote(parent))
                               : IsPart(node->id) ? json::Set(document.Entry(entry), link, "null")
                                                  : json::Erase(document.Entry(entry), link);
            if (const Transform* old = entities.Get<Transform>(node->entity)) {
                const Transform now = Transform::FromMatrix(Inverse(matrixOf(target)) * matrixOf(node));
                const json::Path place = properties.PlaceOf(node->id, TypeName<Transform>());
                const auto keep = [&](const char* field, const std::string& before, const std::string& after) {
                    if (before != after) text = json::Set(text, place + json::Path{field}, after);
                };
                keep("position", TidyJson(old->position), TidyJson(now.position));
                keep("rotation", TidyJson(old->rotation), TidyJson(now.rotation));
                keep("scale", TidyJson(old->scale), TidyJson(now.scale));
            }
            document.Set(entry, std::move(text));
        }
        return {};
    });
}

Result<> Edits::MakePrefab(StringView path) {
    if (session.Selection().empty()) return Fail(Code::InvalidState, "select the entity to make a prefab of");
    XG_TRY(session.CheckNewPath(path, ".scene.json"));
    const String file = session.FileOf(path);
    const Node root = *session.Tree().Find(session.Selection().back());
    Result<> made = session.Edit("Make prefab", kByLoading, [&](Document& document) -> Result<> {
        XG_TRY_ASSIGN(const std::set<size_t> entries, EntriesBelow({&root}));
        const size_t top = document.EntryOf(root.id);
        const json::Path position = properties.PlaceOf(root.id, TypeName<Transform>()) + json::Path{"position"};
        std::string instance = json::Set(NewEntry(root.id, session.LabelOf(root)), {"prefab"}, json::Quote(path));
        for (const json::Path& own : {json::Path{"parent"}, position})
            if (const json::View value = json::Find(document.Entry(top), own); !value.empty()) {
                instance = json::Set(instance, own, value);
                document.Set(top, json::Erase(document.Entry(top), own));
            }
        if (!json::Find(document.Entry(top), {"prefab"}).empty())
            return Fail(Code::Unsupported, "{} is an instance of a prefab already", session.LabelOf(root));

        std::vector<std::string> contents;
        std::map<std::string, std::string> inside;
        std::string outsider;
        for (const size_t entry : entries) {
            if (entry != top) inside[document.IdOf(entry)] = root.id + "/" + document.IdOf(entry);
            contents.push_back(ChangeReferences(session.Types(), document.Entry(entry), [&](const std::string& id) {
                if (!id.empty() && !entries.contains(document.EntryOf(id))) outsider = id;
                return id;
            }));
        }
        if (!outsider.empty())
            return Fail(Code::InvalidData, "a prefab cannot refer to {}, which is outside it", outsider);
        XG_TRY(CreateFolders(ParentPath(file)));
        XG_TRY(WriteTextFile(file, Document::FileOf(contents)));

        const auto intoInstance = [&](const std::string& id) { return Renamed(inside, id); };
        for (size_t entry = 0; entry < document.EntryCount(); ++entry)
            document.Set(entry, entry == top ? instance
                                : entries.contains(entry)
                                    ? std::string()
                                    : ChangeReferences(session.Types(), document.Entry(entry), intoInstance));
        return {};
    });
    if (!made) (void)RemovePath(file);
    return made;
}

Result<> Edits::MovePath(StringView from, StringView to) {
    const FileMove move{Str(NormalizePath(from)), Str(NormalizePath(to))};
    if (move.from == move.to) return {};
    if (move.from.find('/') == move.from.npos || move.from.starts_with("..") || IsAbsolutePath(from))
        return Fail(Code::InvalidArgument, "only what is inside the project's folders can move, and not {}", from);
    if (move.from.starts_with(kAssetsFolder) && !move.to.starts_with(kAssetsFolder))
        return Fail(Code::InvalidArgument, "{} would no longer be under assets/", from);
    if (move.to.starts_with(move.from + "/")) return Fail(Code::Cycle, "{} cannot go inside itself", from);
    if (move.to.find_first_of("\"'\\#") != move.to.npos)
        return Fail(Code::InvalidArgument, "a name that files and code refer to cannot have \", ', \\ or #");

    session.EndGesture();
    XG_TRY(session.Edit("Move " + Str(FileName(from)), Session::Shown::ByCaller, [&](Document& document) -> Result<> {
        XG_TRY(session.MoveOnDisk(move));
        document.NoteMove(move);
        for (size_t entry = 0; entry < document.EntryCount(); ++entry)
            document.Set(entry, WithMovedNames(move, document.Entry(entry)));
        return {};
    }));
    return session.ShowDocument();
}

} // namespace xg::editor
