#include "properties.h"

#include "components.h"
#include "entries.h"

#include <xg/reflect/keyed.h>
#include <xg/render/components.h>
#include <xg/runtime/timeline.h>
#include <xg/scene/placed_model.h>

#include <algorithm>
#include <cstring>

namespace xg::editor {
namespace {

/// The type shown for an entry of a map, whichever language declared it.
constexpr StringView kEntryType = "xg::MapEntry";

FieldKind KindShown(const TypeDesc& type) {
    switch (type.kind) {
    case Kind::Bool: return FieldKind::Bool;
    case Kind::Float:
    case Kind::Double: return FieldKind::Number;
    case Kind::Entity: return FieldKind::Entity;
    case Kind::Asset: return FieldKind::Asset;
    case Kind::CString:
    case Kind::String:
    case Kind::Text: return FieldKind::Text;
    case Kind::Actor:
    case Kind::Json: return FieldKind::Other;
    case Kind::Enum: return HasAny(type.flags, TypeFlags::Flags) ? FieldKind::Flags : FieldKind::Choice;
    case Kind::FixedArray: return FieldKind::Array;
    case Kind::Array:
    case Kind::List: return FieldKind::List;
    case Kind::Struct:
        if (!HasAny(type.flags, TypeFlags::Tuple)) return FieldKind::Struct;
        if (type.name == TypeName<Quat>()) return FieldKind::Rotation;
        if (type.name == TypeName<Color>()) return FieldKind::Color;
        return type.name == TypeName<Mat4>() ? FieldKind::Other : FieldKind::Vector;
    default: return FieldKind::Integer;
    }
}

/// So that dragging stops at its ends. A double cannot hold those of 64 bits.
void LimitToType(FieldView& view, const TypeDesc& integer) {
    if (integer.size == sizeof(uint64_t)) return;
    const auto values = static_cast<double>(uint64_t{1} << 8 * integer.size);
    view.minimum = integer.kind >= Kind::UInt8 ? 0 : -values / 2;
    view.maximum = view.minimum + values - 1;
}

/// A file stores an array or a vector only as a whole. So a field's path is split at the first of those: `inFile` leads
/// to it, and `inValue` goes on inside it.
struct StoredPath {
    json::Path inFile, inValue;
};

StoredPath StoredPartOf(const TypeDesc& component, json::View stored, const json::Path& path) {
    StoredPath part;
    const TypeDesc* type = &component;
    for (const std::string& step : path) {
        const FieldDesc* field = KindShown(*type) == FieldKind::Struct ? type->FindField(step) : nullptr;
        if (!field) break;
        part.inValue.push_back(step);
        stored = json::Find(stored, {part.inFile.emplace_back(FieldKeyIn(stored, *field))});
        type = field->type;
    }
    return part;
}

} // namespace

Result<const TypeSchema*> Properties::TypeNamed(StringView component) const {
    const TypeSchema* type = FindComponent(session.Types(), component);
    if (type && IsEditable(type->info)) return type;
    return Fail(Code::NotFound, "no code declares a component named {}", component);
}

std::string Properties::JsonOf(const TypeDesc& type, const void* value) const {
    const auto writeEntity = [&](Entity entity, String* id) { *id = StringView(session.Tree().IdOf(entity)); };
    const JsonOptions options{.pools = session.World().Get<Pools>().Id(), .writeEntity = writeEntity, .compact = true};
    String text;
    return xg_json_write(&type, value, &text, &options) == Code::Ok ? Str(text) : "null";
}

std::string Properties::Read(Entity entity, const TypeSchema& type) const {
    if (!xg_ecs_has(session.World().Id(), entity, &type.info)) return {};
    return type.info.size == 0 ? "{}" : JsonOf(*type.desc, xg_ecs_read(session.World().Id(), entity, &type.info));
}

json::Path Properties::PlaceOf(const std::string& id, std::string_view component) const {
    const json::Path components = PlaceInEntry(id) + json::Path{"components"};
    const TypeSchema* type = FindComponent(session.Types(), component);
    const size_t entry = session.Doc().EntryOf(id);
    if (!type || entry == Document::kNone) return components + json::Path{Str(component)};
    const json::View stored = json::Find(session.Doc().Entry(entry), components);
    return components + json::Path{ComponentKey(session.Types(), stored, *type)};
}

bool Properties::IsInInstance(const std::string& id) const {
    const size_t entry = session.Doc().EntryOf(id);
    return entry != Document::kNone && !json::Find(session.Doc().Entry(entry), {"prefab"}).empty();
}

Result<> Properties::Write(Document* document, const std::string& id, const TypeSchema& type, const json::Path& path,
                           json::View value) const {
    const Entity entity = session.Tree().EntityOf(id);
    const std::string before = Read(entity, type), listed = WithMapsAsLists(*type.desc, before);
    // Several entities may be selected, and not all of them need have the component, or so long a list.
    if (path.empty() || json::Find(listed, path).empty()) return {};
    XG_TRY_ASSIGN(const RawJson one, FromJson<RawJson>(value, {.file = path.back()}));

    const auto readEntity = [&](StringView name, Entity* found) -> Code {
        if ((*found = session.Tree().EntityOf(name))) return Code::Ok;
        return Fail(Code::NotFound, "there is no entity {}", name);
    };
    const ecs::WorldId world = session.World().Id();
    DynamicObject changed(*type.desc, xg_ecs_read(world, entity, &type.info));
    const StoredPath whole = StoredPartOf(*type.desc, {}, path);
    const std::string edited = json::Set(listed, path, one.text.View());
    XG_TRY(changed.ReadJson(
        json::Set("{}", whole.inValue, json::Find(edited, whole.inValue)),
        {.file = type.info.name, .pools = session.World().Get<Pools>().Id(), .readEntity = readEntity}));
    const std::string after = JsonOf(*type.desc, changed.Data());
    if (after == before) return {};

    if (document) {
        const size_t entry = document->EntryOf(id);
        if (entry == Document::kNone) return Fail(Code::NotFound, "{} is not in the scene's file", id);
        const json::Path place = PlaceOf(id, type.info.name);
        const StoredPath part = StoredPartOf(*type.desc, json::Find(document->Entry(entry), place), path);
        document->Set(entry, json::Set(document->Entry(entry), place + part.inFile, json::Find(after, part.inValue)));
    }
    xg_object_copy(type.desc, xg_ecs_write(world, entity, &type.info), changed.Data());
    return {};
}

Result<> Properties::Set(StringView component, StringView path, StringView value) {
    XG_TRY_ASSIGN(const TypeSchema* type, TypeNamed(component));
    const auto writeAll = [&](Document* document) -> Result<> {
        for (const std::string& id : session.Selection())
            XG_TRY(Write(document, id, *type, json::SplitFieldPath(path), value));
        return {};
    };
    if (!session.Game())
        return session.Edit("Set " + Str(path), Session::Shown::ByCaller,
                            [&](Document& document) { return writeAll(&document); });
    Timeline timeline(session.ShownEngine().Id());
    if (timeline.State().isReplaying) return Fail(Code::InvalidState, "a recording cannot be changed");
    timeline.NoteChange("an edit");
    session.NoteWorldChanged();
    return writeAll(nullptr);
}

Result<>
Properties::ChangeEntries(std::string_view label, StringView component,
                          FunctionRef<std::string(const std::string& id, json::View entry, json::Path place)> change) {
    return session.Edit(Str(label) + " " + Str(ShortName(component)), Session::Shown::ByLoading,
                        [&](Document& document) {
                            for (const std::string& id : session.Selection())
                                if (const size_t entry = document.EntryOf(id); entry != Document::kNone)
                                    document.Set(entry, change(id, document.Entry(entry), PlaceOf(id, component)));
                            return Result<>();
                        });
}

Result<> Properties::AddComponent(StringView component) {
    XG_TRY_ASSIGN(const TypeSchema* type, TypeNamed(component));
    return ChangeEntries("Add", component, [&](const std::string& id, json::View entry, const json::Path& place) {
        return Read(session.Tree().EntityOf(id), *type).empty() ? json::Set(entry, place, "{}") : Str(entry);
    });
}

Result<> Properties::RemoveComponent(StringView component) {
    const bool isKnown = FindComponent(session.Types(), component) != nullptr;
    return ChangeEntries("Remove", component, [&](const std::string& id, json::View entry, const json::Path& place) {
        return isKnown && IsInInstance(id) ? json::Set(entry, place, "null") : json::Erase(entry, place);
    });
}

Result<> Properties::Revert(StringView component, StringView path) {
    XG_TRY_ASSIGN(const TypeSchema* type, TypeNamed(component));
    return ChangeEntries("Revert", component, [&](const std::string& id, json::View entry, const json::Path& place) {
        const StoredPath part = StoredPartOf(*type->desc, json::Find(entry, place), json::SplitFieldPath(path));
        return IsInInstance(id) ? json::Erase(entry, place + part.inFile) : Str(entry);
    });
}

Array<String> Properties::AddableComponents() const {
    std::vector<std::string> names;
    session.Types().ForEach([&](const TypeSchema& type) {
        if (IsEditable(type.info)) names.push_back(Str(type.info.name));
    });
    std::ranges::sort(names, {}, [](const std::string& name) { return ShortName(name); });
    Array<String> sorted;
    for (const std::string& name : names) sorted.Push(StringView(name));
    return sorted;
}

/// `stored` is what an instance's entry says of the value. The first of `values` is the primary entity's.
void Properties::DescribeValue(FieldView& view, const TypeDesc& type, json::View stored,
                               const std::vector<json::View>& values) const {
    view.kind = KindShown(type);
    const bool isEntry = view.type.View() == kEntryType;
    if (!isEntry) view.type = type.name;
    view.json = StringView(values[0]);
    view.isOverridden = !stored.empty() && (view.kind != FieldKind::Struct || !json::Members(stored).empty());
    view.isMixed = std::ranges::count(values, values[0]) != std::ssize(values);
    if (view.kind == FieldKind::Integer && view.minimum >= view.maximum) LimitToType(view, type);
    if (view.tooltip.empty()) view.tooltip = type.tooltip;
    for (const Enumerator& choice : type.enumerators) view.choices.Push(choice.name);
    if (view.kind == FieldKind::List) {
        std::string item = JsonOf(*type.element, DynamicObject(*type.element).Data());
        const std::string key = IsKeyed(type) ? UnusedKey(type, values[0], IsMap(type) ? 0 : view.minimum) : "";
        if (!key.empty()) item = IsMap(type) ? json::Set(item, {"key"}, key) : key;
        view.newItem = StringView(item);
    }
    const bool isSequence = view.kind == FieldKind::List || view.kind == FieldKind::Array;
    if (!isSequence && view.kind != FieldKind::Struct) return;

    for (const json::Member& member : json::Members(values[0])) {
        const FieldDesc* field = isSequence ? nullptr : type.FindField(member.key);
        if (isSequence ? view.children.size() == kMostItemsShown : !field) break;
        std::vector<json::View> inner{member.value};
        for (size_t other = 1; other < values.size(); ++other) inner.push_back(json::Find(values[other], {member.key}));
        FieldView child{.name = StringView(member.key),
                        .path = Format(isSequence          ? "{}[{}]"
                                       : view.path.empty() ? "{}{}"
                                                           : "{}.{}",
                                       view.path, member.key),
                        .tooltip = field ? field->meta.tooltip : StringView(),
                        .minimum = field ? field->meta.minimum : view.minimum,
                        .maximum = field ? field->meta.maximum : view.maximum};
        if (isEntry && member.key == "value") { // the range of a map is that of its values
            child.minimum = view.minimum;
            child.maximum = view.maximum;
        }
        if (IsMap(type)) child.type = kEntryType;
        DescribeValue(child, field ? *field->type : *type.element,
                      field ? json::Find(stored, {FieldKeyIn(stored, *field)}) : json::View(), inner);
        view.children.Push(std::move(child));
    }
}

PropertiesView Properties::Describe() const {
    const std::vector<std::string>& selection = session.Selection();
    if (selection.empty()) return {};
    const Hierarchy::Node& primary = *session.Tree().Find(selection.back());
    const size_t index = session.Doc().EntryOf(primary.id);
    const json::View entry = index == Document::kNone ? json::View() : session.Doc().Entry(index);
    PropertiesView view{StringView(session.LabelOf(primary)), StringView(json::Unquote(json::Find(entry, {"prefab"})))};

    std::vector<const TypeSchema*> types;
    const bool isPlaced = ecs::Entities(session.World().Id()).Has<PlacedNodes>(primary.entity);
    xg_ecs_visit_components(session.World().Id(), primary.entity, [&](const TypeInfo& info, const void*) {
        if (isPlaced && info.key == TypeOf<ModelInstance>().key) return; // the engine's, made from the PlacedModel
        if (const TypeSchema* type = session.Types().Find(info.name); type && IsEditable(info)) types.push_back(type);
    });
    std::ranges::sort(types, {}, [](const TypeSchema* type) {
        return std::pair(type->info.key != TypeOf<Transform>().key, ShortName(type->info.name));
    });
    for (const TypeSchema* type : types) {
        std::vector<std::string> values;
        for (size_t at = selection.size(); at-- > 0 && values.size() < kMostCompared;)
            values.push_back(WithMapsAsLists(*type->desc, Read(session.Tree().EntityOf(selection[at]), *type)));
        if (std::ranges::count(values, std::string()) > 0) continue;
        const bool showsOverrides = !view.prefab.empty() && !session.Game();
        const json::View stored =
            showsOverrides ? json::Find(entry, PlaceOf(primary.id, type->info.name)) : json::View();
        FieldView& component = view.components.Push({.value = {.name = type->info.name}}).value;
        DescribeValue(component, *type->desc, stored, {values.begin(), values.end()});
    }

    const json::View listed = json::Find(entry, PlaceInEntry(primary.id) + json::Path{"components"});
    for (const json::Member& member : json::Members(listed))
        if (member.value == "null" || !FindComponent(session.Types(), member.key))
            view.components.Push({member.value == "null" ? Presence::Removed : Presence::Missing,
                                  {.name = StringView(member.key), .json = StringView(member.value)}});
    return view;
}

} // namespace xg::editor
