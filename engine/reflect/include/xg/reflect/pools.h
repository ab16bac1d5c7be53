// The storage behind Text and List<T>. A world has one as a resource: world.Get<xg::Pools>().
#pragma once

#include <xg/base/function.h>
#include <xg/base/handle.h>
#include <xg/reflect/type_desc.h>

namespace xg {
enum class PoolsId : uint64_t {};

struct PoolsUsage {
    uint64_t entries = 0;
    uint64_t bytes = 0;
    /// Whether the pools have doubled since they were last swept, which makes a sweep worth its time.
    bool wantSweep = false;
};
} // namespace xg

XG_API xg::PoolsId xg_pools_create();
XG_API xg::Code xg_pools_destroy(xg::PoolsId pools);
XG_API xg::Code xg_pools_intern(xg::PoolsId pools, xg::StringView text, xg::Text* out);
/// Followed by a zero. A Text that was reclaimed reads as empty.
XG_API const char* xg_pools_read_text(xg::PoolsId pools, xg::Text text, size_t* length);
/// Null for a list that is empty or was reclaimed.
XG_API const void* xg_pools_read_list(xg::PoolsId pools, xg::ListId list, size_t itemSize);
/// Makes the list name its items followed by these.
XG_API xg::Code xg_pools_append(xg::PoolsId pools, xg::ListId* list, const void* items, size_t count, size_t itemSize);
/// Makes the list name a new copy of its items, and returns them for writing. Null when it is empty.
XG_API void* xg_pools_edit(xg::PoolsId pools, xg::ListId* list, size_t itemSize);
/// Replaces `removed` items, from the one at `index`, with `count` others. It copies the list only if a view of it has
/// been read or edited; other copies of the id keep their value all the same.
XG_API xg::Code xg_pools_splice(xg::PoolsId pools, xg::ListId* list, size_t index, size_t removed, const void* items,
                                size_t count, size_t itemSize);
/// As xg_pools_intern, for a text that replaces *text. The two share the memory of what they have in common.
XG_API xg::Code xg_pools_replace_text(xg::PoolsId pools, xg::Text* text, xg::StringView replacement);
/// These two read without making the next change copy. What they give is good only until the pools change.
XG_API const void* xg_pools_peek_list(xg::PoolsId pools, xg::ListId list, size_t itemSize);
XG_API void xg_pools_peek_text(xg::PoolsId pools, xg::Text text, xg::FunctionRef<void(xg::StringView)> visit);
/// Keeps what these values refer to through the next sweep. With no type, the values are bytes, and whatever looks like
/// an id among them is kept.
XG_API xg::Code xg_pools_mark(xg::PoolsId pools, const xg::TypeDesc* type, const void* values, size_t count);
/// Reclaims every entry that was not marked since the last sweep.
XG_API xg::Code xg_pools_sweep(xg::PoolsId pools);
XG_API xg::Code xg_pools_usage(xg::PoolsId pools, xg::PoolsUsage* usage);

namespace xg {

/// Views stay valid until their entry is reclaimed. Any number of threads may read while none changes it.
class Pools {
public:
    PoolsId Id() const { return pools.Get(); }

    Text Intern(StringView text) {
        Text result;
        Require(xg_pools_intern(Id(), text, &result));
        return result;
    }
    /// For a long text that changes a little at a time, this takes far less memory than Intern.
    void Replace(Text& text, StringView replacement) { Require(xg_pools_replace_text(Id(), &text, replacement)); }
    StringView Read(Text text) const {
        size_t length = 0;
        const char* first = xg_pools_read_text(Id(), text, &length);
        return {first, length};
    }

    template <class T>
    List<T> MakeList(Span<const T> items) {
        List<T> list;
        Append(list, items);
        return list;
    }
    template <class T>
    Span<const T> Read(List<T> list) const {
        const void* items = xg_pools_read_list(Id(), list.id, sizeof(T));
        return {static_cast<const T*>(items), items ? list.size() : 0};
    }
    /// Unlike Read, it does not make the next change copy the list.
    template <class T>
    T At(List<T> list, size_t index) const {
        const void* items = xg_pools_peek_list(Id(), list.id, sizeof(T));
        XG_ASSERT(items && index < list.size(), "index out of range");
        return static_cast<const T*>(items)[index];
    }
    /// Takes amortised constant time.
    template <class T>
    void Set(List<T>& list, size_t index, const std::type_identity_t<T>& item) {
        Require(xg_pools_splice(Id(), &list.id, index, 1, &item, 1, sizeof(T)));
    }
    template <class T>
    void Insert(List<T>& list, size_t index, const std::type_identity_t<T>& item) {
        Require(xg_pools_splice(Id(), &list.id, index, 0, &item, 1, sizeof(T)));
    }
    /// Takes amortised constant time an item.
    template <class T>
    void Append(List<T>& list, std::type_identity_t<Span<const T>> items) {
        static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 16);
        Require(xg_pools_append(Id(), &list.id, items.data(), items.size(), sizeof(T)));
    }
    template <class T>
    void Push(List<T>& list, const std::type_identity_t<T>& item) {
        Append(list, Span<const T>(&item, 1));
    }
    /// Copies the items, so make all your changes through one call, before you copy the List. For one item, use Set.
    template <class T>
    Span<T> Edit(List<T>& list) {
        void* items = xg_pools_edit(Id(), &list.id, sizeof(T));
        return {static_cast<T*>(items), items ? list.size() : 0};
    }
    template <class T>
    void RemoveAt(List<T>& list, size_t index) {
        Require(xg_pools_splice(Id(), &list.id, index, 1, nullptr, 0, sizeof(T)));
    }

    /// Keeps what an object outside the world refers to through the next sweep.
    template <class T>
    void Keep(const T& object) {
        const TypeDesc* type = Describe<T>();
        Require(xg_pools_mark(Id(), type, &object, type ? 1 : sizeof(T)));
    }

    PoolsUsage Usage() const {
        PoolsUsage usage;
        Require(xg_pools_usage(Id(), &usage));
        return usage;
    }

private:
    static void Require(Code code) { XG_ASSERT(code == Code::Ok, xg_error_message()); }

    Owned<PoolsId, xg_pools_destroy> pools{xg_pools_create()};
};

} // namespace xg
