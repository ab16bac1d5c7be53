#include "mtl.h"

#include <algorithm>

namespace xg::importer::obj {
namespace {

/// Removes up to `most` numbers from the start of the text.
std::vector<float> TakeNumbers(std::string_view& text, size_t most) {
    std::vector<float> numbers;
    while (numbers.size() < most) {
        std::string_view rest = text;
        std::string word(TakeWord(rest));
        std::ranges::replace(word, ',', '.'); // some exporters follow the machine's language
        const std::optional<double> number = NumberOf(word);
        if (!number || !IsFinite(static_cast<float>(*number))) break;
        numbers.push_back(static_cast<float>(*number));
        text = rest;
    }
    return numbers;
}

/// One material, as its statements are read.
class Entry {
public:
    Entry(std::string_view name, std::string folder) : surface(PlainSurface(name)), folder(std::move(folder)) {}

    /// Returns false if the statement needs a number and has none. Those that mean nothing here are passed over.
    bool Read(const std::string& keyword, std::string_view rest) {
        if (SurfaceMap* map = MapOf(keyword)) {
            *map = ReadMap(rest, map == &surface.relief);
            return true;
        }
        const bool isColor = keyword == "kd" || keyword == "ks" || keyword == "ke";
        constexpr std::string_view kNumbers[] = {"ns", "d", "tr", "pr", "pm", "illum"};
        if (!isColor && std::ranges::count(kNumbers, keyword) == 0) return true;
        if (rest.starts_with("-halo")) TakeWord(rest);
        const std::vector<float> numbers = TakeNumbers(rest, 3);
        if (numbers.empty()) return false;
        const float first = numbers[0];
        values[keyword] = numbers.size() == 3 ? Vec3{first, numbers[1], numbers[2]} : Vec3{first, first, first};
        return true;
    }

    Surface Finish() const {
        Surface finished = surface;
        Material& factors = finished.factors;
        // Blender leaves out the colour of a mapped material, and Maya writes black.
        const auto colorOf = [&](const char* keyword, const SurfaceMap& map, Vec3 fallback) {
            const Vec3 color = Max(Get(keyword).value_or(map ? Vec3{} : fallback), Vec3{});
            return map && color == Vec3{} ? Vec3{1, 1, 1} : color;
        };
        const Vec3 color =
            colorOf("kd", surface.color, {factors.baseColor.r, factors.baseColor.g, factors.baseColor.b});
        float opacity = Fraction("d", 1 - Fraction("tr", 0));
        if (surface.opacity && opacity == 0) opacity = 1;
        factors.baseColor = {color.x, color.y, color.z, opacity};
        factors.emissive = colorOf("ke", surface.emission, {});
        factors.metallic = Fraction("pm", 0);
        const float shininess = Get("ks") == Vec3{} ? 0 : Clamp(Get("ns").value_or(Vec3{}).x, 0.0f, 1000.0f);
        factors.roughness = Fraction("pr", 1 - Sqrt(shininess / 1000));
        factors.unlit = Get("illum") == Vec3{};
        return finished;
    }

private:
    std::optional<Vec3> Get(const char* keyword) const {
        const auto found = values.find(keyword);
        return found == values.end() ? std::nullopt : std::optional(found->second);
    }
    float Fraction(const char* keyword, float fallback) const {
        const std::optional<Vec3> value = Get(keyword);
        return value ? Clamp(value->x, 0.0f, 1.0f) : fallback;
    }

    SurfaceMap* MapOf(const std::string& keyword) {
        if (keyword == "map_kd") return &surface.color;
        if (keyword == "map_d") return &surface.opacity;
        if (keyword == "map_ke" || keyword == "map_emissive") return &surface.emission;
        if (keyword == "map_pr" || keyword == "map_ns") return &surface.roughness; // Blender's roughness is map_Ns
        if (keyword == "map_pm") return &surface.metalness;
        if (keyword == "map_bump" || keyword == "bump" || keyword == "norm" || keyword == "map_kn")
            return &surface.relief;
        return nullptr;
    }

    /// Returns false, and takes nothing, if the text does not start with an option.
    bool TakeOption(std::string_view& text, SurfaceMap& map, bool isRelief) {
        constexpr std::string_view kWithOneWord[] = {"-blendu", "-blendv", "-boost",   "-cc",
                                                     "-texres", "-type",   "-imfchan", "-colorspace"};
        std::string_view rest = text;
        const std::string option = LowerCase(TakeWord(rest));
        if (option == "-s" || option == "-o") {
            std::vector<float> numbers = TakeNumbers(rest, 3);
            numbers.resize(2, option == "-s" ? 1.0f : 0.0f);
            (option == "-s" ? map.scale : map.offset) = Vec2{numbers[0], numbers[1]};
        } else if (option == "-bm") {
            const std::vector<float> strength = TakeNumbers(rest, 1);
            if (isRelief && !strength.empty()) surface.factors.normalScale = strength[0];
        } else if (option == "-clamp") {
            map.clampsU = map.clampsV = LowerCase(TakeWord(rest)) == "on";
        } else if (option == "-t" || option == "-mm") {
            TakeNumbers(rest, 3);
        } else if (std::ranges::count(kWithOneWord, option) > 0) {
            TakeWord(rest);
        } else {
            return false;
        }
        text = rest;
        return true;
    }

    SurfaceMap ReadMap(std::string_view text, bool isRelief) {
        SurfaceMap map;
        while (TakeOption(text, map, isRelief)) {
        }
        // Maya puts options after the name.
        if (const size_t end = text.find(" -bm "); end != std::string_view::npos) {
            std::string_view after = text.substr(end + 1);
            while (TakeOption(after, map, isRelief)) {
            }
            text = Trimmed(text.substr(0, end));
        }
        if (text.size() >= 2 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
        if (text.empty() || text == ".") return {};
        const bool isRelative = text.find(':') == std::string_view::npos && text.find_first_of("/\\") != 0;
        if (isRelative || folder.empty()) map.paths.push_back(folder + std::string(text));
        // The picture may lie beside the library, which need not be beside the model.
        if (!isRelative && !folder.empty())
            map.paths = {std::string(text), folder + std::string(text.substr(text.find_last_of("/\\:") + 1))};
        return map;
    }

    Surface surface;
    std::string folder;
    std::map<std::string, Vec3> values;
};

} // namespace

Surface PlainSurface(std::string_view name) {
    return {.name = std::string(name), .factors = {.baseColor = {0.6f, 0.6f, 0.6f, 1}, .roughness = 1}};
}

std::vector<Surface> ReadMaterialLibrary(const Job& job, const std::string& path) {
    constexpr size_t kMostMaterials = 65536, kMostWarnings = 8;
    std::vector<Surface> surfaces;
    std::optional<Entry> entry;
    size_t warnings = 0;
    ForEachLine(TextOf(job.Read(path)), [&](std::string_view line, size_t number) {
        const std::string_view keyword = TakeWord(line);
        if (LowerCase(keyword) == "newmtl") {
            if (entry) surfaces.push_back(entry->Finish());
            if (surfaces.size() == kMostMaterials)
                Refuse(Code::LimitExceeded, "{}: its materials are past the limit of {}", path, kMostMaterials);
            entry.emplace(line, path.substr(0, path.rfind('/') + 1));
        } else if (entry && !entry->Read(LowerCase(keyword), line) && ++warnings <= kMostWarnings) {
            job.Warn("{}, line {}: {} has no number, and is ignored", path, number, keyword);
        }
    });
    if (entry) surfaces.push_back(entry->Finish());
    return surfaces;
}

} // namespace xg::importer::obj
