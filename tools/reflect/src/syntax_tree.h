// C++ wrappers for Tree-sitter's syntax tree.
#pragma once

#include "source.h"

#include <tree_sitter/api.h>

extern "C" const TSLanguage* tree_sitter_cpp();

namespace xg::generator {

/// May be null; a null node has no kind and no children.
class Node {
public:
    Node() = default;
    explicit Node(TSNode wrapped) : node(wrapped) {}

    explicit operator bool() const { return !ts_node_is_null(node); }
    std::string_view Kind() const { return *this ? ts_node_type(node) : ""; }
    bool Is(std::string_view kind) const { return Kind() == kind; }
    bool HasError() const { return *this && ts_node_has_error(node); }
    Offset Start() const { return ts_node_start_byte(node); }
    Offset End() const { return ts_node_end_byte(node); }

    Node operator[](std::string_view field) const {
        return *this ? Node(ts_node_child_by_field_name(node, field.data(), static_cast<uint32_t>(field.size())))
                     : *this;
    }

    /// The named children, or only those in one field.
    std::vector<Node> Children(std::string_view field = {}) const {
        std::vector<Node> children;
        if (!*this) return children;
        TSTreeCursor cursor = ts_tree_cursor_new(node);
        for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
             more = ts_tree_cursor_goto_next_sibling(&cursor)) {
            const TSNode child = ts_tree_cursor_current_node(&cursor);
            const char* name = ts_tree_cursor_current_field_name(&cursor);
            if (ts_node_is_named(child) && (field.empty() || (name && field == name))) children.emplace_back(child);
        }
        ts_tree_cursor_delete(&cursor);
        return children;
    }

    Node Child(std::string_view kind) const {
        for (const Node child : Children())
            if (child.Is(kind)) return child;
        return {};
    }

private:
    TSNode node{};
};

class SyntaxTree {
public:
    explicit SyntaxTree(std::string_view text) {
        TSParser* parser = ts_parser_new();
        ts_parser_set_language(parser, tree_sitter_cpp());
        tree = ts_parser_parse_string(parser, nullptr, text.data(), static_cast<uint32_t>(text.size()));
        ts_parser_delete(parser);
    }
    ~SyntaxTree() { ts_tree_delete(tree); }
    SyntaxTree(const SyntaxTree&) = delete;
    SyntaxTree& operator=(const SyntaxTree&) = delete;

    Node Root() const { return tree ? Node(ts_tree_root_node(tree)) : Node(); }

private:
    TSTree* tree = nullptr;
};

} // namespace xg::generator
