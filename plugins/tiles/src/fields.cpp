#include "fields.h"

#include <xg/base/replace.h>
#include <xg/reflect/dynamic_object.h>
#include <xg/scene/components.h>

#include <algorithm>
#include <cmath>

namespace xg::tiles {
namespace {

using PropertyKind = MapPropertyKind;

StringView ShortNameOf(StringView name) { return name.Slice(std::string_view(name).rfind(':') + 1); }
bool IsEnginesType(const TypeDesc& type) { return type.name.StartsWith("xg::"); }

const FieldDesc* FindField(const TypeDesc& type, StringView name) {
    if (const FieldDesc* exact = type.FindField(name)) return exact;
    for (const FieldDesc& field : type.fields) {
        if (IsSameName(field.name, name)) return &field;
        if (!name.empty() && Format(",{},", field.meta.formerNames).View().Contains(Format(",{},", name)))
            return &field;
    }
    return nullptr;
}

String NumberJson(double number) {
    const bool isWhole = number == std::floor(number) && std::abs(number) < 9e15;
    return isWhole ? Format("{}", static_cast<int64_t>(number)) : Format("{}", number);
}

template <class Items, class Write>
String ListJson(const Items& items, const Write& write) {
    String list;
    for (const auto& item : items) list += Format("{}{}", list.empty() ? "" : ", ", write(item));
    return Format("[{}]", list);
}

/// Tiled writes the flags that are on with commas between.
String FlagsJson(StringView text) {
    std::vector<StringView> names;
    for (; !text.empty(); text = text.Slice(names.back().size() + 1)) names.push_back(text.Slice(0, text.Find(",")));
    return ListJson(names, [](StringView name) { return JsonOf(name); });
}

/// Reads it as the scene will, so that the error can be told with the object's name.
Result<> CheckField(const TypeDesc& owner, const FieldDesc& field, StringView json) {
    const Pools pools;
    const auto anyEntity = [](StringView, Entity*) { return Code::Ok; };
    const auto ignore = [](StringView) {};
    const JsonOptions options{.pools = pools.Id(), .warn = ignore, .readEntity = anyEntity};
    const Result<> read = DynamicObject(owner).ReadJson(Format("{{{}: {}}}", JsonOf(field.name), json), options);
    if (read) return {};
    return Fail(read.GetCode(), "{}.{}", ShortNameOf(owner.name), read.Message().Slice(read.Message().Find(": ") + 2));
}

} // namespace

String JsonOf(StringView text) {
    const Result<String> json = ToJson(String(text), {.compact = true});
    return json ? *json : String("\"\"");
}
String JsonOf(Vec2 value) { return Format("[{}, {}]", value.x + 0, value.y + 0); }
String JsonOf(Color color) { return Format("[{}, {}, {}, {}]", color.r, color.g, color.b, color.a); }
String JsonOf(Span<const Vec2> points) {
    return ListJson(points, [](Vec2 point) { return JsonOf(point); });
}

JsonTree& JsonTree::operator[](StringView name) {
    json.Clear();
    for (JsonTree& member : members)
        if (member.key.View() == name) return member;
    members.emplace_back().key = name;
    return members.back();
}

void JsonTree::Set(String value) {
    json = std::move(value);
    members.clear();
}

void JsonTree::Write(String& out) const {
    if (!json.empty()) {
        out += json;
        return;
    }
    out += "{";
    for (const JsonTree& member : members) {
        out += Format("{}{}: ", &member == members.data() ? "" : ", ", JsonOf(member.key.View()));
        member.Write(out);
    }
    out += "}";
}

const TypeDesc* FieldSetter::FindComponent(StringView written, StringView part, Span<const KnownComponent> components) {
    const String name = Replace(written, ".", "::");
    for (const KnownComponent& known : components)
        if (StringView(known.part) == part &&
            (known.type->name == name.View() || ShortNameOf(known.type->name) == name.View()))
            return known.type;
    if (registered.empty()) ListRegistered();
    return registered.count(name.View()) == 1 ? registered.find(name.View())->second : nullptr;
}

void FieldSetter::ListRegistered() {
    for (size_t index = 0; const TypeSchema* schema = xg_types_at(source.types, index); ++index) {
        const TypeDesc* type = schema->desc;
        if (type->kind != Kind::Struct || !HasAny(type->flags, TypeFlags::Trivial)) continue;
        if (!type->construct && !type->prototype) continue;
        registered.emplace(type->name, type);
        // A class of the map that is called Light or Name is not meant to be the engine's.
        if (!IsEnginesType(*type) && ShortNameOf(type->name) != type->name)
            registered.emplace(ShortNameOf(type->name), type);
    }
}

Result<bool> FieldSetter::Apply(const MapProperty& property, Span<const KnownComponent> components, JsonTree& entry) {
    const size_t slash = std::string_view(property.name.View()).rfind('/');
    const StringView name = property.name.View().Slice(slash + 1);
    const StringView part = slash == StringView::kNotFound ? StringView() : property.name.View().Slice(0, slash);
    const auto isOfPart = [&](const KnownComponent& known) { return StringView(known.part) == part; };
    if (!part.empty() && std::ranges::none_of(components, isOfPart)) return false;
    const auto treeOf = [&](const TypeDesc& type) -> JsonTree& {
        return (part.empty() ? entry : entry["overrides"][part])["components"][type.name];
    };

    // A field of the game's own components comes first, then a component by its name, and then the engine's fields.
    const StringView head = name.Slice(0, name.Find("."));
    bool isUsed = false;
    for (const KnownComponent& known : components) {
        if (!isOfPart(known) || IsEnginesType(*known.type) || !FindField(*known.type, head)) continue;
        if (head != name && ShortNameOf(known.type->name) == head) continue; // "Health.health" names the component
        XG_TRY(SetField(property, *known.type, name, treeOf(*known.type)));
        isUsed = true;
    }
    if (isUsed) return true;
    if (const TypeDesc* type = property.kind == PropertyKind::Group ? FindComponent(name, part, components) : nullptr) {
        JsonTree& tree = treeOf(*type);
        for (const MapProperty& member : property.members) XG_TRY(SetField(member, *type, member.name, tree));
        return true;
    }
    for (size_t dot = name.Find("."); dot != StringView::kNotFound; dot = name.Find(".", dot + 1)) {
        const TypeDesc* type = FindComponent(name.Slice(0, dot), part, components);
        if (!type) continue;
        XG_TRY(SetField(property, *type, name.Slice(dot + 1), treeOf(*type)));
        return true;
    }
    for (const KnownComponent& known : components) {
        if (!isOfPart(known) || !IsEnginesType(*known.type) || known.type->name == TypeName<Transform>()) continue;
        JsonTree trial;
        if (known.type->name == TypeName<MapObject>() || !SetField(property, *known.type, name, trial)) continue;
        XG_TRY(SetField(property, *known.type, name, treeOf(*known.type)));
        return true;
    }
    return false;
}

Result<> FieldSetter::SetField(const MapProperty& property, const TypeDesc& owner, StringView path,
                               JsonTree& into) const {
    const StringView name = path.Slice(0, path.Find("."));
    const FieldDesc* field = FindField(owner, name);
    if (!field) return Fail(Code::InvalidData, "{} has no field \"{}\"", ShortNameOf(owner.name), name);
    if (property.kind == PropertyKind::Null) return {};
    if (name != path) return SetField(property, *field->type, path.Slice(name.size() + 1), into[field->name]);
    const Result<String> json = ValueOf(property, *field->type);
    if (!json) return Fail(json.GetCode(), "{}.{}: {}", ShortNameOf(owner.name), field->name, json.Message());
    XG_TRY(CheckField(owner, *field, *json));
    into[field->name].Set(*json);
    return {};
}

const FieldSetter::Target* FieldSetter::TargetOf(const MapProperty& property) const {
    // Inside a class, Tiled's JSON gives a reference as a plain number.
    const String id = property.kind == PropertyKind::Number ? NumberJson(property.number) : property.text;
    const auto found = objects.find(id.View());
    return found == objects.end() ? nullptr : &found->second;
}

Result<String> FieldSetter::ValueOf(const MapProperty& property, const TypeDesc& type) const {
    const bool isList = type.kind == Kind::List || type.kind == Kind::Array || type.kind == Kind::FixedArray;
    const Target* target = property.kind == PropertyKind::Object ? TargetOf(property) : nullptr;
    if (isList && target && xg_type_same(&*type.element, DescOf<Vec2>()) && !target->object->points.empty()) {
        const auto [sine, cosine] = SinCos(target->object->rotation);
        const Plane place{target->layerOffset + target->object->position, {cosine, sine}, {-sine, cosine}};
        return ListJson(target->object->points, [&](Vec2 point) { return JsonOf(place.Outward(point)); });
    }
    if (isList && property.kind != PropertyKind::Group) {
        std::vector<String> items;
        for (const MapProperty& item :
             property.kind == PropertyKind::List ? Span<const MapProperty>(property.members) : Span(&property, 1)) {
            if (item.kind == PropertyKind::Null || (item.kind == PropertyKind::Object && item.text.empty())) continue;
            XG_TRY_ASSIGN(items.emplace_back(), ValueOf(item, *type.element));
        }
        return ListJson(items, [](const String& item) { return item; });
    }
    const bool isVec2 = xg_type_same(&type, DescOf<Vec2>());
    const bool isPlace = property.kind == PropertyKind::Point || property.kind == PropertyKind::Object;
    if (isPlace && (isVec2 || xg_type_same(&type, DescOf<Vec3>()))) {
        const Vec2 point = target ? target->layerOffset + target->object->position : property.point;
        return isVec2 ? JsonOf(point) : Format("[{}, {}, 0]", point.x, point.y);
    }
    if (property.kind == PropertyKind::Color && xg_type_same(&type, DescOf<Color>())) return JsonOf(property.color);
    if (type.kind == Kind::Struct && (property.kind == PropertyKind::Group || property.kind == PropertyKind::Point)) {
        JsonTree tree;
        for (const MapProperty& member : property.members) XG_TRY(SetField(member, type, member.name, tree));
        String json;
        tree.Write(json);
        return json;
    }
    if (std::optional<String> json = PlainValueOf(property, type)) return std::move(*json);
    constexpr StringView kNames[] = {"nothing", "text",      "a number", "a flag",  "a colour",
                                     "a file",  "an object", "a point",  "a class", "a list"};
    return Fail(Code::InvalidData, "it cannot hold {}",
                kNames[Min<size_t>(size_t(property.kind), std::size(kNames) - 1)]);
}

std::optional<String> FieldSetter::PlainValueOf(const MapProperty& property, const TypeDesc& type) const {
    const bool isNumber = property.kind == PropertyKind::Number || property.kind == PropertyKind::Flag;
    const bool isFile = property.kind == PropertyKind::File;
    const StringView text = property.text;
    if (property.kind >= PropertyKind::Point) return std::nullopt;
    if (type.kind == Kind::Entity) {
        const Target* target = TargetOf(property);
        if (!target && property.kind == PropertyKind::Text && !text.empty()) return std::nullopt;
        return target && target->isInScene ? JsonOf(target->object->id.View()) : String("null");
    }
    if (type.kind == Kind::Asset && !isNumber) {
        const bool isBesideMap = !text.empty() && (isFile || text.StartsWith("."));
        return JsonOf(isBesideMap ? NormalizePath(JoinPath(assetFolder, text)).View() : text);
    }
    if (type.kind == Kind::Text || type.kind == Kind::String) {
        if (isFile && !text.empty()) return JsonOf(NormalizePath(JoinPath(projectFolder, text)).View());
        if (property.kind == PropertyKind::Flag) return JsonOf(StringView(property.number != 0 ? "true" : "false"));
        return JsonOf(isNumber ? NumberJson(property.number).View() : text);
    }
    if (type.kind == Kind::Enum && !isNumber)
        return HasAny(type.flags, TypeFlags::Flags) ? FlagsJson(text) : JsonOf(text);
    if (type.kind == Kind::Bool && isNumber) return Format("{}", property.number != 0);
    if (type.kind == Kind::Bool) return text == "true" || text == "false" ? std::optional<String>(text) : std::nullopt;
    if (type.kind != Kind::Enum && type.kind > Kind::Double) return std::nullopt;
    if (isNumber || property.kind == PropertyKind::Object) return NumberJson(property.number);
    // Old maps have only text.
    const Result<double> number = FromJson<double>(text);
    return number && std::isfinite(*number) ? std::optional(NumberJson(*number)) : std::nullopt;
}

} // namespace xg::tiles
