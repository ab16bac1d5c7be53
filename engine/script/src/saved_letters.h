// Letters in a form that outlasts the process, for snapshots and recordings.
#pragma once

#include "codecs.h"
#include "mailbox.h"

#include <script/internal/saved_state.h>

namespace xg::runtime {

/// If the contents cannot be saved, it fails but still fills in the type and the route.
inline Result<> SaveLetter(const Letter& letter, const Codecs& codecs, SavedMessage& saved) {
    saved = {letter.type->name,
             static_cast<uint64_t>(letter.sender),
             static_cast<uint64_t>(letter.target),
             static_cast<uint64_t>(letter.except),
             static_cast<uint8_t>(letter.reach),
             letter.domain};
    const Payload payload = letter.Open();
    if (payload.encoding == Encoding::Custom) {
        saved.encoded.Append(payload.bytes);
    } else {
        XG_TRY_ASSIGN(saved.json, codecs.ToJson(payload));
    }
    return {};
}

/// `ofBytes` says what made `encoded`, for a message with no JSON.
inline Result<> PostSaved(const SavedMessage& saved, Codecs& codecs, Mailbox& to, Encoding ofBytes = Encoding::Custom) {
    const Bytes contents = saved.json.empty() ? Bytes(saved.encoded) : AsBytes(saved.json);
    if (saved.reach >= static_cast<uint8_t>(Reach::Work) || contents.size() > UINT32_MAX)
        return Fail(Code::InvalidData, "the saved {} message is damaged", saved.type);
    XG_TRY_ASSIGN(const TypeInfo* type, codecs.Intern(saved.type));
    const auto encoding = static_cast<uint8_t>(saved.json.empty() ? ofBytes : Encoding::Json);
    to.Post({type, ScriptId{saved.sender}, ScriptId{saved.target}, ScriptId{saved.except},
             static_cast<uint32_t>(contents.size()), Reach{saved.reach}, encoding, saved.domain},
            contents.data(), SIZE_MAX);
    return {};
}

} // namespace xg::runtime
