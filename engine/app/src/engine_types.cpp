#include "bindings.h"
#include "project.h"

#include <xg/math.h>
#include <xg/reflect/describe.h>

#include <map>
#include <string>

namespace xg::runtime {
namespace {

using TypesByName = std::map<std::string, const TypeDesc*, std::less<>>;

void AddWithParts(TypesByName& types, const TypeDesc& type) {
    const bool isNamed = type.kind == Kind::Struct || type.kind == Kind::Enum;
    if (isNamed && !types.emplace(std::string_view(type.name), &type).second) return;
    if (type.element) AddWithParts(types, *type.element);
    for (const FieldDesc& field : type.fields) AddWithParts(types, *field.type);
    for (const MethodDesc& method : type.methods) {
        if (method.result) AddWithParts(types, *method.result);
        for (const TypeRef& parameter : method.parameters) AddWithParts(types, *parameter);
    }
}

TypesByName ListTypes() {
    TypesByName types = {
        {"bool", DescOf<bool>()},       {"int8", DescOf<int8_t>()},
        {"int16", DescOf<int16_t>()},   {"int32", DescOf<int32_t>()},
        {"int64", DescOf<int64_t>()},   {"uint8", DescOf<uint8_t>()},
        {"uint16", DescOf<uint16_t>()}, {"uint32", DescOf<uint32_t>()},
        {"uint64", DescOf<uint64_t>()}, {"float", DescOf<float>()},
        {"double", DescOf<double>()},   {"string", DescOf<String>()},
        {"text", DescOf<Text>()},       {"entity", DescOf<Entity>()},
        {"actor", DescOf<ActorID>()},   {"asset", DescOf<AssetRef<void>>()},
    };
    for (const TypeDesc* type : {DescOf<Vec2>(), DescOf<Vec3>(), DescOf<Vec4>(), DescOf<Quat>(), DescOf<Mat4>(),
                                 DescOf<Color>(), DescOf<Box>(), DescOf<Sphere>(), DescOf<Random>()})
        AddWithParts(types, *type);
    for (const TypeDesc* system : EngineSystems()) AddWithParts(types, *system);
    return types;
}

} // namespace

Span<const TypeDesc* const> EngineSystems() {
    static const std::vector<const TypeDesc*> kSystems = [] {
        const ProjectConfig defaults;
        Project project;
        XG_ASSERT(project.Read({}, &defaults) == Code::Ok, xg_error_message());
        return project.plugins.systems;
    }();
    return {kSystems.data(), kSystems.size()};
}

const TypeDesc* FindEngineType(StringView name) {
    static const TypesByName kTypes = ListTypes();
    const auto found = kTypes.find(std::string_view(name));
    return found == kTypes.end() ? nullptr : found->second;
}

} // namespace xg::runtime
