// One statement does one thing: no comma operator outside the head of a `for`, and no `return void(...)`.
#include "rules.h"
#include "syntax_tree.h"
#include "test.h"

#include <algorithm>

using xg::generator::Node;

namespace {

class StatementCheck {
public:
    StatementCheck(std::string filePath, std::string_view fileText) : path(std::move(filePath)), text(fileText) {
        const xg::generator::SyntaxTree tree(text);
        Visit(tree.Root());
    }

    std::string breaches;

private:
    void Visit(Node parent) {
        for (const Node node : parent.Children()) {
            // The grammar knows no macros, so what it could not parse may only look like a breach.
            if (node.Is("comma_expression") && !parent.HasError() && IsCommaOperatorMisused(node, parent))
                Report(node, "uses the comma operator");
            if (IsCastToVoid(node) && parent.Is("return_statement")) Report(node, "returns a cast to void");
            Visit(node);
        }
    }

    bool IsCommaOperatorMisused(Node comma, Node parent) const {
        if (parent.Is("for_statement") || parent.Is("comma_expression")) return false;
        // XG_FIELD(range=(0, 1)) and Call<A | B>(x, y) parse as comma expressions in parentheses.
        const std::string_view before = text.substr(0, comma.Start());
        return !before.ends_with("=(") && !before.ends_with(">(");
    }

    bool IsCastToVoid(Node node) const {
        const std::string_view rest = text.substr(node.Start());
        return rest.starts_with("void(") || rest.starts_with("(void)") || rest.starts_with("static_cast<void>");
    }

    void Report(Node node, const char* what) {
        const auto line = std::ranges::count(text.substr(0, node.Start()), '\n') + 1;
        breaches += path + ":" + std::to_string(line) + " " + what + "; write separate statements\n";
    }

    std::string path;
    std::string_view text;
};

std::string BreachesInFunction(const std::string& body) {
    return StatementCheck("a.cpp", "int F() {\n" + body + "\n}").breaches;
}

} // namespace

TEST_CASE("each statement in the repository does one thing") {
    std::string breaches;
    for (const auto& [path, text] : structure::ReadRepository())
        if (path.find("/fixtures/") == std::string::npos) breaches += StatementCheck(path, text).breaches;
    CHECK_MESSAGE(breaches.empty(), breaches);
}

TEST_CASE("the comma operator and returned casts to void are found") {
    for (const std::string body : {"return ++count, true;", "if (a) b = 1, c = 2;", "Open(), Close(), Open();",
                                   "return a ? (Log(), 1) : 2;", "Run([&] { return Log(), 1; });"})
        CHECK_MESSAGE(BreachesInFunction(body) == "a.cpp:2 uses the comma operator; write separate statements\n", body);
    for (const std::string body : {"return void(++count);", "if (a) return (void)Close();"})
        CHECK_MESSAGE(BreachesInFunction(body).starts_with("a.cpp:2 returns a cast to void"), body);
}

TEST_CASE("other commas are allowed") {
    for (const std::string body : {"for (int a = 0, b = 0; a < 9; ++a, ++b, ++c) Use(a, b);", "(Use(values), ...);",
                                   "return Make<A, B>({1, 2});", "XG_FIELD(range=(0, 1)) float x = 0;", "(void)Use();"})
        CHECK_MESSAGE(BreachesInFunction(body).empty(), body);
}
