// Walks the syntax tree, and gives each annotation to the declaration that follows it.
#include "comments.h"
#include "options.h"
#include "syntax_tree.h"

#include <algorithm>
#include <optional>

namespace xg::generator {
namespace {

bool IsRecord(Node node) {
    return node.Is("struct_specifier") || node.Is("class_specifier") || node.Is("union_specifier");
}

Node InnerDeclarator(Node node) {
    if (const Node inner = node["declarator"]) return inner;
    const bool wraps = node.Is("reference_declarator") || node.Is("parenthesized_declarator");
    const std::vector<Node> children = wraps ? node.Children() : std::vector<Node>();
    return children.empty() ? Node() : children.back();
}

Node DeclaredName(Node declarator) {
    while (const Node inner = InnerDeclarator(declarator)) declarator = inner;
    return declarator;
}

/// The declarator or the one inside it that has this kind.
Node FindDeclarator(Node declarator, std::string_view kind) {
    while (declarator && !declarator.Is(kind)) declarator = InnerDeclarator(declarator);
    return declarator;
}

/// "xg/platform/" for "engine/include/xg/platform/event.h". Empty when the path has no folder named include.
std::string FolderBelowInclude(const std::string& path) {
    const std::string rooted = "/" + path;
    const size_t include = rooted.rfind("/include/");
    if (include == rooted.npos || rooted.find("..", include) != rooted.npos) return "";
    const std::string below = rooted.substr(include + 9);
    return below.substr(0, below.rfind('/') + 1);
}

/// A struct whose body is being read.
struct Record {
    std::string name;
    /// Why nothing in it can be reflected.
    const char* obstacle = nullptr;
    /// Once for each declaration, so an overloaded method is repeated.
    std::vector<std::string_view> declaredNames;
    std::optional<size_t> type;
    bool isPublic = true;
    bool befriended = false;
};

class Parser {
public:
    Parser(Source& header, const Tokens& all) : source(header), tokens(all), outline(MakeOutline(header, all)) {}

    std::vector<Type> Run() {
        if (outline.text.empty()) return {};
        const SyntaxTree tree(outline.text);
        ReadItems(tree.Root());
        for (const Annotation& annotation : outline.annotations)
            if (!annotation.used) Refuse(annotation, Concat("must come just before ", Expected(annotation.macro)));
        return std::move(types);
    }

private:
    static const char* Expected(const Token& macro) {
        if (macro == "XG_FIELD") return "a data member of an XG_STRUCT";
        if (macro == "XG_METHOD") return "a method of an XG_STRUCT";
        if (macro == "XG_ENUM") return "the definition of an enum, outside any function";
        return "the definition of a struct or class, outside any function";
    }

    void Refuse(const Annotation& annotation, const std::string& problem) {
        source.Error(annotation.macro.offset, Concat(annotation.macro.text, " ", problem));
    }

    TokenSpan TokensFrom(Offset start) const {
        const auto before = [](const Token& token, Offset offset) { return token.offset < offset; };
        return {std::lower_bound(tokens.code.begin(), tokens.code.end(), start, before), tokens.code.end()};
    }
    TokenSpan TokensOf(Node node) const {
        const TokenSpan rest = TokensFrom(node.Start());
        return rest.first(rest.size() - TokensFrom(node.End()).size());
    }
    std::string_view TextOf(Node node) const {
        return node ? std::string_view(outline.text).substr(node.Start(), node.End() - node.Start()) : "";
    }

    bool HasSpecifier(Node declaration, std::string_view keyword) const {
        const std::vector<Node> children = declaration.Children();
        return std::any_of(children.begin(), children.end(), [&](Node child) { return TextOf(child) == keyword; });
    }

    /// The annotation with this name just before the node, if any.
    const Annotation* Take(Node node, std::string_view macro) { return Take(node.Start(), macro); }
    const Annotation* Take(Offset start, std::string_view macro) {
        const auto before = [](const Annotation& annotation, Offset offset) { return annotation.target < offset; };
        auto at = std::lower_bound(outline.annotations.begin(), outline.annotations.end(), start, before);
        const Annotation* found = nullptr;
        for (; at != outline.annotations.end() && at->target == start; ++at) {
            if (at->macro != macro) continue;
            if (found) Refuse(*at, "is given twice for one declaration");
            at->used = true;
            found = &*at;
        }
        return found;
    }

