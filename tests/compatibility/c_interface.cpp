#include "c_interface.h"

#include "programs.h"

#include <xg/platform.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace compatibility {
namespace {

/// A node of DWARF's tree.
struct Entry {
    std::string tag;
    std::map<std::string, std::string> attributes;
    const Entry* parent = nullptr;
    std::vector<const Entry*> children;

    bool Has(const char* name) const { return attributes.contains(name); }
    std::string operator[](const char* name) const { return Has(name) ? attributes.at(name) : ""; }
};
using Entries = std::map<uint64_t, Entry>;

/// readelf prints " <DEPTH><OFFSET>: Abbrev Number: N (DW_TAG_name)", then lines of "    <OFFSET> DW_AT_name : VALUE".
Entries Parse(const std::string& dump) {
    Entries entries;
    std::vector<Entry*> open;
    std::istringstream lines(dump);
    for (std::string line; std::getline(lines, line);) {
        if (const size_t tag = line.find("(DW_TAG_"); line.starts_with(" <") && tag != line.npos) {
            Entry& entry = entries[std::stoull(line.substr(line.find("><") + 2), nullptr, 16)];
            entry.tag = line.substr(tag + 8, line.size() - tag - 9);
            open.resize(std::stoul(line.substr(2)));
            if (!open.empty()) {
                entry.parent = open.back();
                open.back()->children.push_back(&entry);
            }
            open.push_back(&entry);
        } else if (const size_t name = line.find("DW_AT_"); name != line.npos && !open.empty()) {
            std::string value = line.substr(std::min(line.find(':', name) + 2, line.size()));
            if (value.starts_with("(indirect")) value.erase(0, value.find("): ") + 3);
            open.back()->attributes[line.substr(name + 6, line.find_first_of(" :", name) - name - 6)] = value;
        }
    }
    return entries;
}

class Describer {
public:
    Describer(const Entries& all, const StructKinds& listed) : entries(all), kinds(listed) {
        for (const auto& [offset, entry] : entries)
            if (IsUserType(entry) && entry["name"].starts_with("Sized<")) sized.insert(ArgumentOf(entry["name"]));
        for (const auto& [offset, entry] : entries)
            if (IsUserType(entry) && IsTable(entry)) tables.insert(NameOf(entry));
    }

    Interface Describe() {
        for (const auto& [offset, entry] : entries) {
            const std::string name = entry["name"];
            if (entry.tag == "variable" && name.starts_with("probe_")) {
                const Entry& function = *Follow(*Follow(entry));
                facts.insert("function " + name.substr(6) + Signature(function));
                CheckParameters(name.substr(6), function, true);
            } else if (IsUserType(entry) && !name.empty()) {
                const std::string full = NameOf(entry);
                const bool isInlineOnly = full.find('<') != full.npos || full.find("::detail::") != full.npos;
                if (full.starts_with("xg::") && !isInlineOnly) Spell(&entry);
            } else if (name == "kModuleAbiVersion" && entry.Has("const_value")) {
                facts.insert("constant xg::kModuleAbiVersion = " + entry["const_value"]);
            }
        }
        return {facts, flaws};
    }

private:
    /// "Span<const xg::Sprite>" gives "xg::Sprite".
    static std::string ArgumentOf(const std::string& instance) {
        const size_t start = instance.find('<') + 1;
        const std::string argument = instance.substr(start, instance.rfind('>') - start);
        return argument.starts_with("const ") ? argument.substr(6) : argument;
    }

    static bool IsData(const Entry& child) {
        return (child.tag == "member" || child.tag == "inheritance") && !child.Has("declaration");
    }

    static std::string OffsetOf(const Entry& member) {
        return member.Has("data_member_location") ? member["data_member_location"] : "0";
    }

    bool IsTable(const Entry& type) const {
        return std::ranges::any_of(type.children, [&](const Entry* child) {
            return IsData(*child) && (*child)["name"] == "size" && OffsetOf(*child) == "0" &&
                   (*Follow(*child))["name"] == "uint32_t";
        });
    }

    bool GrowsAtEnd(const std::string& name) const {
        return tables.contains(name) || sized.contains(name) || kinds.lent.contains(name);
    }

    /// Without its aliases, qualifiers and array bounds.
    const Entry* Plain(const Entry* type) const {
        while (type && (type->tag == "typedef" || type->tag == "const_type" || type->tag == "array_type"))
            type = Follow(*type);
        return type;
    }

    /// The struct that a value of this type is, or is an array of. Empty if there is none.
    std::string StructHeld(const Entry* type) const {
        type = Plain(type);
        return type && IsUserType(*type) ? NameOf(*type) : "";
    }

    std::string StructPointedAt(const Entry* type) const {
        type = Plain(type);
        const bool isPointer = type && (type->tag == "pointer_type" || type->tag.ends_with("reference_type"));
        return isPointer ? StructHeld(Follow(*type)) : "";
    }

