// Whom a message is for.
#pragma once

#include <xg/runtime/script_type.h>

namespace xg {

template <class Predicate>
struct FilteredRoute;

/// A route with several recipients reaches them in tree order, and passes over those with no handler.
struct Route {
    enum class Kind : uint32_t {
        Direct,
        Children,
        Parent,
        Siblings,
        Ancestors,
        Descendants,
        All,
        Domain,
        Path,
        Filter
    };

    Kind kind = Kind::Direct;
    ThreadDomain domain = ThreadDomain::Main;
    /// Where the route starts. For all but Direct, None means the sender.
    ScriptId module{};
    StringView path;
    FunctionRef<bool(ScriptId)> filter;

    static Route Direct(ScriptRef target) { return {.module = target.id}; }
    static Route ChildrenOf(ScriptRef parent) { return From(Kind::Children, parent.id); }
    static Route ParentOf(ScriptRef child) { return From(Kind::Parent, child.id); }
    static Route SiblingsOf(ScriptRef sibling) { return From(Kind::Siblings, sibling.id); }
    /// Every module for which predicate(ScriptId) holds at the time of sending.
    template <class Predicate>
    static FilteredRoute<Predicate> Filtered(Predicate predicate) {
        return {std::move(predicate)};
    }

    /// Bubbles through the sender's ancestors, nearest first, until a handler consumes it.
    static Route ToParent() { return {.kind = Kind::Ancestors}; }
    static Route ToChildren() { return {.kind = Kind::Children}; }
    static Route ToSiblings() { return {.kind = Kind::Siblings}; }
    static Route ToDomain(ThreadDomain domain) { return {.kind = Kind::Domain, .domain = domain}; }
    /// By a path from the sender, such as "../hud", or from the root, such as "/game/hud".
    static Route ToSpecificNode(StringView path) { return {.kind = Kind::Path, .path = path}; }

private:
    /// A null id must be an unknown target, not the sender.
    static Route From(Kind kind, ScriptId id) { return {.kind = id == ScriptId() ? Kind::Direct : kind, .module = id}; }
};

template <class Predicate>
struct FilteredRoute {
    Predicate predicate;

    operator Route() const { return {.kind = Route::Kind::Filter, .filter = predicate}; }
};

/// A handler's optional second argument.
struct Delivery {
    ScriptId sender{};
    bool consumed = false;

    /// Stops a message that was sent ToParent from bubbling further.
    void Consume() { consumed = true; }
};

} // namespace xg