    std::string Qualify(std::string_view name) const {
        for (auto record = records.rbegin(); record != records.rend(); ++record)
            if (std::count(record->declaredNames.begin(), record->declaredNames.end(), name))
                return Concat(record->name, "::", name);
        return std::string(name);
    }
    Qualifier InScope() const {
        return [this](std::string_view name) { return Qualify(name); };
    }

    /// `owner` is the condition that the enclosing type already has.
    Declaration Declare(std::string name, Offset offset, const std::string& owner, const Annotation* annotation) {
        const TokenSpan rest = TokensFrom(offset);
        const uint32_t index = rest.empty() ? 0 : rest[0].condition;
        const Condition& condition = tokens.conditions[std::max(index, annotation ? annotation->macro.condition : 0)];
        if (!condition.unstableMacro.empty())
            source.Error(offset, Concat("'", name, "' depends on the macro ", condition.unstableMacro,
                                        ", which this header changes afterwards"));
        Declaration declared{std::move(name), offset, condition.expression == owner ? "" : condition.expression};
        if (!annotation) return declared;
        declared.options = ReadOptions(source, *annotation, InScope());
        Describe(declared, CommentAbove(source, annotation->macro.offset));
        return declared;
    }

    static void Describe(Declaration& declared, const std::string& comment) {
        if (declared.options.tooltip.empty() && !comment.empty()) declared.options.tooltip = Quote(comment);
    }

    void ReadItems(Node list) {
        for (const Node item : list.Children()) ReadItem(item);
    }

    void ReadItem(Node item) {
        if (item.Is("namespace_definition")) return ReadNamespace(item);
        if (item.Is("linkage_specification") || item.Is("declaration_list") || item.Is("ERROR")) return ReadItems(item);
        if (item.Is("template_declaration")) return RefuseTemplate(item);
        if (item.Is("access_specifier") && !records.empty()) records.back().isPublic = TextOf(item) == "public";

        const Node specifier = IsRecord(item) || item.Is("enum_specifier") ? item : item["type"];
        if (specifier["body"]) IsRecord(specifier) ? ReadRecord(specifier) : ReadEnum(specifier);
        if (records.empty()) return;
        if (const Annotation* annotation = Take(item, "XG_FIELD")) ReadFields(item, *annotation);
        if (const Annotation* annotation = Take(item, "XG_METHOD")) ReadMethod(item, *annotation);
    }

    void ReadNamespace(Node node) {
        const char* keyword = TextOf(node).starts_with("inline") ? "inline namespace " : "namespace ";
        namespaces.push_back(node["name"] ? keyword + Spell(TokensOf(node["name"])) : "");
        ReadItems(node["body"]);
        namespaces.pop_back();
    }

    void RefuseTemplate(Node node) {
        for (Annotation& annotation : outline.annotations) {
            if (annotation.target < node.Start() || annotation.target >= node.End()) continue;
            annotation.used = true;
            Refuse(annotation, "cannot reflect a template, or anything inside one");
        }
    }

    std::string ScopedName(Node specifier) const {
        const std::string name = specifier["name"] ? Spell(TokensOf(specifier["name"])) : "";
        return records.empty() ? name : Concat(records.back().name, "::", name);
    }

    const char* ObstacleTo(Node specifier) const {
        if (!specifier["name"]) return "a type with no name";
        if (specifier.Is("union_specifier")) return "a union, or anything inside one";
        if (std::count(namespaces.begin(), namespaces.end(), "")) return "a type in an unnamed namespace";
        if (records.empty()) return nullptr;
        return records.back().isPublic ? records.back().obstacle : "a nested type that is not public";
    }

