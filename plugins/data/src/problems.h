// All that is wrong with one file, so that a check lists it in one pass.
#pragma once

#include <xg/base/result.h>

#include <vector>

namespace xg::data {

/// From 1. Columns count characters.
struct Place {
    uint32_t line = 1, column = 1;
};

class Problems {
public:
    static constexpr size_t kMostListed = 100;

    explicit Problems(StringView path) : file(path) {}

    /// With Code::Ok it is a warning.
    void Add(Code code, StringView message) {
        size_t& count = code == Code::Ok ? warnings : errors;
        if (++count <= kMostListed) list.push_back({code, message});
    }
    void Add(Code code, Place place, StringView message) {
        Add(code, Format("{}:{}:{}: {}", file, place.line, place.column, message));
    }
    void Warn(Place place, StringView message) { Add(Code::Ok, place, message); }
    void Reject(Place place, StringView message) { Add(Code::InvalidData, place, message); }

    bool HasErrors() const { return errors > 0; }
    bool IsFull() const { return errors >= kMostListed; }
    /// A line for each error.
    Error Failure() const {
        Error failure;
        for (const Error& problem : list) {
            if (problem.code == Code::Ok) continue;
            if (failure.code == Code::Ok) failure.code = problem.code;
            (failure.message += failure.message.empty() ? "" : "\n") += problem.message;
        }
        return failure;
    }

    String file;
    std::vector<Error> list;

private:
    size_t errors = 0, warnings = 0;
};

} // namespace xg::data
