#include "c_interface.h"

#include "programs.h"

#include <xg/platform.h>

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
    explicit Describer(const Entries& all) : entries(all) {}

    Facts Describe() {
        for (const auto& [offset, entry] : entries) {
            const std::string name = entry["name"];
            if (entry.tag == "variable" && name.starts_with("probe_")) {
                facts.insert("function " + name.substr(6) + Signature(*Follow(*Follow(entry))));
            } else if (IsUserType(entry) && !name.empty()) {
                const std::string full = NameOf(entry);
                const bool isInlineOnly = full.find('<') != full.npos || full.find("::detail::") != full.npos;
                if (full.starts_with("xg::") && !isInlineOnly) Spell(&entry);
            } else if (name == "kModuleAbiVersion" && entry.Has("const_value")) {
                facts.insert("constant xg::kModuleAbiVersion = " + entry["const_value"]);
            }
        }
        return facts;
    }

private:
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
        bool isTable = false, hasData = false;
        for (const Entry* child : type.children) {
            const std::string member = name + "." + (child->tag == "inheritance" ? "(base)" : (*child)["name"]);
            if (child->tag == "enumerator") facts.insert("enumerator " + member + " = " + (*child)["const_value"]);
            if ((child->tag != "member" && child->tag != "inheritance") || child->Has("declaration")) continue;
            const std::string offset = child->Has("data_member_location") ? (*child)["data_member_location"] : "0";
            const std::string spelt = Spell(Follow(*child));
            isTable |= (*child)["name"] == "size" && offset == "0" && spelt == "uint32_t";
            hasData = true;
            facts.insert("field " + member + " at " + offset + ": " + spelt);
        }
        if (type.tag == "enumeration_type") {
            facts.insert("enum " + name + ": " + Spell(Follow(type)));
        } else if (hasData) {
            facts.insert("struct " + name + (isTable ? " grows at its end" : " of " + type["byte_size"] + " bytes"));
        }
    }

    const Entries& entries;
    std::set<const Entry*> described;
    Facts facts;
};

/// A source that includes every header, and has a variable of each function's type.
std::string Probe(const std::vector<std::string>& includeFolders) {
    std::string includes, variables = R"(
        template <class Return, class... Parameters>
        auto Completed(Return (*function)(Parameters...)) { // which gives templates their layouts
            (void)(0 + ... + sizeof(Parameters));
            return function;
        })";
    for (const std::string& folder : includeFolders)
        for (const xg::String& header : UNWRAP(xg::ListFilesBelow(folder))) {
            if (header.View().EndsWith(".generated.h")) continue;
            includes += xg::Format("#include <{}>\n", header).c_str();
            const std::string text = test::ReadFile(folder + "/" + header.c_str());
            for (size_t at = text.find("\nXG_API "); at != text.npos; at = text.find("\nXG_API ", at + 1)) {
                const size_t start = text.find("xg_", at);
                const std::string name = text.substr(start, text.find_first_of(" (", start) - start);
                variables += xg::Format("auto probe_{} = Completed(decltype(&{})());\n", name, name).c_str();
            }
        }
    return includes + variables;
}

} // namespace

Facts DescribeInterface(const std::vector<std::string>& includeFolders) {
    const test::TempDir work;
    std::vector<std::string> command = {XGE_CXX, "-std=c++20", "-w", "-g", "-c", "-o", work / "probe.o"};
    command.insert(command.end(), {"-fno-eliminate-unused-debug-types", "-femit-class-debug-always"});
    for (const std::string& folder : includeFolders) command.push_back("-I" + folder);
    command.push_back(work.Write("probe.cpp", Probe(includeFolders)));
    const test::Run compiled = test::RunProgram(command);
    REQUIRE_STATUS(compiled, 0);
    const test::Run dump = test::RunProgram({XGE_READELF, "--debug-dump=info", work / "probe.o"}, {{"LC_ALL=C"}});
    REQUIRE_STATUS(dump, 0);
    return Describer(Parse(dump.out)).Describe();
}

std::string Lacking(const Facts& facts, const Facts& other) {
    std::string lines;
    for (const std::string& fact : facts)
        if (!other.contains(fact)) lines += fact + "\n";
    return lines;
}

} // namespace compatibility
