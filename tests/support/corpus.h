// The rows of the corpus's models.tsv.
#pragma once

#include "test.h"

#include <cstdio>

namespace test {

struct CorpusModel {
    std::string file; ///< relative to the table's folder
    unsigned triangles = 0, materials = 0, animations = 0;
    bool skins = false, morphTargets = false;
};

inline std::vector<CorpusModel> CorpusModels(const std::string& folder = CorpusDir()) {
    const std::string table = ReadFile(folder + "/models.tsv");
    std::vector<CorpusModel> models;
    for (size_t end = table.find('\n'); end + 1 < table.size() && end != std::string::npos;
         end = table.find('\n', end + 1)) {
        CorpusModel& model = models.emplace_back();
        char file[256], skins[6], morphTargets[6];
        REQUIRE(std::sscanf(&table[end + 1], "%255[^\t] %u %u %u %5s %5s", file, &model.triangles, &model.materials,
                            &model.animations, skins, morphTargets) == 6);
        model.file = file;
        model.skins = skins[0] == 't';
        model.morphTargets = morphTargets[0] == 't';
    }
    REQUIRE(!models.empty());
    return models;
}

} // namespace test
