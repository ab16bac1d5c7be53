// Reads the names of classes' public methods from headers.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace test {

class PublicMethods {
public:
    void Read(const std::string& header);

    /// By a class's name without its namespace.
    bool Knows(const std::string& name) const { return classes.contains(name); }
    /// With those of its bases. Constructors, destructors and operators are left out.
    std::set<std::string> Of(const std::string& name) const;

    struct Class {
        std::vector<std::string> bases;
        std::set<std::string> methods;
    };

private:
    std::map<std::string, Class> classes;
};

} // namespace test
