// The three-way merge of one object's fields. It compares packed values, so it needs no type but the present one.
#include "names.h"
#include "packing.h"

#include <reflect/internal/json_writer.h>
#include <reflect/internal/packed_value.h>

#include <set>

namespace xg::internal {
namespace {

using What = FieldChange::What;

/// A packed value that is known to be well-formed, or with no type, none.
struct Part {
    const TypeDesc* type = nullptr;
    Bytes bytes;

    bool Equals(const Part& other) const {
        return type && other.type && type->kind == other.type->kind && AsText(bytes) == AsText(other.bytes);
    }
};

Part WholeOf(const PackedValue& value) { return value ? Part{&value.Type(), value.Packed()} : Part(); }

Part Next(const TypeDesc& type, Bytes& rest) {
    ByteReader in(rest);
    SkipPacked(type, in);
    const size_t size = rest.size() - in.Remaining();
    return {&type, std::exchange(rest, rest.Slice(size)).Slice(0, size)};
}

/// Visits a struct's fields with their names, or a sequence's items with none.
void ForEachInside(const Part& whole, FunctionRef<void(StringView name, const Part&)> visit) {
    Bytes rest = whole.bytes;
    if (whole.type->kind == Kind::Struct) {
        for (const FieldDesc& field : whole.type->fields) visit(field.name, Next(*field.type, rest));
    } else if (IsSequence(whole.type->kind)) {
        ByteReader in(rest);
        const size_t count = whole.type->kind == Kind::FixedArray ? whole.type->count : in.Length();
        rest = rest.Slice(rest.size() - in.Remaining());
        for (size_t index = 0; index < count; ++index) visit({}, Next(*whole.type->element, rest));
    }
}

class Fields {
public:
    explicit Fields(const Part& whole) {
        if (!whole.type || whole.type->kind != Kind::Struct) return;
        ForEachInside(whole, [&](StringView name, const Part& part) { all.emplace_back(name, part); });
    }
    Part Named(StringView wanted) const {
        for (const auto& [name, part] : all)
            if (name == wanted) return part;
        return {};
    }

    std::vector<std::pair<StringView, Part>> all;
};

void WriteJson(const Part& part, JsonWriter& writer) {
    const Kind kind = part.type->kind;
    if (kind == Kind::Struct || IsSequence(kind)) {
        const bool hasKeys = kind == Kind::Struct && !HasAny(part.type->flags, TypeFlags::Tuple);
        hasKeys ? writer.BeginObject() : writer.BeginArray();
        ForEachInside(part, [&](StringView name, const Part& inner) {
            if (hasKeys) writer.Key(name);
            WriteJson(inner, writer);
        });
        writer.End();
    } else if (IsTextual(kind)) {
        ByteReader in(part.bytes);
        writer.WriteString(PackedText(kind, in).text);
    } else {
        writer.Write(*part.type, part.bytes.data());
    }
}

String JsonOf(const Part& part) {
    JsonWriter writer({.compact = true});
    WriteJson(part, writer);
    Result<String> text = writer.Finish();
    return text ? std::move(*text) : String("null");
}

bool HoldsEntity(const Part& part, FunctionRef<bool(Entity)> passes) {
    if (part.type->kind == Kind::Entity) {
        const auto entity = Load<Entity>(part.bytes.data());
        return entity && passes(entity);
    }
    bool found = false;
    ForEachInside(part, [&](StringView, const Part& inner) { found = found || HoldsEntity(inner, passes); });
    return found;
}

/// As the binary form matches them.
const FieldDesc* Successor(const TypeDesc& from, StringView name, const TypeDesc& type) {
    const FieldDesc* field = FindByAnyName(type.fields, name);
    return field && (field->name == name || !from.FindField(field->name)) ? field : nullptr;
}

String Join(StringView path, StringView name) { return path.empty() ? String(name) : Format("{}.{}", path, name); }

class Merger {
public:
    Merger(const TypeDesc& merged, const FieldMerge& how) : outermost(merged), merge(how) {}

