#include "fuzz.h"

#include <model.h>

namespace fuzz {

void FuzzGenerator(Bytes input) {
    // A header must include the file that is named after it, so its name comes from the text.
    const std::string_view text = AsText(input);
    const size_t end = text.rfind(".generated.h"), start = text.find_last_of("\"</", end) + 1;
    const std::string generated = std::string(text.substr(start, end - start)) + ".generated.h";

    generator::Source source("fuzz.h", text);
    const generator::Header header = generator::ParseHeader(source, generated);
    const std::string result = source.Failed() ? source.Report() : generator::EmitHeader(source, header);
    XG_ASSERT(!result.empty(), "there is neither output nor an error");
}

} // namespace fuzz
