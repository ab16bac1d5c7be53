// Writes the C# form of the engine's C functions, and of the structs that they take, into the file that it is given.
#include "csharp_writer.h"

#include <xg/base/log.h>
#include <xg/data.h>
#include <xg/gameplay/timers.h>
#include <xg/net/send.h>
#include <xg/platform/file.h>
#include <xg/reflect/json.h>
#include <xg/runtime/host_maps.h>
#include <xg/runtime/host_support.h>
#include <xg/runtime/local.h>
#include <xg/runtime/player_data.h>
#include <xg/runtime/script_host.h>

// Applies a macro to each of up to 16 arguments.
#define PARENTHESES ()
#define RESCAN(...) RESCAN_4(RESCAN_4(RESCAN_4(RESCAN_4(__VA_ARGS__))))
#define RESCAN_4(...) SAME(SAME(SAME(SAME(__VA_ARGS__))))
#define SAME(...) __VA_ARGS__
#define EACH(macro, ...) RESCAN(EACH_STEP(macro, __VA_ARGS__))
#define EACH_STEP(macro, first, ...) macro(first) __VA_OPT__(, EACH_AGAIN PARENTHESES(macro, __VA_ARGS__))
#define EACH_AGAIN() EACH_STEP

#define FIELD(name) out.Field<decltype(T::name)>(#name, offsetof(T, name))
#define STRUCT(Type, ...) [&]<class T = Type> { out.Struct<T>({EACH(FIELD, __VA_ARGS__)}); }()
#define NET_FLAG(name) std::pair(#name, NetFlags::name)
#define FUNCTION(name) out.Function(#name, false, decltype (&name)())
#define QUICK_FUNCTION(name) out.Function(#name, true, decltype (&name)())

using namespace xg;
using bindings::CSharpWriter;

