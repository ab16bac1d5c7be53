// What a header asks to have reflected. Types stay as the header spelt them: the compiler works out what they are.
#pragma once

#include "source.h"

namespace xg::generator {

/// The arguments of an annotation. Values are C++ expressions, and empty when not given.
struct Options {
    std::vector<std::string> meta;
    std::vector<std::string> formerNames;
    std::string min, max, quantize, tooltip;
    std::string name;    ///< what scripts call a method; not quoted
    std::string extends; ///< the system that a struct's static methods are added to
    bool transient = false;
    bool flags = false;
    bool unregistered = false;
    bool apart = false;

    int RpcTargets() const {
        int count = 0;
        for (const std::string& name : meta) count += name.starts_with("To");
        return count;
    }
};

struct Declaration {
    std::string name;
    Offset offset = 0;
    /// What to write after #if; empty when it exists whenever its owner does.
    std::string condition;
    Options options;
};

struct Parameter {
    std::string name;
    /// Its default argument, as code outside the struct must write it. Empty for none.
    std::string fallback;
};

struct Method : Declaration {
    std::vector<Parameter> parameters;

    const std::string& ScriptName() const { return options.name.empty() ? name : options.name; }
};

struct Base : Declaration {
    bool hasOffset = true; ///< public, and not virtual
};

/// The name is the one inside the namespace: Outer::Inner.
struct Type : Declaration {
    enum class Kind { Struct, Enum, Entity };
    Kind kind = Kind::Struct;
    /// Outermost first, each as "namespace a" or "inline namespace b".
    std::vector<std::string> namespaces;
    std::vector<Base> bases;
    /// Fields, enumerators, or an entity's components.
    std::vector<Declaration> members;
    std::vector<Method> methods;

    bool IsRegistered() const {
        return kind != Kind::Entity && !options.unregistered && !options.apart && options.extends.empty();
    }
};

struct Header {
    std::string path;
    /// The generated file, as the header includes it. Empty when it needs none.
    std::string generatedPath;
    Offset includeOffset = 0;
    /// What the generated file includes, when the header does not include it.
    std::string apartFrom;
    std::vector<Type> types;
};

/// Reports to the source whatever it cannot reflect. `generatedName` is the file that the header must include last.
Header ParseHeader(Source& source, std::string_view generatedName);

std::string EmitHeader(const Source& source, const Header& header);
/// A header with one function, which registers the types of all the others.
std::string EmitIndex(const std::vector<Header>& headers, std::string_view function);
/// As a C++ string literal.
std::string Quote(std::string_view text);

} // namespace xg::generator