    /// A table's functions may be lent a struct, but those of libxge may not: the caller could pass a shorter copy.
    void CheckParameters(const std::string& name, const Entry& function, bool isOfEngine) {
        for (const Entry* parameter : function.children) {
            const std::string held = StructHeld(Follow(*parameter)), pointed = StructPointedAt(Follow(*parameter));
            if (GrowsAtEnd(held)) flaws.insert(name + " takes " + held + " by value, but that grows at its end");
            if (sized.contains(pointed) || (isOfEngine && kinds.lent.contains(pointed)))
                flaws.insert(name + " takes " + pointed + " without its size: use Sized");
        }
    }

    void CheckMember(const std::string& name, const Entry& member, bool isOfTable) {
        const Entry* type = Plain(Follow(member));
        if (const std::string held = StructHeld(type); GrowsAtEnd(held))
            flaws.insert(name + " holds " + held + " by value, but that grows at its end");
        if (isOfTable && type->tag == "pointer_type" && Follow(*type) && Follow(*type)->tag == "subroutine_type")
            CheckParameters(name, *Follow(*type), false);
        if (const std::string pointed = StructPointedAt(type);
            sized.contains(pointed) && !name.starts_with("xg::Sized<"))
            flaws.insert(name + " points to " + pointed + " without its size: use Sized");
    }

    static bool IsUserType(const Entry& entry) {
        return entry.tag == "structure_type" || entry.tag == "class_type" || entry.tag == "union_type" ||
               entry.tag == "enumeration_type";
    }

    const Entry* Follow(const Entry& entry) const {
        return entry.Has("type") ? &entries.at(std::stoull(entry["type"].substr(1), nullptr, 16)) : nullptr;
    }

    static std::string NameOf(const Entry& entry) {
        const std::string name = entry.Has("name") ? entry["name"] : "(unnamed)";
        return entry.parent->parent ? NameOf(*entry.parent) + "::" + name : name;
    }

    std::string Signature(const Entry& function) {
        std::string parameters;
        for (const Entry* parameter : function.children)
            parameters += (parameters.empty() ? "" : ", ") + Spell(Follow(*parameter));
        return "(" + parameters + ") -> " + Spell(Follow(function));
    }

    /// Also describes the type, the first time that it is met.
    std::string Spell(const Entry* type) {
        if (!type) return "void";
        const Entry* inner = Follow(*type);
        if (type->tag == "typedef") return (*type)["name"].ends_with("_t") ? (*type)["name"] : Spell(inner);
        if (type->tag == "const_type" || type->tag == "volatile_type")
            return Spell(inner) + (type->tag == "const_type" ? " const" : " volatile");
        if (type->tag == "pointer_type") return Spell(inner) + (inner && inner->tag == "subroutine_type" ? "" : "*");
        if (type->tag.ends_with("reference_type")) return Spell(inner) + "&";
        if (type->tag == "subroutine_type") return "fn" + Signature(*type);
        if (type->tag == "array_type") {
            std::string text = Spell(inner);
            for (const Entry* range : type->children)
                text += "[" + std::to_string(std::stoull((*range)["upper_bound"], nullptr, 0) + 1) + "]";
            return text;
        }
        if (IsUserType(*type) && described.insert(type).second) DescribeType(*type);
        return NameOf(*type);
    }

    void DescribeType(const Entry& type) {
        if (type.Has("declaration")) return;
        const std::string name = NameOf(type);
        if (type.tag == "enumeration_type") {
            facts.insert("enum " + name + ": " + Spell(Follow(type)));
            for (const Entry* child : type.children)
                facts.insert("enumerator " + name + "." + (*child)["name"] + " = " + (*child)["const_value"]);
            return;
        }
        const bool isList =
            name.starts_with("xg::Span<") || name.starts_with("xg::Array<") || name.starts_with("xg::List<");
        if (isList && GrowsAtEnd(ArgumentOf(name))) flaws.insert(name + " has items that grow at their end");

        // A class that wraps a description is inline code. Each program has its own, of whatever size.
        std::vector<const Entry*> members;
        std::ranges::copy_if(type.children, std::back_inserter(members),
                             [](const Entry* child) { return IsData(*child); });
        const auto grows = [&](const Entry* member) { return GrowsAtEnd(StructHeld(Follow(*member))); };
        if (members.empty() || (type.tag == "class_type" && std::ranges::any_of(members, grows))) return;
        DescribeStruct(type, name, members);
    }