    Type& AddType(Type::Kind kind, Node specifier, const Annotation& annotation) {
        if (const char* obstacle = ObstacleTo(specifier)) Refuse(annotation, Concat("cannot reflect ", obstacle));
        const Offset offset = (specifier["name"] ? specifier["name"] : specifier).Start();
        const Annotation* options = kind == Type::Kind::Entity ? nullptr : &annotation;
        return types.emplace_back(Type{Declare(ScopedName(specifier), offset, "", options), kind, namespaces});
    }

    void ReadEnum(Node specifier) {
        const Annotation* annotation = Take(specifier, "XG_ENUM");
        if (!annotation) return;
        Type& type = AddType(Type::Kind::Enum, specifier, *annotation);
        // From tokens, because an enumerator that ends one branch of an #if may have no comma.
        const TokenSpan body = TokensOf(specifier["body"]);
        int depth = 0;
        const Token* previous = body.data();
        for (const Token& token : body.subspan(1)) {
            if (outline.text[token.offset] == ' ') continue;
            const bool newBranch = token.condition != previous->condition && previous->kind != Token::Kind::Symbol;
            const bool starts = previous == body.data() || *previous == "," || newBranch;
            if (depth == 0 && token.kind == Token::Kind::Name && starts)
                type.members.push_back(
                    Declare(std::string(token.text), token.offset, type.condition, Take(token.offset, "XG_FIELD")));
            depth += token.Opens() - token.Closes();
            previous = &token;
        }
        // A default argument in the enclosing struct can name these without the enum.
        const Token& second = TokensOf(specifier)[1];
        if (records.empty() || second == "class" || second == "struct") return;
        for (const Declaration& value : type.members)
            records.back().declaredNames.push_back(source.Text().substr(value.offset, value.name.size()));
    }

    void ReadRecord(Node specifier) {
        Record record{ScopedName(specifier), ObstacleTo(specifier)};
        record.isPublic = !specifier.Is("class_specifier");
        if (const Annotation* annotation = Take(specifier, "XG_ENTITY")) ReadEntity(specifier, *annotation);
        if (const Annotation* annotation = Take(specifier, "XG_STRUCT")) {
            record.type = types.size();
            ReadBases(specifier, AddType(Type::Kind::Struct, specifier, *annotation));
        }
        const Node body = specifier["body"];
        record.befriended = std::any_of(outline.friends.begin(), outline.friends.end(),
                                        [&](Offset offset) { return offset > body.Start() && offset < body.End(); });
        for (const Node item : body.Children()) {
            for (const Node name : {item["name"], item["type"]["body"] ? item["type"]["name"] : Node()})
                if (name) record.declaredNames.push_back(TextOf(name));
            for (const Node declarator : item.Children("declarator"))
                record.declaredNames.push_back(TextOf(DeclaredName(declarator)));
        }
        records.push_back(std::move(record));
        ReadItems(body);
        records.pop_back();
    }

    void ReadEntity(Node specifier, const Annotation& annotation) {
        Type& type = AddType(Type::Kind::Entity, specifier, annotation);
        if (!records.empty()) Refuse(annotation, "cannot be used inside another type");
        if (annotation.arguments.empty()) Refuse(annotation, "needs at least one component: XG_ENTITY(Transform)");
        std::vector<std::string_view> accessors;
        for (const TokenSpan component : annotation.arguments) {
            const Token& last = component.back();
            if (last.kind != Token::Kind::Name)
                source.Error(component[0].offset, "a component's accessor needs a plain name: give this type an alias");
            else if (std::count(accessors.begin(), accessors.end(), last.text))
                source.Error(component[0].offset, Concat("two components are named '", last.text, "'"));
            accessors.push_back(last.text);
            type.members.push_back({Spell(component), component[0].offset});
        }
    }

