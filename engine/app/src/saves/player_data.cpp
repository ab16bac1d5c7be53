// The system PlayerData.
#include "../game.h"
#include "../local/local_state.h"
#include "services.h"

#include <reflect/internal/json_reader.h>
#include <xg/base/log.h>
#include <xg/base/utf8.h>
#include <xg/runtime/player_data.h>

namespace xg::runtime {
namespace {

Result<> CheckKey(StringView key) {
    constexpr size_t kLongest = 200;
    if (!key.empty() && key.size() <= kLongest && IsUtf8(key)) return {};
    return Fail(Code::InvalidArgument, "\"{}\" cannot be a key of the player's data: use 1 to {} bytes of UTF-8",
                TruncateUtf8(key, kLongest), kLongest);
}

/// For the place of a file in errors.
String Mention(StringView key) { return Format("the player's \"{}\"", key); }

/// Each change is checked before it is skipped, so that a replayed tick meets the same errors.
class PlayerService : public Service<PlayerData, PlayerDataId, PlayerService> {
public:
    PlayerService(PluginSetup& setup, EngineAccess access)
        : Service(access), game(*Games::Find(setup.GetEngine().Id())), pools(setup.Get<Pools>().Id()) {}

    Result<> Attach(PluginSetup& setup) { return AddSection(setup, "data of all players"); }

    Code GetJson(StringView key, String* json) {
        XG_TRY(CheckKey(key));
        if (!game.local.State().isRunning) readByGame.emplace(key);
        Array<uint8_t> bytes;
        const auto read = [&](Array<uint8_t>* live) {
            const PlayerValues& values = Visible();
            if (const auto found = values.find(std::string_view(key)); found != values.end())
                live->Append(AsBytes(StringView(found->second)));
            return Code::Ok;
        };
        XG_TRY(game.FromOutside(Format("player's {}", key), read, &bytes));
        *json = AsText(bytes);
        return Code::Ok;
    }

    Code Get(StringView key, const TypeDesc* type, void* object) {
        if (!type || !object) return Fail(Code::InvalidArgument, "reading needs a type and an object");
        String json;
        XG_TRY(GetJson(key, &json));
        if (json.empty()) return Code::Ok;
        const auto complain = [&](StringView problem) {
            if (warnedOf.emplace(key).second) LogWarning("{}; that part is left out", problem);
        };
        const String name = Mention(key);
        internal::JsonReader reader(json, {.file = name, .pools = pools, .warn = complain, .report = complain});
        reader.Read(*type, object);
        if (const Result<> read = reader.Finish(); !read) complain(read.Message());
        return Code::Ok;
    }

    Code SetJson(StringView key, StringView json) {
        XG_TRY(CheckKey(key));
        const String name = Mention(key);
        if (json.size() > kMaxPlayerValueBytes)
            return Fail(Code::LimitExceeded, "{} is {} bytes as JSON, and the limit is 1 MiB", name, json.size());
        internal::JsonReader reader(json, {.file = name});
        const String strict = reader.ReadRaw();
        XG_TRY(reader.Finish());
        XG_TRY(FromJson<RawJson>(Format("[[{}]]", strict), {.file = name})); // as deep as it will lie in the file
        Write(key, strict);
        return Code::Ok;
    }

    Code Set(StringView key, const TypeDesc* type, const void* object) {
        const String name = Mention(key);
        const JsonOptions options{.file = name, .pools = pools, .compact = true};
        String json;
        XG_TRY(xg_json_write(type, object, &json, &options));
        // What could not be read back, such as a number outside its range, is refused now.
        internal::JsonReader checker(json, options);
        checker.Read(*type, nullptr);
        XG_TRY(checker.Finish());
        return SetJson(key, json);
    }

    Code Remove(StringView key) {
        XG_TRY(CheckKey(key));
        Write(key, {});
        return Code::Ok;
    }

    Code Keys(Array<String>* keys) const {
        return engine.Recorded("keys of the player's data", keys, [&] {
            Array<String> live;
            for (const auto& [key, json] : Visible()) live.Push(StringView(key));
            return live;
        });
    }

    bool IsEmpty() const { return common.empty(); }
    Result<> Capture(const SnapshotWriter& writer) const {
        for (const auto& [key, json] : common) XG_TRY(writer.Write(key, String(StringView(json))));
        return {};
    }
    Result<> Prepare(const SnapshotReader& reader) {
        restored.clear();
        for (size_t index = 0; index < reader.recordCount; ++index) {
            String json;
            XG_TRY(ReadRecord(reader, index, json));
            restored[std::string(reader.Record(index).name)] = json.c_str();
        }
        return {};
    }
    void Commit() { common = std::move(restored); }

private:
    const PlayerValues& Visible() const { return engine.IsHidingMachine() ? common : game.playerData.Values(); }

    /// Empty JSON removes the key.
    void Write(StringView key, StringView json) {
        const bool isCommon = engine.IsHidingMachine();
        if (isCommon && json.empty()) common.erase(std::string(key));
        if (isCommon && !json.empty()) common[std::string(key)] = std::string(json);
        if (engine.IsReplaying()) return;
        if (isCommon)
            return game.together.WhenConfirmed([this, name = String(key), text = String(json)] { Store(name, text); },
                                               false);
        storedForAll.erase(std::string(key));
        game.playerData.Set(key, json);
    }

    /// A value that the game worked out without seeing the player's own, such as a best score, must not replace that.
    void Store(const String& key, StringView json) {
        const std::string name = key.c_str();
        if (readByGame.contains(name) && !storedForAll.contains(name) && game.playerData.Values().contains(name)) {
            if (warnedOf.insert(name).second)
                LogWarning("{} is kept as it was, because a game with other machines cannot read it", Mention(key));
            return;
        }
        storedForAll.insert(name);
        game.playerData.Set(key, json);
    }

    Game& game;
    const PoolsId pools;
    std::set<std::string> warnedOf, readByGame, storedForAll;
    /// What ticks that other machines run too have set. It is all that they read, and it is state.
    PlayerValues common, restored;
};

} // namespace

AddedService AddPlayerData(PluginSetup& setup, EngineAccess engine) { return PlayerService::AddTo(setup, engine); }

} // namespace xg::runtime

using namespace xg;
using runtime::PlayerService;

Code xg_player_data_get(PlayerDataId data, StringView key, const TypeDesc* type, void* object) {
    return PlayerService::With(data, [&](PlayerService& self) { return self.Get(key, type, object); });
}

Code xg_player_data_set(PlayerDataId data, StringView key, const TypeDesc* type, const void* object) {
    return PlayerService::With(data, [&](PlayerService& self) { return self.Set(key, type, object); });
}

Code xg_player_data_get_json(PlayerDataId data, StringView key, String* json) {
    return PlayerService::With(data, [&](PlayerService& self) { return self.GetJson(key, json); });
}

Code xg_player_data_set_json(PlayerDataId data, StringView key, StringView json) {
    return PlayerService::With(data, [&](PlayerService& self) { return self.SetJson(key, json); });
}

Code xg_player_data_remove(PlayerDataId data, StringView key) {
    return PlayerService::With(data, [&](PlayerService& self) { return self.Remove(key); });
}

Code xg_player_data_keys(PlayerDataId data, Array<String>* keys) {
    return PlayerService::With(data, [&](const PlayerService& self) { return self.Keys(keys); });
}
