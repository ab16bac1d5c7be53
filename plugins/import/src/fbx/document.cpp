#include "document.h"

#include <algorithm>
#include <cfloat>

namespace xg::importer::fbx {
namespace {

constexpr size_t kFirstPropertyValue = 4; // after its name, two types and flags

/// Binary files spell it "name\0\1Kind", and text files "Kind::name".
std::string_view BareName(std::string_view name) {
    if (const size_t end = name.find('\0'); end != std::string_view::npos) return name.substr(0, end);
    const size_t mark = name.find("::");
    return mark == std::string_view::npos ? name : name.substr(mark + 2);
}

double FrameRateOf(const Properties& settings) {
    constexpr double kByTimeMode[] = {
        30, 120, 100,           60, 50, 48, 30, 30, 30000.0 / 1001, 30000.0 / 1001, 25, 24, 1000, 24000.0 / 1001, 0,
        96, 72,  60000.0 / 1001};
    const auto mode = static_cast<size_t>(settings.Choice("TimeMode"));
    double rate = mode < std::size(kByTimeMode) ? kByTimeMode[mode] : 0;
    if (rate == 0) rate = settings.Number("CustomFrameRate");
    return rate >= 1 && rate <= 240 ? rate : 30;
}

} // namespace

float ToFloat(double number) { return static_cast<float>(std::clamp<double>(number, -FLT_MAX, FLT_MAX)); }

Properties::Properties(const Record& owner, const Properties* defaults) : defaults(defaults) {
    for (const Record& property : owner["Properties70"].children) records.emplace(property.At(0).text, &property);
}

const Record* Properties::Find(std::string_view name) const {
    const auto found = records.find(name);
    if (found != records.end() && found->second->values.size() > kFirstPropertyValue) return found->second;
    return defaults ? defaults->Find(name) : nullptr;
}

double Properties::Number(std::string_view name, double fallback) const {
    const Record* property = Find(name);
    return property ? property->At(kFirstPropertyValue).number : fallback;
}

float Properties::Float(std::string_view name, float fallback) const { return ToFloat(Number(name, fallback)); }

int Properties::Choice(std::string_view name, int fallback) const {
    return static_cast<int>(std::clamp(Number(name, fallback), -1e6, 1e6));
}

Vec3 Properties::Vector(std::string_view name, Vec3 fallback) const {
    const Record* property = Find(name);
    if (!property) return fallback;
    const auto at = [&](size_t index) { return ToFloat(property->At(kFirstPropertyValue + index).number); };
    return {at(0), at(1), at(2)};
}

std::string_view Properties::Text(std::string_view name) const {
    const Record* property = Find(name);
    return property ? property->At(kFirstPropertyValue).text : std::string_view();
}

std::vector<const Object*> Object::Parts(std::string_view partKind, std::string_view partVariety) const {
    std::vector<const Object*> found;
    for (const auto& [part, property] : parts)
        if (property.empty() && part->kind == partKind && (partVariety.empty() || part->variety == partVariety))
            found.push_back(part);
    return found;
}

Document::Document(Job& job, Bytes file) : isBinary(IsBinary(file)), sections(ReadRecords(job, file)) {
    ReadHeader();
    ReadObjects(job);
    ReadConnections();
}

void Document::ReadHeader() {
    const Record& header = sections["FBXHeaderExtension"];
    const int64_t version = header["FBXVersion"].At(0).whole;
    if (version == 0) Refuse(Code::InvalidData, "not a valid FBX file: it has no FBXVersion");
    if (version < 7100)
        Refuse(Code::Unsupported, "FBX version {} is too old; export it as FBX 2011 (7100) or later", version);
    creator = header["Creator"].At(0).text;
    isFromBlender = creator.starts_with("Blender");

    // FBX 2019.5 brought a coarser clock, and a flag that says which one a file uses.
    constexpr int64_t kOldClock = 127;
    const Record& clock = header["OtherFlags"]["TCDefinition"];
    const bool namesClock = clock && header["FBXHeaderVersion"].At(0).whole >= 1004;
    if (namesClock ? clock.At(0).whole != kOldClock : version >= 8000) ticksPerSecond = 141120000;

    settings = Properties(sections["GlobalSettings"], nullptr);
    framesPerSecond = FrameRateOf(settings);
    const double centimetres = settings.Number("UnitScaleFactor", 1);
    if (centimetres < 1e-9 || centimetres > 1e9)
        Refuse(Code::InvalidData, "its UnitScaleFactor of {} is not a usable length", centimetres);
    unit = static_cast<float>(centimetres / 100);
}

void Document::ReadObjects(Job& job) {
    constexpr size_t kMostObjects = size_t{1} << 22;
    for (const Record& type : sections["Definitions"].children)
        if (type.name == "ObjectType") defaults[type.At(0).text] = Properties(type["PropertyTemplate"], nullptr);

    const Record& all = sections["Objects"];
    if (all.children.size() > kMostObjects)
        Refuse(Code::LimitExceeded, "its {} objects are past the limit of {}", all.children.size(), kMostObjects);
    job.Spend(all.children.size() * sizeof(Object));
    objects[0].record = &all;
    for (const Record& record : all.children) {
        if (record.At(0).whole == 0) continue;
        const auto [entry, isNew] = objects.try_emplace(record.At(0).whole);
        entry->second = {&record, record.name, record.At(2).text, BareName(record.At(1).text),
                         Properties(record, &defaults[record.name])};
        if (isNew) ordered.push_back(&entry->second);
    }
}

void Document::ReadConnections() {
    for (const Record& connection : sections["Connections"].children) {
        const std::string_view type = connection.At(0).text;
        if (type != "OO" && type != "OP") continue;
        const auto part = objects.find(connection.At(1).whole), owner = objects.find(connection.At(2).whole);
        if (part == objects.end() || owner == objects.end()) continue;
        const std::string_view property = type == "OP" ? connection.At(3).text : std::string_view();
        owner->second.parts.push_back({&part->second, property});
        part->second.owners.push_back({&owner->second, property});
    }
}

std::vector<const Object*> Document::All(std::string_view kind) const {
    std::vector<const Object*> found;
    for (const Object* object : ordered)
        if (object->kind == kind) found.push_back(object);
    return found;
}

} // namespace xg::importer::fbx
