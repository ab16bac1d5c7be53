// Queries, and the two loops over their rows.
#include "objects.h"

namespace xg::lua {
namespace {

constexpr size_t kMaxValues = 128;

/// A component that the function of Each receives.
struct Column {
    size_t term;
    const Type* type;
    bool isWritten;
};

/// A number that the function of EachValues receives.
struct Value {
    size_t term;
    uint32_t offset, stride;
    Kind kind;
};

struct Query {
    static constexpr Tag kTag = Tag::Query;
    Tag tag = kTag;
    ecs::QueryId id{}; ///< made on first use, since the top level of a script has no world
    std::vector<ecs::Term> terms;
    std::vector<Column> columns;
    std::vector<Value> given, returned;
    /// Why EachValues cannot run it.
    String notPlain;
};

/// What a loop works on. The loops call Lua without protection, so they hold nothing that needs destroying.
struct Walk {
    const Query* query;
    Span<const ecs::Block> blocks;
};
constexpr int kQueryWalk = 1, kFunction = 2, kFirstRow = 3;

int VisitRows(lua_State* L) {
    const Walk& walk = *static_cast<const Walk*>(lua_touserdata(L, kQueryWalk));
    const Span<const Column> columns = walk.query->columns;
    const int count = static_cast<int>(columns.size());
    luaL_checkstack(L, count + 2, nullptr);
    Object* rows[kMaxValues];
    for (int at = 0; at < count; ++at) rows[at] = static_cast<Object*>(lua_touserdata(L, kFirstRow + at));

    for (const ecs::Block& block : walk.blocks) {
        for (size_t row = 0; row < block.count; ++row) {
            lua_pushvalue(L, kFunction);
            for (int at = 0; at < count; ++at) {
                auto* first = static_cast<uint8_t*>(block.columns[columns[at].term]);
                rows[at]->address = first ? first + row * columns[at].type->desc->size : nullptr;
                rows[at]->key = BitCast<uint64_t>(block.entities[row]);
                first ? lua_pushvalue(L, kFirstRow + at) : lua_pushnil(L);
            }
            lua_pushinteger(L, ToInteger(block.entities[row]));
            lua_call(L, count + 1, 0);
        }
    }
    return 0;
}

void* AddressOf(const Value& value, const ecs::Block& block, size_t row) {
    return static_cast<uint8_t*>(block.columns[value.term]) + row * value.stride + value.offset;
}

int VisitValues(lua_State* L) {
    const Walk& walk = *static_cast<const Walk*>(lua_touserdata(L, kQueryWalk));
    const Span<const Value> given = walk.query->given, returned = walk.query->returned;
    luaL_checkstack(L, static_cast<int>(given.size()) + 2, nullptr);

    for (const ecs::Block& block : walk.blocks) {
        for (size_t row = 0; row < block.count; ++row) {
            lua_pushvalue(L, kFunction);
            for (const Value& value : given) {
                const void* from = AddressOf(value, block, row);
                value.kind == Kind::Float ? lua_pushnumber(L, *static_cast<const float*>(from))
                                          : PushPlain(L, value.kind, from);
            }
            lua_pushinteger(L, ToInteger(block.entities[row]));
            lua_call(L, static_cast<int>(given.size()) + 1, static_cast<int>(returned.size()));
            for (int index = kFunction; const Value& value : returned) {
                void* to = AddressOf(value, block, row);
                int isNumber = 0;
                const lua_Number number = lua_tonumberx(L, ++index, &isNumber);
                if (value.kind == Kind::Float && isNumber) {
                    *static_cast<float*>(to) = static_cast<float>(number);
                } else if (!StorePlain(L, index, value.kind, to)) {
                    lua_pushfstring(L, "result %d of EachValues is a %s that its field cannot hold", index - kFunction,
                                    luaL_typename(L, index));
                    return lua_error(L);
                }
            }
            lua_settop(L, kFunction);
        }
    }
    return 0;
}

Result<Query*> ToQuery(Vm& vm, lua_State* L) {
    Query* query = ToUserdata<Query>(L, 1);
    if (!query) return Fail(Code::InvalidArgument, "call the functions of a query with a colon");
    XG_TRY(ExpectWorld(vm));
    vm.NoteRead(L);
    if (query->id != ecs::QueryId()) return query;
    bool tracksChanges = false;
    for (const ecs::Term& term : query->terms) tracksChanges |= term.use == ecs::Use::Changed;
    XG_TRY((tracksChanges ? xg_ecs_query_create : xg_ecs_query_shared)(vm.context.world, query->terms, &query->id));
    return query;
}

/// Runs a loop on the script's function, and on what lies above that on the stack.
Result<> Run(Vm& vm, lua_State* L, const Query& query, lua_CFunction loop) {
    if (!lua_isfunction(L, 2)) return Fail(Code::InvalidArgument, "expected a function, got {}", NameOf(L, 2));
    Walk walk{&query, {}};
    XG_TRY(xg_ecs_query_begin(query.id, &walk.blocks));
    const int last = lua_gettop(L);
    lua_pushcfunction(L, loop);
    lua_pushlightuserdata(L, &walk);
    for (int index = 2; index <= last; ++index) lua_pushvalue(L, index);
    Result<> ran = vm.Call(last, 0);
    xg_ecs_query_end(query.id);
    return ran;
}

Result<int> Each(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Query* query, ToQuery(vm, L));
    lua_settop(L, 2);
    if (!lua_checkstack(L, 2 * static_cast<int>(query->columns.size()) + 8))
        return Fail(Code::LimitExceeded, "stack overflow");
    for (const Column& column : query->columns) PushRow(vm, L, *column.type, !column.isWritten);
    const Result<> ran = Run(vm, L, *query, VisitRows);
    for (int index = lua_gettop(L); index > 2; --index) EndRow(vm, L, index);
    XG_TRY(ran);
    return 0;
}

Result<int> EachValues(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Query* query, ToQuery(vm, L));
    if (!query->notPlain.empty()) return Fail(Code::Unsupported, "EachValues cannot pass {}", query->notPlain);
    lua_settop(L, 2);
    XG_TRY(Run(vm, L, *query, VisitValues));
    return 0;
}

