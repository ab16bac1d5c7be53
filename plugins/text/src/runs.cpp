#include "runs.h"

#include <algorithm>
#include <utility>

namespace xg::text {
namespace {

enum class Kind { LeftToRight, RightToLeft, Digit, Neutral, Mark };

hb_script_t ScriptOf(uint32_t character) {
    const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

Kind KindOf(uint32_t character) {
    const hb_unicode_general_category_t category =
        hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
    if (category == HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER) return Kind::Digit;
    if (category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK || category == HB_UNICODE_GENERAL_CATEGORY_FORMAT)
        return Kind::Mark;
    const hb_script_t script = ScriptOf(character);
    if (script == HB_SCRIPT_COMMON) return Kind::Neutral;
    return hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL ? Kind::RightToLeft : Kind::LeftToRight;
}

/// A separator between two digits is part of the number.
Kind KindAt(Span<const uint32_t> line, size_t at) {
    const bool separates = line[at] == '.' || line[at] == ',' || line[at] == ':' || line[at] == '/';
    if (separates && at > 0 && at + 1 < line.size() && KindOf(line[at - 1]) == Kind::Digit &&
        KindOf(line[at + 1]) == Kind::Digit)
        return Kind::Digit;
    return KindOf(line[at]);
}

class RunFinder {
public:
    RunFinder(bool rightToLeft, std::vector<Run>& out) : base(rightToLeft), runs(out) {}

    void Scan(Span<const uint32_t> line) {
        size_t neutrals = 0; // which wait for the next letter or digit to decide their direction
        for (size_t at = 0; at < line.size(); ++at) {
            const Kind kind = KindAt(line, at);
            if (kind == Kind::Mark && neutrals == 0 && !runs.empty()) {
                ++runs.back().count;
            } else if (kind == Kind::Mark || kind == Kind::Neutral) {
                ++neutrals;
            } else {
                // A number takes the side of the letters before it, though its digits always read left to right.
                const bool side = kind == Kind::Digit ? previousSide : kind == Kind::RightToLeft;
                Extend(std::exchange(neutrals, 0), HB_SCRIPT_COMMON, LevelOf(side == previousSide ? side : base));
                Extend(1, ScriptOf(line[at]), kind == Kind::Digit && side ? 2 : LevelOf(side));
                previousSide = side;
            }
        }
        Extend(neutrals, HB_SCRIPT_COMMON, LevelOf(base));
    }

private:
    int LevelOf(bool rightToLeft) const { return rightToLeft ? 1 : base ? 2 : 0; }

    void Extend(size_t count, hb_script_t script, int level) {
        if (count == 0) return;
        Run* last = runs.empty() ? nullptr : &runs.back();
        if (!last || last->level != level ||
            (script != last->script && script != HB_SCRIPT_COMMON && last->script != HB_SCRIPT_COMMON))
            last = &runs.emplace_back(Run{last ? last->first + last->count : 0, 0, script, level});
        last->count += count;
        if (script != HB_SCRIPT_COMMON) last->script = script;
    }

    const bool base;
    bool previousSide = base;
    std::vector<Run>& runs;
};

} // namespace

bool StartsRightToLeft(Span<const uint32_t> paragraph) {
    for (const uint32_t character : paragraph)
        if (const Kind kind = KindOf(character); kind <= Kind::RightToLeft) return kind == Kind::RightToLeft;
    return false;
}

void FindRuns(Span<const uint32_t> line, bool rightToLeft, std::vector<Run>& runs) {
    runs.clear();
    RunFinder(rightToLeft, runs).Scan(line);
    for (const int level : {2, 1}) {
        const auto isDeep = [level](const Run& run) { return run.level >= level; };
        for (auto end = runs.begin(); end != runs.end();) {
            const auto begin = std::find_if(end, runs.end(), isDeep);
            end = std::find_if_not(begin, runs.end(), isDeep);
            std::reverse(begin, end);
        }
    }
}

} // namespace xg::text
