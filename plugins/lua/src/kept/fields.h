// Values that a patch moves between the declared fields of a module or system and the other keys of its `self`.
#pragma once

#include "kept.h"
#include "stored_form.h"

namespace xg::lua {

/// For messages, such as "the module /game".
String DescribeOwner(Vm& vm, const OwnerId& id);

/// The field that has that name, or had it. Null when there is none.
const Field* FieldForKey(Vm& vm, const OwnerId& id, StringView key);
/// From the value on top of the stack, which it takes. A failure changes nothing.
Result<> MoveToField(Vm& vm, lua_State* L, const OwnerId& id, const Field& field);
/// Gives each key that Init has set the value of the saved field of that name, if play had changed that.
void TakeLostFields(Kept& kept, lua_State* L);
/// Shows a migration a saved key that has no place any more, if JSON can hold its value.
void NoteGoneKey(Vm& vm, const stored::State& saved, const stored::Key& key);

} // namespace xg::lua
