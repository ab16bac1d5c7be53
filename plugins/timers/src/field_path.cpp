#include "field_path.h"

#include <xg/reflect/type_registry.h>

#include <algorithm>
#include <charconv>

namespace xg::timers {
namespace {

Result<> EnterField(FieldPath& path, StringView name, StringView outer) {
    const TypeDesc& type = *path.type;
    const FieldDesc* found = type.FindField(name);
    for (const FieldDesc& field : type.fields)
        if (!found && !name.empty() && Format(",{},", field.meta.formerNames).View().Contains(Format(",{},", name)))
            found = &field;
    if (!found) {
        Array<StringView> names;
        for (const FieldDesc& field : type.fields) names.Push(field.name);
        const size_t nearest = xg_name_nearest(name, names);
        return Fail(Code::NotFound, "{} has no field \"{}\"{}", outer, name,
                    nearest == SIZE_MAX ? String() : Format("; did you mean \"{}\"?", names[nearest]));
    }
    if (!path.text.empty()) path.text += ".";
    path.text += found->name;
    path.type = found->type;
    return {};
}

Result<> EnterItem(FieldPath& path, StringView number, StringView outer) {
    const TypeDesc& type = *path.type;
    if (type.kind == Kind::List) return Fail(Code::Unsupported, "{} is a List, which can only be set whole", outer);
    if (type.kind != Kind::FixedArray && type.kind != Kind::Array)
        return Fail(Code::InvalidArgument, "{} is not an array", outer);
    uint32_t index = 0;
    const auto [end, failure] = std::from_chars(number.begin(), number.end(), index);
    if (failure != std::errc() || end != number.end() || (type.kind == Kind::FixedArray && index >= type.count))
        return Fail(Code::NotFound, "{} has no item [{}]; they count from 0", outer, number);
    path.text += Format("[{}]", index);
    path.type = &*type.element;
    return {};
}

} // namespace

Result<FieldPath> FollowPath(const TypeDesc& from, StringView path) {
    FieldPath found{&from};
    for (StringView rest = path; !rest.empty();) {
        const String outer = found.text.empty() ? String(from.name) : Format("{}.{}", from.name, found.text);
        if (rest[0] == '[') {
            const size_t close = rest.Find("]");
            if (close == StringView::kNotFound) return Fail(Code::InvalidArgument, "the path lacks a ]");
            XG_TRY(EnterItem(found, rest.Slice(1, close - 1), outer));
            rest = rest.Slice(close + 1);
        } else {
            if (rest[0] == '.' && !found.text.empty()) rest = rest.Slice(1);
            const char* end = std::find_if(rest.begin(), rest.end(), [](char c) { return c == '.' || c == '['; });
            const auto length = static_cast<size_t>(end - rest.begin());
            XG_TRY(EnterField(found, rest.Slice(0, length), outer));
            rest = rest.Slice(length);
        }
    }
    return found;
}

} // namespace xg::timers
