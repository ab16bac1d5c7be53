// Subtypes of a base, created by name.
#pragma once

#include <xg/base/function.h>
#include <xg/base/hash_slots.h>
#include <xg/reflect/type_registry.h>

namespace xg {

/// Owns an object through its base, and deletes it with its maker's code. Base needs no virtual destructor.
template <class Base>
class Instance {
public:
    Instance() = default;
    template <class Derived>
    explicit Instance(Derived* adopted)
        : object(adopted), destroy([](Base* base) { delete static_cast<Derived*>(base); }) {}
    Instance(Instance&& other) noexcept : object(std::exchange(other.object, nullptr)), destroy(other.destroy) {}
    Instance& operator=(Instance other) noexcept {
        std::swap(object, other.object);
        std::swap(destroy, other.destroy);
        return *this;
    }
    ~Instance() {
        if (object) destroy(object);
    }

    explicit operator bool() const { return object != nullptr; }
    Base* Get() const { return object; }
    Base* operator->() const { return object; }
    Base& operator*() const { return *object; }

private:
    Base* object = nullptr;
    void (*destroy)(Base*) = nullptr;
};

/// Makes subtypes of Base from a string key and constructor arguments. Threads may share it while none registers.
template <class Base, class... Arguments>
class Registry {
public:
    using Factory = Function<Instance<Base>(Arguments...)>;

    /// The owner is any number that names who registers, for RemoveOwner.
    template <std::derived_from<Base> Derived>
    Result<> Register(StringView key, uint64_t owner = 0) {
        const auto make = [](Arguments... arguments) {
            return Instance<Base>(new Derived(std::forward<Arguments>(arguments)...));
        };
        return Register(key, make, owner);
    }

    Result<> Register(StringView key, Factory factory, uint64_t owner = 0) {
        if (Contains(key)) return Fail(Code::AlreadyExists, "a {} named \"{}\" is already registered", kBase, key);
        entries.Push({HashName(key), key, std::move(factory), owner});
        if (entries.size() * 2 > slots.size()) {
            Reindex();
        } else {
            Place(entries.size() - 1);
        }
        return {};
    }

    /// A constructor that throws is a failure.
    Result<Instance<Base>> Create(StringView key, Arguments... arguments) const {
        const Entry* entry = Find(key);
        if (!entry) return Unknown(key);
        Instance<Base> instance;
        XG_TRY(Guard([&] { instance = entry->factory(std::forward<Arguments>(arguments)...); }));
        if (!instance) return Fail(Code::Failed, "the factory of the {} named \"{}\" made nothing", kBase, key);
        return instance;
    }

    bool Contains(StringView key) const { return Find(key) != nullptr; }

    /// In the order of registration.
    Array<StringView> Keys() const {
        Array<StringView> keys;
        for (const Entry& entry : entries) keys.Push(entry.key);
        return keys;
    }

    void RemoveOwner(uint64_t owner) {
        for (Entry& entry : std::exchange(entries, {}))
            if (entry.owner != owner) entries.Push(std::move(entry));
        Reindex();
    }

private:
    static constexpr StringView kBase = TypeName<Base>();

    struct Entry {
        uint64_t hash;
        String key;
        Factory factory;
        uint64_t owner;
    };

    struct Slot {
        uint64_t hash = 0;
        size_t place = 0; ///< in `entries`, counted from 1

        static bool IsFree(const Slot& slot) { return slot.place == 0; }
        static size_t Home(const Slot& slot, size_t slotCount) { return slot.hash % slotCount; }
    };

    const Entry* Find(StringView key) const {
        if (entries.empty()) return nullptr;
        const Slot wanted{HashName(key)};
        const Slot* found = HashSlots<Slot>::Find(slots, Slot::Home(wanted, slots.size()), [&](const Slot& slot) {
            return slot.hash == wanted.hash && slot.place != 0 && entries[slot.place - 1].key.View() == key;
        });
        return found ? &entries[found->place - 1] : nullptr;
    }

    void Place(size_t index) { HashSlots<Slot>::Place(slots, {entries[index].hash, index + 1}); }

    void Reindex() {
        slots.Clear();
        slots.Resize(entries.size() * 4 + 1);
        for (size_t index = 0; index < entries.size(); ++index) Place(index);
    }

    Error Unknown(StringView key) const {
        Error error = Fail(Code::NotFound, "no {} is named \"{}\"", kBase, key);
        const Array<StringView> keys = Keys();
        if (const size_t nearest = xg_name_nearest(key, keys); nearest != SIZE_MAX)
            error.message += Format("; did you mean \"{}\"?", keys[nearest]);
        return error;
    }

    Array<Entry> entries;
    Array<Slot> slots;
};

} // namespace xg
