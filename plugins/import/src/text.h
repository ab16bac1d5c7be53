// Text as model files hold it. OBJ, MTL and FBX do not say what their encoding is.
#pragma once

#include "job.h"

#include <vector>

namespace xg::importer {

/// Turns UTF-16 into UTF-8, and drops a byte order mark. Other bytes stay as they are.
std::string TextOf(Bytes file);

/// Returns whether all of the text was valid.
bool AppendFromBase64(std::vector<uint8_t>& bytes, std::string_view text);

std::string_view Trimmed(std::string_view text);
/// Only ASCII letters change.
std::string LowerCase(std::string_view text);

/// Removes the first word from `text`, and the spaces after it.
std::string_view TakeWord(std::string_view& text);
/// Nothing unless all of the word is a finite number.
std::optional<double> NumberOf(std::string_view word);

/// Visits each line that is not empty, trimmed, with its number. One that ends in a backslash goes on in the next.
void ForEachLine(std::string_view text, FunctionRef<void(std::string_view line, size_t number)> visit);

/// What a name that is not UTF-8 would be in each common code page, with `first` before them if it is not zero.
std::vector<std::string> ReadingsOf(std::string_view name, uint32_t first);

/// Gives the names in one file as UTF-8.
class NameDecoder {
public:
    /// With a code page of zero it guesses, and warns once that it did.
    NameDecoder(const Job& job, uint32_t codePage) : codePage(codePage), job(job) {}

    std::string Decode(std::string_view name);

    const uint32_t codePage;

private:
    const Job& job;
    bool hasWarned = false;
};

} // namespace xg::importer
