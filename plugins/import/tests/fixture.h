// A folder of sources with a library over it, and a way to write small glTF files.
#pragma once

#include "test.h"

#include <xg/assets.h>

namespace fixture {

struct Project {
    test::TempDir folder;
    const std::string root = folder / "assets", cache = folder / "cache";
    xg::AssetLibrary library;

    explicit Project(bool watch = false) : library({.root = root, .cache = cache, .watch = watch}) {
        Write(".keep", "");
    }

    std::string Write(const std::string& name, const std::string& contents) const {
        return folder.Write("assets/" + name, contents);
    }
    template <class T>
    xg::Result<xg::Handle<const T>> Load(xg::StringView name) const {
        return library.Load(xg::AssetRef<T>(name));
    }
    /// Writes the file, then loads it or one of its parts.
    template <class T>
    xg::Result<xg::Handle<const T>> Import(const std::string& name, const std::string& contents) const {
        Write(name.substr(0, name.find('#')), contents);
        return Load<T>(name);
    }
};

template <class T>
std::string BytesOf(const std::vector<T>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

/// Every pixel has the colour 0xRRGGBBAA.
std::string SolidPng(uint32_t rgba, uint32_t size = 2);

std::string Replaced(std::string text, const std::string& from, const std::string& to);

class Gltf {
public:
    /// Each returns the index of what it added, ready to go into JSON.
    std::string View(const std::string& bytes, const std::string& more = "");
    std::string Accessor(const std::string& members);
    std::string Floats(const std::string& type, const std::vector<float>& values);
    /// Unsigned 16-bit.
    std::string Shorts(const std::string& type, const std::vector<uint16_t>& values);

    /// `members` are the rest of the top-level object.
    std::string Text(const std::string& members) const;
    std::string Binary(const std::string& members) const;
    /// With the buffer in a file of its own, which should hold Buffer().
    std::string Text(const std::string& members, const std::string& bufferUri) const;
    const std::string& Buffer() const { return buffer; }

    /// The members of a file with one node, mesh and primitive: a triangle in the XY plane, plus what is given.
    std::string Triangle(const std::string& attributes = "", const std::string& primitive = "");

private:
    std::string buffer;
    std::vector<std::string> views, accessors;
};

inline bool Near(xg::Vec3 a, xg::Vec3 b) { return xg::Distance(a, b) < 1e-3f; }

} // namespace fixture
