// Values that last across runs, outside saves and rewinds. See docs/saves.md.
#pragma once

#include <xg/reflect/annotations.h>
#include <xg/reflect/describe.h>

namespace xg {

enum class PlayerDataId : uint64_t {};

/// Of one value, as JSON.
inline constexpr size_t kMaxPlayerValueBytes = size_t{1} << 20;

} // namespace xg

/// Sets what the stored value has and the type can take, and leaves the rest of the object.
XG_API xg::Code xg_player_data_get(xg::PlayerDataId data, xg::StringView key, const xg::TypeDesc* type, void* object);
XG_API xg::Code xg_player_data_set(xg::PlayerDataId data, xg::StringView key, const xg::TypeDesc* type,
                                   const void* object);
XG_API xg::Code xg_player_data_get_json(xg::PlayerDataId data, xg::StringView key, xg::String* json);
XG_API xg::Code xg_player_data_set_json(xg::PlayerDataId data, xg::StringView key, xg::StringView json);
XG_API xg::Code xg_player_data_remove(xg::PlayerDataId data, xg::StringView key);
XG_API xg::Code xg_player_data_keys(xg::PlayerDataId data, xg::Array<xg::String>* keys);

namespace xg {

/// What belongs to the player and to no one saved game, such as a high score. Get and Set take any reflected value. All
/// that is read is recorded input, and a replayed tick changes nothing.
XG_STRUCT(unregistered) class PlayerData {
public:
    explicit PlayerData(PlayerDataId data) : id(data) {}

    PlayerDataId Id() const { return id; }

    /// The stored value. The fallback gives whatever is not stored, or no longer fits the type.
    template <class T>
        requires(!std::is_convertible_v<T, StringView>)
    Result<T> Get(StringView key, T fallback = {}) const {
        XG_TRY(xg_player_data_get(id, key, DescOf<T>(), &fallback));
        return fallback;
    }
    Result<String> Get(StringView key, StringView fallback) const {
        String text = fallback;
        XG_TRY(xg_player_data_get(id, key, DescOf<String>(), &text));
        return text;
    }

    /// It can be read at once, and is on the disk within about a second.
    template <class T>
        requires(!std::is_convertible_v<const T&, StringView>)
    Result<> Set(StringView key, const T& value) {
        return Check(xg_player_data_set(id, key, DescOf<T>(), &value));
    }
    Result<> Set(StringView key, StringView value) {
        const String text = value;
        return Check(xg_player_data_set(id, key, DescOf<String>(), &text));
    }

    /// Whether a value is stored under the key.
    XG_METHOD() Result<bool> Has(StringView key) const {
        XG_TRY_ASSIGN(const String json, GetJson(key));
        return !json.empty();
    }
    /// Forgets the value, if there is one.
    XG_METHOD() Result<> Remove(StringView key) { return Check(xg_player_data_remove(id, key)); }
    /// Every key, sorted by byte.
    XG_METHOD() Result<Array<String>> Keys() const {
        Array<String> keys;
        XG_TRY(xg_player_data_keys(id, &keys));
        return keys;
    }

    /// The value as it is stored, whatever its type. Empty when there is none.
    XG_METHOD() Result<String> GetJson(StringView key) const {
        String json;
        XG_TRY(xg_player_data_get_json(id, key, &json));
        return json;
    }
    /// Stores a value that is given as JSON.
    XG_METHOD() Result<> SetJson(StringView key, StringView json) {
        return Check(xg_player_data_set_json(id, key, json));
    }

private:
    PlayerDataId id;
};

} // namespace xg

#include <xg/runtime/player_data.generated.h>
