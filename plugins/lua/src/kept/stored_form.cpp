#include "stored_form.h"

#include <xg/base/byte_reader.h>
#include <xg/reflect/json.h>

#include <cmath>

namespace xg::lua::stored {
namespace {

class Parser {
public:
    explicit Parser(State& into) : state(into) {}

    void ReadKey(ByteReader& in) {
        Key& key = state.keys.emplace_back();
        key.owner.module = ScriptId{in.Number()};
        key.owner.name = std::string(in.Name());
        key.name = in.Name();
        key.value = ReadCell(in);
        while (in.Ok() && state.nodes.size() < nodesMet) state.nodes.push_back(ReadNode(in));
    }

    void ReadPlaces(ByteReader& in) {
        while (in.Remaining() > 0) {
            Place place;
            place.parent = in.CountUpTo(state.places.size());
            place.step = in.Name();
            if (place.parent == 0) {
                place.maker = static_cast<Maker>(in.CountUpTo(static_cast<uint64_t>(Maker::Init)));
                place.module = ScriptId{in.Number()};
            }
            state.places.push_back(place);
        }
    }

    void ReadAges(ByteReader& in) {
        while (in.Remaining() > 0) state.ages.push_back(in.Number());
    }

    void ReadContent(ByteReader& in) {
        for (size_t left = in.Length(); left > 0 && in.Ok(); --left) {
            const StringView name = in.Name();
            state.content.emplace_back(name, in.Fixed<uint64_t>());
        }
        for (Key& key : state.keys) key.flags = in.Fixed<uint8_t>();
    }

    void ReadObservers(ByteReader& in) {
        while (in.Remaining() > 0) {
            Array<Entity>& known = state.observers.emplace(ScriptId{in.Number()}, Array<Entity>())->second;
            for (size_t left = in.Length(); left > 0; --left) known.Push(in.Fixed<Entity>());
        }
    }

    bool IsSound() const {
        for (const size_t node : state.ages)
            if (node >= state.nodes.size()) return false;
        for (const Node& node : state.nodes)
            if (!IsSound(node)) return false;
        return true;
    }

private:
    Cell ReadCell(ByteReader& in) {
        Cell cell{static_cast<Tag>(in.CountUpTo(static_cast<uint64_t>(Tag::Node)))};
        if (cell.tag == Tag::Integer) {
            const uint64_t folded = in.Number();
            cell.bits = (folded >> 1) ^ (0 - (folded & 1));
        } else if (cell.tag == Tag::Float) {
            cell.bits = in.Fixed<uint64_t>();
        } else if (cell.tag == Tag::Text) {
            cell.text = in.Name();
        } else if (cell.tag == Tag::Node) {
            cell.bits = in.CountUpTo(nodesMet);
            nodesMet += cell.bits == nodesMet;
        }
        return cell;
    }

    Node ReadNode(ByteReader& in) {
        Node node;
        node.sort = static_cast<Sort>(in.CountUpTo(static_cast<uint64_t>(Sort::LeftOut)));
        node.number = in.Number();
        node.place = in.Number();
        node.name = in.Name();
        node.link = ReadCell(in);
        for (Cell cell = ReadCell(in); cell.tag != Tag::Nil; cell = ReadCell(in)) node.cells.push_back(cell);
        return node;
    }

    bool IsSound(const Node& node) const {
        if (node.place > state.places.size() || (node.sort == Sort::Named && node.place == 0)) return false;
        if (node.sort == Sort::Part)
            return node.link.tag == Tag::Node && state.nodes[node.link.bits].sort != Sort::Part &&
                   node.cells.size() <= kMaxDepth;
        if (node.sort != Sort::Table) return node.cells.empty();
        for (size_t at = 0; at < node.cells.size(); at += 2)
            if (node.cells[at].tag == Tag::Float && std::isnan(BitCast<double>(node.cells[at].bits))) return false;
        return node.cells.size() % 2 == 0;
    }

    State& state;
    size_t nodesMet = 0;
};

} // namespace

Result<State> Read(const SnapshotReader& reader) {
    State state;
    Parser parser(state);
    for (size_t index = 0; index < reader.recordCount; ++index) {
        const RecordInfo record = reader.Record(index);
        const bool isKey = record.name.Contains("#");
        if (!isKey && record.name.StartsWith(kValues)) {
            state.values.emplace_back(record.name.Slice(kValues.size()), index);
            continue;
        }
        XG_TRY(xg_snapshot_check(&reader, index, DescOf<uint8_t>()));
        if (record.isTransient) return Fail(Code::InvalidData, "the record \"{}\" holds nothing", record.name);
        Array<uint8_t>& bytes = state.records.emplace_back();
        bytes.Resize(record.count);
        XG_TRY(xg_snapshot_read(&reader, index, DescOf<uint8_t>(), bytes.data(), {}));

        ByteReader in(bytes);
        if (isKey) {
            parser.ReadKey(in);
        } else if (record.name == kPlaces) {
            parser.ReadPlaces(in);
        } else if (record.name == kAges) {
            parser.ReadAges(in);
        } else if (record.name == kContent) {
            parser.ReadContent(in);
        } else if (record.name == kObservers) {
            parser.ReadObservers(in);
        }
        if (!in.Ok() || in.Remaining() > 0) return Fail(Code::InvalidData, "the record \"{}\" is damaged", record.name);
    }
    if (!parser.IsSound()) return Fail(Code::InvalidData, "the saved tables are damaged");
    return state;
}

} // namespace xg::lua::stored