namespace {

void WriteNames(CSharpWriter& out) {
    out.Alias<StringView>("CStringView");
    out.Alias<String>("CString");
    out.Alias<Entity>("Entity");
    out.Alias<Text>("Text");
    out.Alias<ListId>("ListId");
    out.Alias<Random>("RandomStream");
    out.Alias<JsonOptions>("void");

    out.Enum<Code>("public");
    out.Enum<ScriptId>("public");
    out.Enum<ThreadDomain>("public");
    out.Enum<FieldFlags>("public", true, {EACH(NET_FLAG, ToServer, ToOwner, ToAll, Unreliable, FromAnyone, FromOwner)});
    out.Enum<TypeFlags>("internal", true, {{"Map", KeyedFlags::Map}, {"Set", KeyedFlags::Set}});
    out.Enum<Kind>("internal");
    out.Enum<Encoding>("internal");
    out.Enum<LogLevel>("internal");
    out.Enum<Route::Kind>("internal");
    out.Enum<ScriptState>("internal");
    out.Enum<ecs::Use>("internal");
    out.Enum<ecs::Events>("public", true);
}

void WriteStructs(CSharpWriter& out) {
    out.Declare<TypeInfo, TypeRef, TypeDesc, TypeSchema, TypeMeta, TypeDef, FieldMeta, FieldDesc, FieldDef, Enumerator,
                MethodDesc, MethodDef, ecs::Term, ecs::Block, Route, Delivery, Payload, ScriptType, ScriptDesc,
                ScriptInfo, RunOptions, HostContext, CodeHost, HostSystem>();

    STRUCT(TypeInfo, key, name, size, align, describe, described);
    STRUCT(TypeRef, find, known);
    STRUCT(TypeDesc, kind, flags, size, align, name, element, count, fields, methods);
    STRUCT(TypeSchema, info, desc);
    STRUCT(TypeMeta, flags, tooltip, formerNames);
    STRUCT(TypeDef, name, fields, underlying, enumerators, meta);
    STRUCT(FieldMeta, flags, minimum, maximum, quantum, tooltip, formerNames);
    STRUCT(FieldDesc, name, type, offset);
    STRUCT(FieldDef, name, type, defaultJson, meta);
    STRUCT(Enumerator, name, value, formerNames);
    STRUCT(MethodDesc, name, call, result, parameters, selfOffset);
    STRUCT(MethodDef, name, result, parameters, parameterNames, tooltip);

    out.Declare<EntryLayout>();
    STRUCT(EntryLayout, entrySize, keySize);

    STRUCT(ecs::Term, type, use);
    STRUCT(ecs::Block, columns, entities, count);
    out.Declare<ecs::Changes>();
    STRUCT(ecs::Changes, removed, added, changed);

    STRUCT(Route, kind, domain, module, path, filter);
    STRUCT(Delivery, sender, consumed);
    STRUCT(Payload, type, encoding, bytes);
    STRUCT(ScriptType, size, domain, name, group, groupFollows, fieldsType, context, create, destroy, fields, init,
           update, draw, shutdown);
    STRUCT(ScriptDesc, parent, name, typeName, instance);
    STRUCT(ScriptInfo, state, parent, firstChild, nextSibling);

    out.Declare<DataRequest>();
    STRUCT(DataRequest, size, engine, file, type, asRows);

    STRUCT(RunOptions, watch);
    STRUCT(HostContext, id, folder, options, types, scripts, pools, world, engine);
    STRUCT(CodeHost, self, destroy, declare, link, forEachType, isSource, build, swap, discard, forEachOutsideSource,
           fingerprint, registerSystem, fork);
    STRUCT(HostSystem, size, self, destroy, call, store, load);
}

void WriteFunctions(CSharpWriter& out) {
    out.Constant("AbiVersion", kModuleAbiVersion);

    EACH(QUICK_FUNCTION, xg_math_sin_cos, xg_math_atan2, xg_math_asin, xg_math_acos, xg_math_exp, xg_math_log,
         xg_math_pow, xg_ecs_read, xg_ecs_write, xg_ecs_has, xg_ecs_is_alive);

    EACH(FUNCTION, xg_error_set, xg_error_message, xg_log_write, xg_memory_allocate, xg_memory_free, xg_string_append,
         xg_asset_id_from_name, xg_asset_id_name);
    EACH(FUNCTION, xg_types_find, xg_type_layout_hash, xg_object_construct, xg_object_destroy, xg_json_write,
         xg_pools_intern, xg_pools_read_text, xg_pools_read_list, xg_pools_append, xg_pools_edit, xg_pools_splice,
         xg_pools_replace_text, xg_pools_peek_list);
    EACH(FUNCTION, xg_pools_find_key, xg_pools_find_text, xg_map_drop_index, xg_host_define_map,
         xg_host_call_before_ticks);
    EACH(FUNCTION, xg_ecs_create_many, xg_ecs_destroy, xg_ecs_add, xg_ecs_remove, xg_ecs_entity_count,
         xg_ecs_query_create, xg_ecs_query_destroy, xg_ecs_query_shared, xg_ecs_query_begin, xg_ecs_query_end,
         xg_ecs_query_count, xg_ecs_destroy_all);
    EACH(FUNCTION, xg_ecs_query_run_jobs, xg_ecs_observer_create, xg_ecs_observer_destroy, xg_ecs_observer_poll);
    out.Key<Entity>("EntityKey");
    FUNCTION(xg_data_load);
    EACH(FUNCTION, xg_ecs_resource_find, xg_scripts_jump_count, xg_script_restart_at_jumps);
    EACH(FUNCTION, xg_script_add, xg_script_remove, xg_script_move, xg_script_info, xg_script_find, xg_script_random,
         xg_script_declare_access, xg_scripts_defer, xg_scripts_codecs, xg_system_get, xg_system_require,
         xg_message_handle, xg_message_send, xg_codecs_decode, xg_net_send);
    EACH(FUNCTION, xg_timers_write_value, xg_timers_offer_methods);
    EACH(FUNCTION, xg_host_define, xg_host_define_container, xg_host_find_type, xg_host_register_system,
         xg_host_resource, xg_host_is_closing);
    EACH(FUNCTION, xg_engine_scripts, xg_simulation_world);
    EACH(FUNCTION, xg_player_data_get, xg_player_data_set);
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        LogError("usage: xge-csharp-bindings OUTPUT.cs");
        return 2;
    }
    CSharpWriter out;
    WriteNames(out);
    WriteStructs(out);
    WriteFunctions(out);

    const std::string text = out.Text();
    if (const Result<String> old = ReadTextFile(argv[1]); old && old->View() == text) return 0; // spares a dotnet build
    const Result<> written = WriteTextFile(argv[1], text);
    if (!written) LogError("{}", written.Message());
    return written ? 0 : 1;
}