    void ReadBases(Node specifier, Type& type) {
        const Node clause = specifier.Child("base_class_clause");
        if (!clause) return;
        for (TokenSpan base : SplitAtCommas(TokensOf(clause).subspan(1), true)) {
            bool isPublic = !specifier.Is("class_specifier"), isVirtual = false;
            for (; base.size() > 1; base = base.subspan(1)) {
                if (base[0] == "virtual")
                    isVirtual = true;
                else if (base[0] == "public")
                    isPublic = true;
                else if (base[0] == "private" || base[0] == "protected")
                    isPublic = false;
                else
                    break;
            }
            const Declaration name = Declare(SpellQualified(base, InScope()), base[0].offset, type.condition, nullptr);
            type.bases.push_back({name, isPublic && !isVirtual});
        }
    }

    /// The type that a member belongs to, or null after an error.
    Type* OwnerOf(Node item, const Annotation& annotation) {
        const Record& record = records.back();
        if (!record.type) {
            Refuse(annotation, Concat("is inside '", record.name, "', which has no XG_STRUCT()"));
        } else if (item.HasError()) {
            Refuse(annotation, "is before a declaration that cannot be parsed; a macro in it may be the cause");
        } else if (!record.isPublic && !record.befriended) {
            const std::string name = record.name.substr(record.name.rfind(':') + 1);
            Refuse(annotation, Concat("is on a member that is not public: add XG_REFLECT_PRIVATE(", name, "); to it"));
        } else {
            return &types[*record.type];
        }
        return nullptr;
    }

    const char* FieldProblem(Node item, Node declarator) const {
        const Node function = FindDeclarator(declarator, "function_declarator");
        if (function && !function["declarator"].Is("parenthesized_declarator")) return "a method: use XG_METHOD";
        if (HasSpecifier(item, "static") || HasSpecifier(item, "constexpr")) return "static";
        if (item.Child("bitfield_clause")) return "a bit-field";
        if (FindDeclarator(declarator, "reference_declarator")) return "a reference";
        const Node pointer = FindDeclarator(declarator, "pointer_declarator");
        if (pointer && !(TextOf(item["type"]) == "char" && HasSpecifier(item, "const")))
            return "a pointer: use an Entity, an AssetRef or a value";
        if (!pointer && HasSpecifier(item, "const")) return "const, so it could not be loaded";
        return nullptr;
    }

    void ReadFields(Node item, const Annotation& annotation) {
        Type* type = OwnerOf(item, annotation);
        if (!type) return;
        if (!type->options.extends.empty()) return Refuse(annotation, "cannot add a field to the system it extends");
        const std::vector<Node> declarators = item.Children("declarator");
        if (declarators.empty() || item.Is("type_definition"))
            return Refuse(annotation, Concat("must come just before ", Expected(annotation.macro)));
        for (const Node declarator : declarators) {
            const Node name = DeclaredName(declarator);
            if (const char* problem = FieldProblem(item, declarator))
                source.Error(name.Start(), Concat("cannot reflect the field '", TextOf(name), "', which is ", problem));
            type->members.push_back(Declare(std::string(TextOf(name)), name.Start(), type->condition, &annotation));
            Describe(type->members.back(), CommentAfter(source, item.End()));
        }
    }

    const char* MethodProblem(Node item, Node function) const {
        const Node name = function["declarator"];
        if (!item["type"] || !name.Is("field_identifier")) return "a constructor, a destructor or an operator";
        if (TextOf(function["parameters"]).find("...") != std::string_view::npos) return "variadic";
        if (!types[*records.back().type].options.extends.empty() && !HasSpecifier(item, "static"))
            return "not static: in a struct that extends a system, take the system as the first parameter";
        const std::vector<std::string_view>& names = records.back().declaredNames;
        const bool conditional =
            TokensOf(name)[0].condition != TokensFrom(types[*records.back().type].offset)[0].condition;
        if (!conditional && std::count(names.begin(), names.end(), TextOf(name)) > 1)
            return "overloaded: scripts call it by name";
        return nullptr;
    }

