// The objects of an FBX file, with their properties and the connections between them.
#pragma once

#include "records.h"

#include <xg/math/vector.h>

#include <map>

namespace xg::importer::fbx {

class Properties {
public:
    Properties() = default;
    /// `owner` has a Properties70 record. `defaults` are those of its kind, and may be null.
    Properties(const Record& owner, const Properties* defaults);

    bool Has(std::string_view name) const { return Find(name) != nullptr; }
    /// Whether the object itself gives it, and not the defaults of its kind.
    bool HasOwn(std::string_view name) const { return records.contains(name); }
    double Number(std::string_view name, double fallback = 0) const;
    float Float(std::string_view name, float fallback = 0) const;
    /// An enumerator or a flag.
    int Choice(std::string_view name, int fallback = 0) const;
    Vec3 Vector(std::string_view name, Vec3 fallback = {}) const;
    std::string_view Text(std::string_view name) const;

private:
    const Record* Find(std::string_view name) const;

    std::map<std::string_view, const Record*> records;
    const Properties* defaults = nullptr;
};

struct Object {
    struct Link {
        const Object* object = nullptr;
        std::string_view property; ///< of the owner; empty if the link is to the whole of it
    };

    const Record* record = nullptr;
    std::string_view kind;    ///< such as "Model"
    std::string_view variety; ///< such as "LimbNode"
    std::string_view name;    ///< in whatever encoding the file has
    Properties properties;
    std::vector<Link> parts, owners; ///< in the file's order

    const Record& operator[](std::string_view child) const { return (*record)[child]; }
    /// Those that belong to the whole of this object. An empty variety matches any.
    std::vector<const Object*> Parts(std::string_view partKind, std::string_view partVariety = {}) const;
};

class Document {
public:
    /// The file must outlive it.
    Document(Job& job, Bytes file);
    Document(const Document&) = delete;

    /// In the file's order.
    std::vector<const Object*> All(std::string_view kind) const;
    /// It owns the nodes that have no parent.
    const Object& Root() const { return objects.at(0); }

    Properties settings;
    float unit = 0.01f; ///< in metres
    double ticksPerSecond = 46186158000, framesPerSecond = 30;
    bool isBinary = false, isFromBlender = false;
    std::string_view creator;

private:
    void ReadHeader();
    void ReadObjects(Job& job);
    void ReadConnections();

    const Record sections;
    std::map<std::string_view, Properties> defaults; ///< by kind
    std::map<int64_t, Object> objects;
    std::vector<const Object*> ordered;
};

/// Numbers past a float's range become the largest that it has.
float ToFloat(double number);

} // namespace xg::importer::fbx
