set(LUA_MATH_LIBRARY m) # the search for it fails where the compiler has a system root of its own
find_package(Lua 5.4 EXACT)
if(NOT Lua_FOUND)
    return()
endif()
list(FILTER LUA_LIBRARIES INCLUDE REGEX "lua[^/]*$") # it also lists the maths library, which is the system's
xge_add_engine_module(lua LIBRARIES ${LUA_LIBRARIES})
xge_reflect(xge_module_lua HEADERS src/specs.h)
# A query spends most of its time in short calls into Lua's library.
target_compile_options(xge_module_lua PRIVATE $<$<PLATFORM_ID:Linux>:-fno-plt>)

# The host's own Lua is compiled in, each NAME.lua as a string in NAME.inc.
foreach(name coroutines sandbox prelude timers api)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lua/${name}.lua)
    file(READ lua/${name}.lua text)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"lua(@text@)lua\"\n" @ONLY)
endforeach()
target_include_directories(xge_module_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})

xge_add_tests(lua REFLECT NEEDS xge_module_lua)
