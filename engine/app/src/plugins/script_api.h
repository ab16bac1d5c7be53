// A project's systems as scripts see them. Lua binds these descriptions as it runs, and C# is generated from them.
#pragma once

#include <xg/reflect/type_desc.h>

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace xg::runtime {

class ScriptApi {
public:
    /// One call of AddSystems or AddTypes.
    struct Declared {
        const TypeDesc* type;
        StringView plugin; ///< empty for the core
        bool isLoaded;     ///< the plugin is no part of the engine
    };

    /// A description with the name of an earlier one adds its methods to that system.
    Code AddSystem(const Declared& part);
    void NoteType(const Declared& type) { registered.push_back(type); }
    /// Once all is declared.
    void Index();

    /// Each with all its methods.
    const std::vector<const TypeDesc*>& Systems() const { return systems; }
    /// A scalar, a maths type, a system, or what their methods take and return. Null when there is none.
    const TypeDesc* Find(StringView name) const;

    std::vector<Declared> parts, registered;

private:
    struct Joined {
        TypeDesc desc;
        std::vector<MethodDesc> methods;
    };

    Code CheckJoinable(const Declared& part) const;
    void IndexWithParts(const TypeDesc& type);
    void IndexMembers(const TypeDesc& type);

    std::vector<const TypeDesc*> systems;
    std::deque<Joined> joined;
    std::map<std::string, const TypeDesc*, std::less<>> byName;
};

/// Those of the core's own layers.
Code AddCoreSystems(ScriptApi& api);

/// Vec3 and the others that every language has.
Span<const TypeDesc* const> MathTypes();

/// As `xge describe` and xg_host_find_type name it: "float", "asset<xg::Mesh>", "array<entity>", "xg::Vec3[4]".
String SpellType(const TypeDesc& type);

} // namespace xg::runtime