    void ReadMethod(Node item, const Annotation& annotation) {
        Type* type = OwnerOf(item, annotation);
        if (!type) return;
        const Node function = FindDeclarator(item["declarator"], "function_declarator");
        if (!function) return Refuse(annotation, Concat("must come just before ", Expected(annotation.macro)));
        const Node name = function["declarator"];
        if (const char* problem = MethodProblem(item, function))
            source.Error(name.Start(), Concat("cannot reflect the method '", TextOf(name), "', which is ", problem));

        Method method{Declare(std::string(TextOf(name)), name.Start(), type->condition, &annotation)};
        Describe(method, CommentAfter(source, item.End()));
        method.parameters = ReadParameters(function["parameters"]);
        const auto clashes = [&](const Method& other) {
            return other.name != method.name && other.ScriptName() == method.ScriptName();
        };
        if (std::ranges::any_of(type->methods, clashes))
            source.Error(name.Start(), Concat("scripts would have two methods named '", method.ScriptName(), "'"));
        type->methods.push_back(std::move(method));
    }

    std::vector<Parameter> ReadParameters(Node list) const {
        std::vector<Parameter> parameters;
        const std::vector<Node> nodes = list.Children();
        for (size_t i = 0; i < nodes.size(); ++i) {
            if (TextOf(nodes[i]) == "void") continue;
            const Node given = DeclaredName(nodes[i]["declarator"]);
            const Offset next = i + 1 < nodes.size() ? nodes[i + 1].Start() : list.End();
            parameters.push_back({given.Is("identifier") ? std::string(TextOf(given)) : "arg" + std::to_string(i),
                                  DefaultArgument(nodes[i].Start(), next)});
        }
        return parameters;
    }

    /// From tokens, because the outline leaves out braces. `next` is after the comma or bracket that ends the
    /// parameter.
    std::string DefaultArgument(Offset start, Offset next) const {
        const TokenSpan rest = TokensFrom(start);
        size_t first = 0, end = 0;
        int depth = 0;
        for (size_t i = 0; i < rest.size() && rest[i].offset < next; ++i) {
            depth += rest[i].Opens() - rest[i].Closes();
            if (depth == 0 && first == 0 && rest[i] == "=") first = i + 1;
            if (depth < 0 || (depth == 0 && rest[i] == ",")) end = i;
        }
        return first == 0 || end <= first ? "" : SpellQualified(rest.subspan(first, end - first), InScope());
    }

    Source& source;
    const Tokens& tokens;
    Outline outline;
    std::vector<std::string> namespaces;
    std::vector<Record> records;
    std::vector<Type> types;
};

} // namespace

Header ParseHeader(Source& source, std::string_view generatedName) {
    const Tokens tokens = Tokenize(source);
    Header header;
    for (const Token& include : tokens.includes) {
        if (include.text.substr(include.text.rfind('/') + 1) != generatedName) continue;
        header.generatedPath = include.text;
        header.includeOffset = include.offset;
        if (include.text.starts_with('/') || include.text.find("..") != include.text.npos ||
            include.text.find_first_of(":\\") != include.text.npos)
            source.Error(include.offset, "the path of a generated header must be relative, with no '..'");
    }
    const auto last = std::find_if(tokens.code.rbegin(), tokens.code.rend(), IsAnnotation);
    const bool annotated = last != tokens.code.rend();
    if (source.Failed() || (!annotated && std::none_of(tokens.skipped.begin(), tokens.skipped.end(), IsAnnotation)))
        return header;

    header.types = Parser(source, tokens).Run();
    const auto isApart = [](const Type& type) { return type.options.apart; };
    if (header.generatedPath.empty() && !header.types.empty() && std::ranges::all_of(header.types, isApart)) {
        const std::string folder = FolderBelowInclude(source.Path());
        header.generatedPath = Concat(folder, generatedName);
        header.apartFrom = folder + source.Path().substr(source.Path().rfind('/') + 1);
        return header;
    }
    int depth = 0;
    for (const Token& token : tokens.code)
        depth += token.offset < header.includeOffset ? token.Opens() - token.Closes() : 0;
    if (annotated && (header.includeOffset <= last->offset || depth != 0))
        source.Error(
            header.generatedPath.empty() ? last->offset : header.includeOffset,
            Concat("a header with annotations must end with #include \"", generatedName, "\", outside any namespace"));
    return header;
}

} // namespace xg::generator
