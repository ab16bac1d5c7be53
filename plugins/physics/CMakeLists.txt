xge_link_plugin(physics FOLDER linked USES actors)

if(WIN32)
    return()
endif()
find_package(Jolt CONFIG REQUIRED)

# Jolt's own target defines features that its library was built without, and RegisterTypes aborts over the mismatch.
get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "[<>]") # all that depend on the configuration
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions};JPH_NO_DEBUG" IMPORTED_GLOBAL ON)
# It also has no run-time type information for classes that derive from its own to refer to.
set_property(TARGET Jolt::Jolt APPEND PROPERTY INTERFACE_COMPILE_OPTIONS -fno-rtti)

xge_add_engine_module(physics LIBRARIES Jolt::Jolt)
xge_reflect(xge_module_physics HEADERS src/records.h)
# It stays loaded, because the world may hold resources that its code made and must destroy.
target_link_options(xge_module_physics PRIVATE LINKER:-z,nodelete)
xge_add_tests(physics NEEDS xge_player)
if(TARGET physics_tests)
    target_include_directories(physics_tests SYSTEM PRIVATE ${XGE_XXHASH_INCLUDE})
endif()
