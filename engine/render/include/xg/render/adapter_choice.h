// For backends: going through the GPUs until one works.
#pragma once

#include <xg/base/log.h>
#include <xg/render/device.h>

namespace xg::gpu::backend {

struct AdapterOffer {
    String name;
    AdapterKind kind = AdapterKind::Unknown;
};

inline String Lowercase(StringView text) {
    String lower;
    for (const char c : text) lower += xg::Format("{}", c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c);
    return lower;
}

/// Whether DeviceDesc::gpu allows the adapter that has this place in the order of preference.
inline bool IsWanted(StringView gpu, size_t place, const AdapterOffer& offer) {
    const String wanted = Lowercase(gpu);
    if (wanted == "discrete") return offer.kind == AdapterKind::Discrete;
    if (wanted == "integrated") return offer.kind == AdapterKind::Integrated;
    if (gpu.size() == 1 && gpu[0] >= '0' && gpu[0] <= '9') return place == static_cast<size_t>(gpu[0] - '0');
    return gpu.empty() || Lowercase(offer.name).View().Contains(wanted);
}

/// Calls open(place) for each adapter that is wanted, until one succeeds. The failure gives each one's reason.
template <class Open>
Result<> OpenFirstAdapter(StringView gpu, Span<const AdapterOffer> offers, Open open) {
    String reasons, names;
    for (size_t place = 0; place < offers.size(); ++place) {
        const AdapterOffer& offer = offers[place];
        names += xg::Format("{}{} is {}", place > 0 ? ", " : "", place, offer.name);
        if (!IsWanted(gpu, place, offer)) continue;
        const Result<> opened = open(place);
        if (opened && !reasons.empty()) LogWarning("{} is used, because of {}", offer.name, reasons);
        if (opened) return {};
        reasons += xg::Format("{}{}: {}", reasons.empty() ? "" : ", and ", offer.name, opened.Message());
    }
    if (reasons.empty()) return Fail(Code::NotFound, "no GPU matches \"{}\": {}", gpu, names);
    return Error{Code::Unsupported, reasons};
}

} // namespace xg::gpu::backend
