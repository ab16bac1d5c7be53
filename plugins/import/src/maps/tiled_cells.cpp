#include "../text.h"
#include "tiled.h"

#include <zlib.h>
#include <zstd.h>

#include <charconv>
#include <cstring>

namespace xg::importer::maps {
namespace {

using Cells = std::vector<uint32_t>;

[[noreturn]] void RefuseCount(size_t found, size_t count) {
    if (found > count) Refuse(Code::InvalidData, "its data has more than the {} cells that its size needs", count);
    Refuse(Code::InvalidData, "its data has {} cells, and its size needs {}", found, count);
}

Cells FromCsv(std::string_view text) {
    Cells cells;
    for (std::string_view rest = Trimmed(text); !rest.empty();) {
        const std::string_view item = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(item.size() + 1, rest.size()));
        const std::string_view word = Trimmed(item);
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), cells.emplace_back());
        if (error != std::errc() || end != word.data() + word.size())
            Refuse(Code::InvalidData, "item {} of its data, \"{}\", is not a tile's number", cells.size(),
                   word.substr(0, 32));
    }
    return cells;
}

/// Returns how many bytes came out.
size_t Inflate(Bytes packed, Span<uint8_t> plain) {
    constexpr int kZlibOrGzip = 15 + 32;
    z_stream stream{};
    stream.next_in = const_cast<uint8_t*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = plain.data();
    stream.avail_out = static_cast<uInt>(plain.size());
    if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) Refuse(Code::Failed, "zlib does not start");
    const int status = inflate(&stream, Z_FINISH);
    const String cause = stream.msg ? stream.msg : "it is cut short";
    inflateEnd(&stream);
    if (status != Z_STREAM_END && stream.avail_out > 0)
        Refuse(Code::InvalidData, "its compressed data is damaged: {}", cause);
    return plain.size() - stream.avail_out;
}

Cells FromBase64(std::string text, std::string_view compression, size_t count) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
    std::vector<uint8_t> bytes;
    if (!AppendFromBase64(bytes, text)) Refuse(Code::InvalidData, "its data is not valid base64");

    Cells cells(count + 1); // the spare one shows that there are too many
    const Span<uint8_t> plain(reinterpret_cast<uint8_t*>(cells.data()), cells.size() * sizeof(uint32_t));
    size_t size = std::min(bytes.size(), plain.size());
    if (compression == "zlib" || compression == "gzip") {
        size = Inflate(bytes, plain);
    } else if (compression == "zstd") {
        size = ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size());
        if (ZSTD_isError(size))
            Refuse(Code::InvalidData, "its compressed data is damaged: {}", ZSTD_getErrorName(size));
    } else if (!compression.empty()) {
        Refuse(Code::InvalidData, "the compression \"{}\" is not zlib, gzip or zstd", compression);
    } else if (size > 0) {
        std::memcpy(plain.data(), bytes.data(), size);
    }
    if (size % sizeof(uint32_t) != 0) Refuse(Code::InvalidData, "its data ends in the middle of a cell");
    cells.resize(size / sizeof(uint32_t));
    return cells;
}

/// `format` names the encoding, and `holder` has the data.
Cells Decode(const Element& format, const Element& holder, size_t count) {
    const std::string encoding = format.Text("encoding");
    if (!encoding.empty() && encoding != "csv" && encoding != "base64")
        Refuse(Code::InvalidData, "the encoding \"{}\" is not csv or base64", encoding);
    const rapidjson::Value* data = holder["data"].json;
    Cells cells;
    if (data && data->IsArray()) {
        for (const rapidjson::Value& item : data->GetArray()) {
            if (!item.IsUint())
                Refuse(Code::InvalidData, "item {} of its data is not a tile's number", cells.size() + 1);
            cells.push_back(item.GetUint());
        }
        return cells;
    }
    const std::string text = holder.xml ? holder.xml.text().get() : holder.Text("data");
    if (encoding == "csv") return FromCsv(text);
    if (encoding == "base64" || data) return FromBase64(text, format.Text("compression"), count);
    for (const Element& tile : holder.All("tile"))
        cells.push_back(static_cast<uint32_t>(tile.Whole("gid", 0, UINT32_MAX, 0)));
    return cells;
}

MapArea AreaOf(const Element& source, const MapArea& fallback) {
    const auto whole = [&](const char* key, int64_t least, int32_t otherwise) {
        return static_cast<int32_t>(source.Whole(key, least, kMaxMapCell, otherwise));
    };
    const MapArea area{whole("x", -kMaxMapCell, 0), whole("y", -kMaxMapCell, 0), whole("width", 0, fallback.width),
                       whole("height", 0, fallback.height)};
    if (int64_t{area.width} * area.height > kMaxLayerCells)
        Refuse(Code::LimitExceeded, "{} by {} cells are past the limit of {}", area.width, area.height, kMaxLayerCells);
    if (area.x + area.width > kMaxMapCell || area.y + area.height > kMaxMapCell)
        Refuse(Code::LimitExceeded, "it reaches past the limit of cell {}", kMaxMapCell);
    return area;
}

void Fill(Builder& builder, MapLayerData& layer, const MapArea& area, const Element& format, const Element& holder) {
    const size_t count = static_cast<size_t>(area.width) * static_cast<size_t>(area.height);
    builder.job.Spend(count * sizeof(uint32_t));
    const Cells cells = Decode(format, holder, count);
    if (cells.size() != count) RefuseCount(cells.size(), count);
    const uint32_t* next = cells.data();
    for (int32_t y = area.y; y < area.y + area.height; ++y)
        for (int32_t x = area.x; x < area.x + area.width; ++x) builder.Put(layer, x, y, *next++);
}

} // namespace

void ReadCells(Builder& builder, const Element& source, MapLayerData& layer) {
    const Element data = source.xml ? source["data"] : source;
    const std::vector<Element> chunks = data.All("chunk", "chunks");
    for (const Element& chunk : chunks) {
        const MapArea area = AreaOf(chunk, {});
        Within(Format("chunk {}, {}", area.x, area.y), [&] { Fill(builder, layer, area, data, chunk); });
    }
    layer.isEndless |= !chunks.empty();
    const bool hasOwnCells = !Trimmed(data.xml.text().get()).empty() || data.Has("data");
    if (chunks.empty() && (!layer.isEndless || hasOwnCells)) {
        layer.area = AreaOf(source, layer.area);
        Fill(builder, layer, layer.area, data, data);
    }
    if (!layer.isEndless) return;

    layer.area = {};
    for (const auto& chunk : std::as_const(layer.chunks)) {
        const int32_t x = static_cast<int32_t>(chunk.key), y = static_cast<int32_t>(chunk.key >> 32);
        layer.area = layer.area.JoinedWith({x * kMapChunkSide, y * kMapChunkSide, kMapChunkSide, kMapChunkSide});
    }
}

} // namespace xg::importer::maps