    Code MergeStruct(const TypeDesc& type, void* object, const Part& saved, const Part& base, const Part& present,
                     StringView path) {
        const Fields savedFields(saved), baseFields(base), presentFields(present);
        std::set<const FieldDesc*> restored;
        for (const auto& [name, part] : savedFields.all) {
            const FieldDesc* field = Successor(*saved.type, name, type);
            const Part given = baseFields.Named(name);
            if (field && !field->IsTransient()) {
                restored.insert(field);
                XG_TRY(MergeField(*field->type, Offset(object, field->offset), part, given,
                                  presentFields.Named(field->name), Join(path, field->name)));
            } else if (merge.note) {
                merge.note(
                    {part.Equals(given) ? What::Gone : What::Lost, Join(path, name), JsonOf(part), {}, part.type});
            }
        }
        for (const FieldDesc& field : type.fields)
            if (object && merge.exists && !field.IsTransient() && !restored.contains(&field))
                XG_TRY(ClearIfDangling(*field.type, field.In(object), presentFields.Named(field.name),
                                       Join(path, field.name)));
        return Code::Ok;
    }

private:
    Code Read(const Part& from, const TypeDesc& type, void* to, StringView path) const {
        const Code code = Unpack(*from.type, from.bytes, 1, type, to, {merge.pools});
        return code == Code::Ok ? code : Fail(code, "{}.{}: {}", NameOf(outermost), path, xg_error_message());
    }

    Code MergeField(const TypeDesc& type, void* to, const Part& saved, const Part& base, const Part& present,
                    StringView path) {
        if (type.kind == Kind::Struct && saved.type->kind == Kind::Struct && !HasAny(type.flags, TypeFlags::Tuple))
            return MergeStruct(type, to, saved, base, present, path);

        const bool isUntouched = saved.Equals(base);
        if (isUntouched && !to) return Code::Ok; // it may never have to be converted
        // An entity that a constructor was given is none of the saved world's.
        if (isUntouched && present.type && !HoldsEntity(present, [](Entity) { return true; })) {
            if (merge.note && !saved.Equals(present))
                if (const FieldChange change{What::Retuned, path, JsonOf(saved), JsonOf(present)};
                    change.before != change.after)
                    merge.note(change);
            return Read(present, type, to, path);
        }
        std::set<const TypeDesc*> seen;
        const bool isEmptyList = IsSequence(saved.type->kind) && AsText(saved.bytes) == StringView("\0", 1);
        if (merge.note && !isEmptyList) NoteLostParts(*saved.type, type, path, seen);
        return Read(saved, type, to, path);
    }

    void NoteLostParts(const TypeDesc& from, const TypeDesc& type, StringView path,
                       std::set<const TypeDesc*>& seen) const {
        if (IsSequence(from.kind) && IsSequence(type.kind))
            return NoteLostParts(*from.element, *type.element, Format("{}[]", path), seen);
        if (from.kind != Kind::Struct || type.kind != Kind::Struct || !seen.insert(&from).second) return;
        for (const FieldDesc& stored : from.fields) {
            if (const FieldDesc* field = Successor(from, stored.name, type)) {
                NoteLostParts(*stored.type, *field->type, Join(path, field->name), seen);
            } else {
                merge.note({What::PartlyLost, Join(path, stored.name)});
            }
        }
    }

    /// An Init that runs again may have put an entity here, which the restore has since taken away.
    Code ClearIfDangling(const TypeDesc& type, void* value, const Part& present, StringView path) const {
        const PackedValue now = PackedValue::Of(type, value, merge.pools);
        if (!now || !HoldsEntity(WholeOf(now), [&](Entity entity) { return !merge.exists(entity); })) return Code::Ok;
        if (merge.note) merge.note({What::NamedNothing, path});
        if (type.kind == Kind::Entity) Store(value, Entity());
        return type.kind != Kind::Entity && present.type ? Read(present, type, value, path) : Code::Ok;
    }

    const TypeDesc& outermost;
    const FieldMerge& merge;
};

} // namespace

Code MergeFields(const TypeDesc& type, void* object, const FieldMerge& merge) {
    if (HasAny(type.flags, TypeFlags::Transient)) return Code::Ok;
    const PackedValue& saved = merge.saved;
    const bool isRetuned = merge.base && merge.present && !(merge.base == merge.present);
    if (saved && !isRetuned && saved.HasLayoutOf(type))
        return Unpack(type, saved.Packed(), 1, type, object, {merge.pools});
    if (saved && saved.Type().kind != Kind::Struct)
        return Unpack(saved.Type(), saved.Packed(), 1, type, object, {merge.pools});
    return Merger(type, merge)
        .MergeStruct(type, object, WholeOf(saved), WholeOf(merge.base), WholeOf(merge.present), {});
}

void ForEachStoredField(const PackedValue& value, FunctionRef<void(StringView name, StringView json)> visit) {
    const Fields fields(WholeOf(value));
    for (const auto& [name, part] : fields.all) visit(name, JsonOf(part));
}

} // namespace xg::internal
