// Properties, and the shapes of objects.
#include "../text.h"
#include "tiled.h"

namespace xg::importer::maps {
namespace {

using Kind = MapPropertyKind;

MapProperty ReadProperty(const Element& source, std::string_view folder, uint32_t depth);

void CheckNesting(uint32_t depth) {
    if (depth > kMaxNesting) Refuse(Code::LimitExceeded, "properties are nested more than {} deep", kMaxNesting);
}

/// JSON does not give the types of a class's members.
MapProperty FromUntyped(const rapidjson::Value& value, std::string_view folder, uint32_t depth) {
    CheckNesting(depth);
    if (value.IsBool()) return {.kind = Kind::Flag, .number = value.GetBool() ? 1.0 : 0.0};
    if (value.IsNumber()) return {.kind = Kind::Number, .number = value.GetDouble()};
    if (value.IsString()) {
        const std::string_view text(value.GetString(), value.GetStringLength());
        const bool isColor = (text.size() == 7 || text.size() == 9) && text[0] == '#' &&
                             text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
        if (isColor) return {.kind = Kind::Color, .text = StringView(text), .color = ColorOf(text)};
        return {.kind = Kind::Text, .text = StringView(text)};
    }
    MapProperty property;
    if (value.IsObject()) {
        property.kind = Kind::Group;
        for (const auto& member : value.GetObject())
            property.members.Push(FromUntyped(member.value, folder, depth + 1)).name = member.name.GetString();
    } else if (value.IsArray()) {
        property.kind = Kind::List;
        for (const rapidjson::Value& item : value.GetArray()) {
            const bool isTyped = item.IsObject() && item.HasMember("type") && item.HasMember("value");
            property.members.Push(isTyped ? ReadProperty(Element(&item), folder, depth + 1)
                                          : FromUntyped(item, folder, depth + 1));
        }
    }
    return property;
}

MapProperty ReadValue(const Element& source, std::string_view folder, uint32_t depth) {
    const std::string type = source.Text("type", "string");
    // XML has text of several lines between the tags.
    const auto text = [&] { return source.Text("value", source.xml.text().get()); };
    if (type == "int" || type == "float") return {.kind = Kind::Number, .number = source.Real("value", 0)};
    if (type == "bool") return {.kind = Kind::Flag, .number = source.Flag("value") ? 1.0 : 0.0};
    if (type == "file") return {.kind = Kind::File, .text = StringView(PathFrom(folder, text()))};
    if (type == "color") {
        if (text().empty()) return {};
        return {.kind = Kind::Color, .text = StringView(text()), .color = ColorOf(text())};
    }
    if (type == "object") {
        const int64_t id = source.Whole("value", 0, INT32_MAX, 0);
        return {.kind = Kind::Object, .text = id == 0 ? String() : Format("{}", id), .number = static_cast<double>(id)};
    }
    if (source.json) return source.Has("value") ? FromUntyped(*source["value"].json, folder, depth) : MapProperty();
    if (type != "class" && type != "list") return {.kind = Kind::Text, .text = StringView(text())};

    MapProperty property{.kind = type == "list" ? Kind::List : Kind::Group};
    for (const Element& member : type == "list" ? source.All("item") : source["properties"].All("property"))
        property.members.Push(ReadProperty(member, folder, depth + 1));
    return property;
}

MapProperty ReadProperty(const Element& source, std::string_view folder, uint32_t depth) {
    CheckNesting(depth);
    const std::string name = source.Text("name");
    MapProperty property = Within(Format("property \"{}\"", name), [&] { return ReadValue(source, folder, depth); });
    property.name = StringView(name);
    return property;
}

/// An isometric map measures objects along its own axes, in cell heights.
Vec2 Project(const MapGrid& grid, Vec2 step) {
    if (grid.orientation != MapOrientation::Isometric) return {step.x, -step.y};
    const Vec2 cells = step / grid.cellSize.y;
    return Vec2{cells.x - cells.y, -cells.x - cells.y} * grid.cellSize / 2;
}

/// Tiled turns an object about its anchor, from which its middle is this far.
void PlaceMiddle(const ObjectSource& source, const MapGrid& grid, Vec2 middle, MapObjectData& object) {
    const Vec2 anchor = Project(grid, {source.own.Number("x", 0), source.own.Number("y", 0)});
    object.rotation = Radians(0 - source.With("rotation").Number("rotation", 0));
    const auto [sine, cosine] = SinCos(object.rotation);
    const Vec2 turned{middle.x * cosine - middle.y * sine, middle.x * sine + middle.y * cosine};
    object.position = anchor + Vec2{grid.isometricLeft, 0} + turned;
}

Vec2 SizeOf(const ObjectSource& source) {
    return {source.With("width").Number("width", 0), source.With("height").Number("height", 0)};
}

bool IsMarked(const Element& object, const char* shape) {
    return object.xml ? bool(object[shape]) : object.Flag(shape);
}

Array<Vec2> ReadPoints(const Element& object, const char* shape) {
    Array<Vec2> points;
    if (object.json) {
        for (const Element& point : object.All(shape)) points.Push({point.Number("x"), point.Number("y")});
        return points;
    }
    const std::string text = object[shape].Text("points");
    for (std::string_view rest = Trimmed(text); !rest.empty();) {
        const std::string_view pair = TakeWord(rest);
        const size_t comma = pair.find(',');
        const std::optional<double> x = NumberOf(pair.substr(0, comma)), y = NumberOf(pair.substr(comma + 1));
        if (comma == std::string_view::npos || !x || !y || std::abs(*x) > 1e9 || std::abs(*y) > 1e9)
            Refuse(Code::InvalidData, "\"{}\" is not a point", pair.substr(0, 32));
        points.Push({static_cast<float>(*x), static_cast<float>(*y)});
    }
    return points;
}

/// A box whose corners are quarters of an ellipse with these radii.
Array<Vec2> RoundedOutline(Vec2 size, Vec2 radii) {
    constexpr int kStepsInCorner = 4;
    const Vec2 signs[] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    Array<Vec2> points;
    for (int corner = 0; corner < 4; ++corner) {
        for (int step = 0; step <= kStepsInCorner; ++step) {
            const auto [sine, cosine] = SinCos(kPi / 2 * (float(corner) + float(step) / kStepsInCorner));
            const Vec2 point = size / 2 + (size / 2 - radii) * signs[corner] + radii * Vec2{cosine, sine};
            if (points.empty() || Min(Distance(point, points.Last()), Distance(point, points[0])) > 0.01f)
                points.Push(point);
        }
    }
    return points;
}

} // namespace

Array<MapProperty> ReadProperties(const Element& owner, std::string_view folder) {
    const Element list = owner["properties"];
    if (list.json && list.json->IsObject()) return FromUntyped(*list.json, folder, 0).members; // before Tiled 1.2
    Array<MapProperty> properties;
    for (const Element& source : owner.xml ? list.All("property") : owner.All("properties"))
        properties.Push(ReadProperty(source, folder, 0));
    return properties;
}

void Override(Array<MapProperty>& properties, const Array<MapProperty>& with) {
    std::map<std::string, size_t> places;
    for (size_t at = 0; at < properties.size(); ++at) places[properties[at].name.c_str()] = at;
    for (const MapProperty& property : with) {
        const auto [known, isNew] = places.try_emplace(property.name.c_str(), properties.size());
        if (isNew) properties.Push({});
        properties[known->second] = property;
    }
}

std::string ClassOf(const Element& element) {
    const std::string type = element.Text("type");
    return type.empty() ? element.Text("class") : type;
}

void ReadShape(const ObjectSource& source, const MapGrid& grid, MapObjectData& object) {
    const Element& own = source.own;
    const bool hasShape = own["polygon"] || own["polyline"] || IsMarked(own, "ellipse") || IsMarked(own, "point") ||
                          IsMarked(own, "capsule");
    const Element& shaped = hasShape ? own : source.inherited;
    const Vec2 size = SizeOf(source);
    if (shaped["polygon"] || shaped["polyline"]) {
        object.shape = shaped["polygon"] ? MapShapeKind::Polygon : MapShapeKind::Line;
        object.points = ReadPoints(shaped, shaped["polygon"] ? "polygon" : "polyline");
    } else if (IsMarked(shaped, "point") || size == Vec2{}) {
        object.shape = MapShapeKind::Point;
    } else if (IsMarked(shaped, "ellipse")) {
        object.shape = MapShapeKind::Ellipse;
        object.points = RoundedOutline(size, size / 2);
    } else if (IsMarked(shaped, "capsule")) {
        object.shape = MapShapeKind::Polygon;
        object.points = RoundedOutline(size, Vec2{1, 1} * (Min(size.x, size.y) / 2));
    } else {
        object.shape = MapShapeKind::Box;
        object.points = {{0, size.y}, size, {size.x, 0}, {0, 0}};
    }
    if (object.shape == MapShapeKind::Box && grid.orientation == MapOrientation::Isometric)
        object.shape = MapShapeKind::Polygon;

    for (Vec2& point : object.points) point = Project(grid, point);
    Vec2 low = object.points.empty() ? Vec2{} : object.points[0], high = low;
    for (const Vec2 point : object.points) {
        low = Min(low, point);
        high = Max(high, point);
    }
    const Vec2 middle = (low + high) / 2;
    for (Vec2& point : object.points) point -= middle;
    object.size = high - low;
    PlaceMiddle(source, grid, middle, object);
}

void PlaceTileObject(const ObjectSource& source, const MapGrid& grid, const FoundTile& tile, Vec2 anchor,
                     MapObjectData& object) {
    object.size = SizeOf(source);
    if (object.size.x == 0) object.size.x = tile.region.width;
    if (object.size.y == 0) object.size.y = tile.region.height;
    object.shape = MapShapeKind::Box;
    object.points = BoxOutline(object.size);
    PlaceMiddle(source, grid, Vec2{0.5f - anchor.x, anchor.y - 0.5f} * object.size, object);
}

} // namespace xg::importer::maps
