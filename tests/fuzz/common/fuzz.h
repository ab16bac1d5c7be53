// What the fuzz targets share. A target takes any bytes, and stops the program when a reader breaks a promise.
#pragma once

#include "keepsake.h"

#include <string>
#include <vector>

namespace fuzz {

using namespace xg;
using keepsake::ProjectFolder;

struct Target {
    const char* name;
    void (*run)(Bytes input);
    /// Files to start from: paths from the top of the checkout.
    std::vector<std::string> seeds;
};

const std::vector<Target>& Targets();
std::vector<std::string> SeedFiles(const Target& target);

void FuzzJson(Bytes input);
void FuzzCsv(Bytes input);
void FuzzText(Bytes input);
void FuzzGraph(Bytes input);
void FuzzSheet(Bytes input);
void FuzzScene(Bytes input);
void FuzzSnapshot(Bytes input);
void FuzzSave(Bytes input);
void FuzzMerge(Bytes input);
void FuzzPlayer(Bytes input);
void FuzzTables(Bytes input);
void FuzzRecording(Bytes input);
void FuzzCooked(Bytes input);
void FuzzPack(Bytes input);
void FuzzPacket(Bytes input);
void FuzzRooms(Bytes input);
void FuzzGenerator(Bytes input);
void FuzzImport(Bytes input);
void FuzzFbx(Bytes input);
void FuzzMap(Bytes input);
void FuzzObj(Bytes input);
void FuzzExport(Bytes input);
void FuzzNavmesh(Bytes input);
void FuzzBakedLight(Bytes input);
void FuzzWindows(Bytes input);

/// The Lua game whose saves FuzzTables loads.
Engine OpenTablesGame();

/// Writes the file into a folder of this process's own, and returns its path.
String Scratch(StringView name, Bytes contents);
/// Reads every byte, so that AddressSanitizer sees a span that leaves its memory.
void Touch(Bytes bytes);

/// Changes a file with `mutate`, and corrects its checksums. In a recording it changes one chunk, expanded, and in a
/// saved game the header or the expanded state.
void MutateSealed(std::vector<uint8_t>& file, uint32_t choice, FunctionRef<void(std::vector<uint8_t>&)> mutate);

} // namespace fuzz
