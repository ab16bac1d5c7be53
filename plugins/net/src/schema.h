// The replicated types and the RPCs of one game, numbered alike on every peer.
#pragma once

#include "layout.h"
#include "messages.h"

#include <xg/ecs/api.h>
#include <xg/net/flags.h>
#include <xg/reflect/type_registry.h>

#include <map>
#include <unordered_map>

namespace xg::net {

using TypeIndex = uint32_t;
inline constexpr TypeIndex kOrigin = 0;

struct ReplicatedType {
    const TypeInfo* info = nullptr;
    const TypeDesc* desc = nullptr;
    Layout layouts[3]; ///< by Form
    /// Where its odds start among a packet's: one set for the whole, and one for each field.
    uint32_t firstOdds = 0;
    bool isComponent = false;
    /// The game's own, so having it makes an entity replicated.
    bool isGames = false;

    const Layout& In(Form form) const { return layouts[static_cast<int>(form)]; }
};

/// All that is replicated of one entity or module at one moment.
struct State : Values {
    std::vector<TypeIndex> types; ///< rising
    Form form = Form::Rounded;
    /// Nothing changed in the tick before, so the change did not take longer than a tick.
    bool afterRest = false;

    bool HasSameValues(const State& other) const {
        return types == other.types && lanes == other.lanes && blobs == other.blobs;
    }
};
/// One state serves every client, as what it is sent and later as its baseline.
using SharedState = std::shared_ptr<const State>;

struct Rpc {
    /// For a message, the method is empty.
    static Result<Rpc> Find(const TypeDesc& type, StringView method);

    bool Is(FieldFlags flag) const { return HasAny(flags, flag); }
    bool IsOfComponent() const { return method && HasAny(type->flags, TypeFlags::Trivial); }
    /// The holder of a component's, or else the first parameter if that is an Entity.
    bool HasSubject() const;
    Entity SubjectOf(Entity holder, const void* const* arguments) const;

    std::string name;
    FieldFlags flags{};
    const TypeDesc* type = nullptr;
    const MethodDesc* method = nullptr;
    std::vector<const TypeDesc*> parameters;
    std::vector<Layout> layouts; ///< of the parameters; only a Schema's have them
};

/// The texts that travel as a hash.
struct KnownStrings : std::map<uint32_t, std::string> {
    static Result<KnownStrings> From(const NetConfig& config);
    static uint32_t HashOf(StringView text) { return static_cast<uint32_t>(Mix(0, HashName(text))); }
};

class Schema {
public:
    static Result<Schema> Build(TypeRegistryId registry, const NetConfig& config, float tickRate);

    /// Empty, or a sentence that names the first type or RPC on which a client differs.
    String Mismatch(Span<const SchemaEntry> client) const;

    /// Calls visit(TypeIndex, const Layout&, View) for each of the state's types.
    template <class Visit>
    void ForEachPart(const State& state, Visit&& visit) const {
        size_t lane = 0, blob = 0;
        for (const TypeIndex type : state.types) {
            const Layout& layout = types[type].In(state.form);
            visit(type, layout, state.At(lane, blob));
            lane += layout.lanes.size();
            blob += layout.blobCount;
        }
    }
    /// Null when there is no state, or it lacks the type.
    View PartOf(const State* state, TypeIndex type) const;
    bool IsValid(const State& state, bool fromClient) const;

    void Append(State& state, TypeIndex type, const void* object, const Context& context) const;
    /// Appends those of the entity's components that have something to say in the state's form.
    void AppendComponents(State& state, ecs::WorldId world, Entity entity, const Context& context) const;

    std::vector<ReplicatedType> types;
    TypeIndex networked = 0;
    std::vector<Rpc> rpcs;
    KnownStrings strings;
    Array<SchemaEntry> entries;

private:
    Result<> AddType(const TypeInfo& info, const TypeDesc& desc, const NetConfig& config);
    Result<> AddRpc(const TypeDesc& type, StringView method);

    std::unordered_map<uint64_t, TypeIndex> indexOfKey;
};

} // namespace xg::net
