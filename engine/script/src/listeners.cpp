#include "listeners.h"

#include "module_tree.h"

namespace xg::runtime {
namespace {

bool Reaches(const Letter& letter, const Node* target, const Node* node) {
    if (!target || !node || node->id == letter.except) return false;
    switch (letter.reach) {
    case Reach::Children: return node->parent == target;
    case Reach::Descendants: return node != target && node->IsWithin(*target);
    case Reach::Upwards: return target->IsWithin(*node);
    case Reach::Domain: return node->domain == ThreadDomain(letter.domain);
    default: return node == target;
    }
}

} // namespace

void Listeners::Set(const void* key, MessageListener listener) {
    std::erase_if(entries, [&](const auto& entry) { return entry.first == key; });
    if (listener) entries.emplace_back(key, std::move(listener));
}

void Listeners::Hear(const Mailbox& round, const ModuleTree& tree) {
    awaited.clear();
    round.ForEach([&](const Letter& letter) {
        const bool hasOneRecipient = letter.reach == Reach::Direct || letter.reach == Reach::Offered;
        const auto reaches = [&](ScriptId id) { return Reaches(letter, tree.Find(letter.target), tree.Find(id)); };
        bool isAwaited = false;
        for (const auto& [key, listener] : entries)
            isAwaited |= listener(letter.type->key, hasOneRecipient ? letter.target : ScriptId::None, reaches);
        if (isAwaited) awaited.push_back(&letter);
    });
}

} // namespace xg::runtime
