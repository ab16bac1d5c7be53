// The lower half of glTF: the GLB container, URIs, buffers and accessors.
#pragma once

#include "../json.h"

#include <list>
#include <map>

namespace xg::importer::gltf {

struct Container {
    Bytes json, binary;
};

/// Takes either a GLB file or plain JSON.
Container OpenContainer(Bytes source);

/// Refuses what is not glTF 2, and lists the required extensions that are not supported.
Array<String> CheckHeader(const Json& root);

/// The path that a URI names, relative to the file; nothing for a data URI. Other schemes are refused.
std::optional<std::string> PathOfUri(const Json& uri);

/// An accessor's items, with sparse changes applied and nothing between them.
template <class T>
struct Items {
    size_t count = 0, width = 0;
    std::vector<T> values;

    const T* operator[](size_t item) const { return &values[item * width]; }
};

class File {
public:
    File(Job& job, Bytes source) : File(job, OpenContainer(source)) {}

    /// Each takes the JSON value that holds an accessor's index, and the range of components an item may have.
    Items<float> ReadFloats(const Json& index, size_t fewest, size_t most);
    Items<uint32_t> ReadIntegers(const Json& index, size_t width);

    Bytes ReadView(const Json& index);
    Bytes ReadUri(const Json& uri);

    Job& job;

private:
    File(Job& owner, Container container)
        : job(owner), document(container.json), binary(container.binary), root(document.Root()) {}

    template <class T>
    Items<T> ReadAccessor(const Json& accessor, size_t fewest, size_t most);
    Bytes ReadBuffer(const Json& index);

    JsonDocument document;
    Bytes binary;
    std::map<uint32_t, Bytes> buffers;
    std::list<std::vector<uint8_t>> decodedUris;

public:
    const Json root;
};

} // namespace xg::importer::gltf