Result<int> CountMatches(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Query* query, ToQuery(vm, L));
    lua_pushinteger(L, xg_ecs_query_count(query->id));
    return 1;
}

Result<int> Entities(Vm& vm, lua_State* L) {
    XG_TRY_ASSIGN(const Query* query, ToQuery(vm, L));
    Span<const ecs::Block> blocks;
    XG_TRY(xg_ecs_query_begin(query->id, &blocks));
    lua_newtable(L);
    for (lua_Integer count = 0; const ecs::Block& block : blocks)
        for (const Entity entity : Span(block.entities, block.count)) {
            lua_pushinteger(L, ToInteger(entity));
            lua_rawseti(L, -2, ++count);
        }
    xg_ecs_query_end(query->id);
    return 1;
}

void AddValues(Query& query, const Column& column, const TypeDesc& part, uint32_t offset) {
    if (part.kind == Kind::Struct) {
        for (const FieldDesc& field : part.fields) AddValues(query, column, *field.type, offset + field.offset);
    } else if (!IsPlain(part.kind)) {
        query.notPlain =
            Format("the {} in {}; name the fields that you want", NameOf(part), NameOf(*column.type->desc));
    } else if (query.given.size() == kMaxValues) {
        query.notPlain = Format("more than {} values", kMaxValues);
    } else {
        query.given.push_back({column.term, offset, column.type->desc->size, part.kind});
        if (column.isWritten) query.returned.push_back(query.given.back());
    }
}

/// By a path such as "position.x".
Result<> AddValuesAt(Query& query, const Column& column, StringView path) {
    const Type* part = column.type;
    uint32_t offset = 0;
    while (!path.empty()) {
        const StringView name = path.Slice(0, path.Find("."));
        const Field* field = part->FindField(name);
        if (!field) return NoSuchMember(*part, name);
        offset += field->offset;
        part = field->type;
        path = path.Slice(name.size() + 1);
    }
    AddValues(query, column, *part->desc, offset);
    return {};
}

/// A term is a component to write, or else {use, component, paths...} from xg.Read and its kin.
Result<> AddTerm(Vm& vm, lua_State* L, Query& query, int index) {
    using ecs::Use;
    const bool isTable = lua_istable(L, index);
    if (isTable) {
        lua_rawgeti(L, index, 1);
        lua_rawgeti(L, index, 2);
    } else {
        lua_pushinteger(L, lua_Integer(Use::Write));
        lua_pushvalue(L, index);
    }
    XG_TRY_ASSIGN(const Type* type, ToComponentType(vm, L, -1));
    auto use = static_cast<Use>(Clamp<lua_Integer>(lua_tointeger(L, -2), 0, lua_Integer(Use::Changed)));
    lua_pop(L, 2);
    const bool isOptional = use == Use::OptionalRead || use == Use::OptionalWrite, isTag = type->schema->info.size == 0;
    if (isTag && isOptional) return Fail(Code::Unsupported, "{} has no fields; ask Has", NameOf(*type->desc));
    if (isTag && use <= Use::Write) use = Use::With;
    query.terms.push_back({&type->schema->info, use});
    if (use >= Use::With) return {};

    const Column& column = query.columns.emplace_back(
        Column{query.terms.size() - 1, type, use == Use::Write || use == Use::OptionalWrite});
    if (isOptional) query.notPlain = "an optional component";
    if (!isTable || lua_rawlen(L, index) == 2) return AddValuesAt(query, column, {});
    for (lua_Integer at = 3; lua_rawgeti(L, index, at) != LUA_TNIL; ++at, lua_pop(L, 1))
        XG_TRY(AddValuesAt(query, column, ToText(L, -1)));
    lua_pop(L, 1);
    return {};
}

Result<int> NewQuery(Vm& vm, lua_State* L) {
    const int last = lua_gettop(L);
    if (!lua_istable(L, 1) || last < 2 || last > static_cast<int>(kMaxValues))
        return Fail(Code::InvalidArgument, "xg.entities:Query takes a colon, and from 1 to {} terms", kMaxValues - 1);
    Query& query = *new (lua_newuserdatauv(L, sizeof(Query), 0)) Query();
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.queryMeta);
    lua_setmetatable(L, -2);
    for (int index = 2; index <= last; ++index) XG_TRY(AddTerm(vm, L, query, index));
    return 1;
}

int FinalizeQuery(lua_State* L) {
    auto& query = *static_cast<Query*>(lua_touserdata(L, 1));
    xg_ecs_query_destroy(query.id);
    query = {};
    return 0;
}

} // namespace

void OpenQueries(Vm& vm, lua_State* L) {
    vm.queryMeta = MakeMetatable(L, "xg.Query", {{"__gc", FinalizeQuery}});
    lua_rawgeti(L, LUA_REGISTRYINDEX, vm.queryMeta);
    lua_newtable(L);
    AddFunctions(L, {{"Each", Native<Each>},
                     {"EachValues", Native<EachValues>},
                     {"Count", Native<CountMatches>},
                     {"Entities", Native<Entities>}});
    SetRaw(L, -2, "__index");
    lua_pop(L, 1);

    GetRaw(L, -1, "entities");
    AddFunctions(L, {{"Query", Native<NewQuery>}});
    lua_pop(L, 1);
}

} // namespace xg::lua