    void DescribeStruct(const Entry& type, const std::string& name, const std::vector<const Entry*>& members) {
        bool reserves = false;
        for (const Entry* child : members) {
            const std::string member = name + "." + (child->tag == "inheritance" ? "(base)" : (*child)["name"]);
            if (reserves) flaws.insert(member + " follows the reserved bytes, which come last");
            if (const std::string held = StructHeld(Follow(*child)); held.starts_with("xg::Reserved")) {
                const char* use = held.starts_with("xg::ReservedOwning<") ? kOwningZeros : kPlainZeros;
                facts.insert("room " + name + " from " + OffsetOf(*child) + use);
                reserves = true;
                continue;
            }
            facts.insert("field " + member + " at " + OffsetOf(*child) + ": " + Spell(Follow(*child)));
            CheckMember(member, *child, tables.contains(name));
        }
        const std::string size = std::to_string(std::stoull(type["byte_size"], nullptr, 0));
        if (GrowsAtEnd(name)) {
            facts.insert("struct " + name + " grows at its end");
            facts.insert("room " + name + " from " + size);
            return;
        }
        const bool isOveraligned = type.Has("alignment") && std::stoi(type["alignment"]) > 8;
        facts.insert("struct " + name + " of " + size + " bytes" +
                     (isOveraligned ? ", aligned to " + type["alignment"] : ""));
        const bool isOwn =
            name.starts_with("xg::") && name.find('<') == name.npos && name.find("::detail::") == name.npos;
        if (type.tag == "structure_type" && isOwn && !reserves && !kinds.fixed.contains(name))
            flaws.insert(name +
                         " cannot grow: pass it as Sized, give it Reserved bytes, or list it in struct_kinds.txt");
    }

    const Entries& entries;
    const StructKinds& kinds;
    std::set<std::string> sized, tables;
    std::set<const Entry*> described;
    Facts facts, flaws;
};

/// A source that includes every header, and has a variable of each function's type.
std::string Probe(const std::vector<std::string>& includeFolders) {
    std::string variables = R"(
        template <class Return, class... Parameters>
        auto Completed(Return (*function)(Parameters...)) { // which gives templates their layouts
            (void)(0 + ... + sizeof(Parameters));
            return function;
        })";
    for (const std::string& folder : includeFolders)
        for (const xg::String& header : UNWRAP(xg::ListFilesBelow(folder))) {
            const std::string text = test::ReadFile(folder + "/" + header.c_str());
            for (size_t at = text.find("\nXG_API "); at != text.npos; at = text.find("\nXG_API ", at + 1)) {
                const size_t start = text.find("xg_", at);
                const std::string name = text.substr(start, text.find_first_of(" (", start) - start);
                variables += xg::Format("auto probe_{} = Completed(decltype(&{})());\n", name, name).c_str();
            }
        }
    return IncludeAll(includeFolders) + variables;
}

} // namespace

std::string IncludeAll(const std::vector<std::string>& includeFolders) {
    std::string includes;
    for (const std::string& folder : includeFolders)
        for (const xg::String& header : UNWRAP(xg::ListFilesBelow(folder)))
            if (!header.View().EndsWith(".generated.h")) includes += xg::Format("#include <{}>\n", header).c_str();
    return includes;
}

void BuildLibrary(const std::string& source, const std::string& library, const std::vector<std::string>& includeFolders,
                  const std::vector<std::string>& options) {
    std::vector<std::string> command = {XGE_CXX, "-std=c++20", "-shared", "-fPIC", "-fvisibility=hidden",
                                        "-o",    library,      source};
    command.insert(command.end(), options.begin(), options.end());
    for (const std::string& folder : includeFolders) command.push_back("-I" + folder);
    const test::Run built = test::RunProgram(command);
    REQUIRE_STATUS(built, 0);
}

StructKinds ReadStructKinds(const std::string& text) {
    StructKinds kinds;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string kind;
        if (!(words >> kind) || kind.starts_with('#')) continue;
        REQUIRE_MESSAGE((kind == "fixed" || kind == "lent"), "a line starts with fixed or lent: ", line);
        for (std::string name; words >> name;) (kind == "fixed" ? kinds.fixed : kinds.lent).insert("xg::" + name);
    }
    return kinds;
}

Interface DescribeInterface(const std::vector<std::string>& includeFolders, const StructKinds& kinds) {
    const test::TempDir work;
    std::vector<std::string> command = {XGE_CXX, "-std=c++20", "-w", "-g", "-c", "-o", work / "probe.o"};
    command.insert(command.end(), {"-fno-eliminate-unused-debug-types", "-femit-class-debug-always"});
    for (const std::string& folder : includeFolders) command.push_back("-I" + folder);
    command.push_back(work.Write("probe.cpp", Probe(includeFolders)));
    const test::Run compiled = test::RunProgram(command);
    REQUIRE_STATUS(compiled, 0);
    const test::Run dump = test::RunProgram({XGE_READELF, "--debug-dump=info", work / "probe.o"}, {{"LC_ALL=C"}});
    REQUIRE_STATUS(dump, 0);
    return Describer(Parse(dump.out), kinds).Describe();
}

std::string Lacking(const Facts& facts, const Facts& other) {
    std::string lines;
    for (const std::string& fact : facts)
        if (!other.contains(fact)) lines += fact + "\n";
    return lines;
}

} // namespace compatibility
