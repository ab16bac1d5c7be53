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

/// Undoes percent-encoding, and turns backslashes into slashes.
std::string DecodeUri(StringView text);

/// The path that a URI names, relative to the file; nothing for a data URI. Other schemes are refused.
std::optional<std::string> PathOfUri(const Json& uri);

/// An accessor's items, with sparse changes applied and nothing between them.
template <class T>
struct Items {
    size_t count = 0, width = 0;
    std::vector<T> values;

    const T* operator[](size_t item) const { return &values[item * width]; }
};

/// Decodes a buffer view. `packing` is its EXT_meshopt_compression or KHR_meshopt_compression object.
std::vector<uint8_t> UnpackMeshopt(Job& job, const Json& packing, Bytes packed);

class File {
public:
    File(Job& job, Bytes source) : File(job, OpenContainer(source)) {}

    /// Each takes the JSON value that holds an accessor's index, and the range of components an item may have.
    Items<float> ReadFloats(const Json& index, size_t fewest, size_t most);
    Items<uint32_t> ReadIntegers(const Json& index, size_t width);

    Bytes ReadView(const Json& index);
    Bytes ReadUri(const Json& uri);

    Job& job;
    /// By accessor, the items of the compressed primitive that is being read.
    std::map<uint32_t, Items<float>> unpacked;

private:
    File(Job& owner, Container container)
        : job(owner), document(container.json), binary(container.binary), root(document.Root()) {}

    template <class T>
    Items<T> ReadAccessor(const Json& index, size_t fewest, size_t most);
    Bytes ReadBuffer(const Json& index);
    Bytes ReadRange(const Json& view);

    JsonDocument document;
    Bytes binary;
    std::map<uint32_t, Bytes> buffers;
    std::map<uint32_t, std::vector<uint8_t>> unpackedViews;
    std::list<std::vector<uint8_t>> decodedUris;

public:
    const Json root;
};

} // namespace xg::importer::gltf
