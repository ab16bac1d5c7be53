# Appends to `sources` and `headers` those below FOLDER and below the folders that it links to. The other arguments are
# the real folders that led here: a link to one that holds any of them would go round for ever.
function(_xge_find_game_code folder)
    file(GLOB_RECURSE more_sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.cc")
    file(GLOB_RECURSE more_headers CONFIGURE_DEPENDS "${folder}/*.h" "${folder}/*.hpp")
    list(APPEND sources ${more_sources})
    list(APPEND headers ${more_headers})
    file(GLOB_RECURSE entries "${folder}/*") # lists a link, and does not enter it
    foreach(entry IN LISTS entries)
        if(NOT IS_SYMLINK "${entry}" OR NOT IS_DIRECTORY "${entry}" OR entry MATCHES "/\\.[^/]*$")
            continue()
        endif()
        cmake_path(GET entry PARENT_PATH parent)
        file(REAL_PATH "${parent}" parent)
        file(REAL_PATH "${entry}" target)
        foreach(passed IN ITEMS "${parent}" ${ARGN})
            cmake_path(IS_PREFIX target "${passed}" is_circular)
            if(is_circular)
                break()
            endif()
        endforeach()
        if(NOT is_circular)
            _xge_find_game_code("${entry}" "${parent}" ${ARGN})
        endif()
    endforeach()
    return(PROPAGATE sources headers)
endfunction()

# Leaves in the list one name for each file, however many links lead to it.
function(_xge_keep_distinct list)
    set(kept "")
    foreach(file IN LISTS ${list})
        file(REAL_PATH "${file}" real)
        string(MD5 key "${real}")
        if(NOT seen_${key})
            set(seen_${key} ON)
            list(APPEND kept "${file}")
        endif()
    endforeach()
    set(${list} ${kept} PARENT_SCOPE)
endfunction()

# Sets `sources` and `headers` to those below FOLDER.
function(_xge_list_code folder)
    set(sources "")
    set(headers "")
    _xge_find_game_code("${folder}")
    # Editors leave lock and backup files such as .#player.cpp.
    list(FILTER sources EXCLUDE REGEX "/\\.[^/]*$")
    list(FILTER headers EXCLUDE REGEX "/\\.[^/]*$")
    _xge_keep_distinct(sources)
    _xge_keep_distinct(headers)
    set(sources "${sources}" PARENT_SCOPE)
    set(headers "${headers}" PARENT_SCOPE)
endfunction()

# Makes the target NAME from the other arguments: a library that the engine loads, and that an export can ship.
function(_xge_add_loaded_library name)
    set(old_glibc "${CMAKE_CURRENT_BINARY_DIR}/xge_old_glibc.cpp")
    file(CONFIGURE OUTPUT "${old_glibc}" @ONLY CONTENT [[
#include <climits>

#ifdef __GLIBC__
// The C++ library's headers read this, and only glibc 2.32 and later has it. Zero is always a safe answer.
extern "C" {
__attribute__((weak, visibility("hidden"))) char xg_single_threaded __asm__("__libc_single_threaded") = 0;
}
#endif
]])
    add_library(${name} MODULE ${ARGN} "${old_glibc}")
    target_link_libraries(${name} PRIVATE xge::xge)
    set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT XGE_SANITIZE)
        target_link_options(${name} PRIVATE LINKER:--no-undefined) # an error now, in place of one when it loads
    endif()
    if(MINGW AND XGE_PROJECT) # xge export is building it, and looks for the DLLs that it imports beside these
        set(dlls "$<JOIN:$<TARGET_RUNTIME_DLLS:${name}>,\n>\n")
        foreach(dll libstdc++-6.dll libwinpthread-1.dll)
            execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${dll} OUTPUT_VARIABLE line)
            string(APPEND dlls "${line}")
        endforeach()
        file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/../dlls-${name}.txt" CONTENT "${dlls}")
    endif()
endfunction()

# xge_add_game(NAME [FOLDER PROJECT])
#
# Builds the code/ folder of a project, by default the current one, into the target NAME: a library that `xge run` loads. Annotated headers
# are reflected. Link whatever else the game needs to that target.
function(xge_add_game name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "")
    set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
    if(arg_FOLDER)
        cmake_path(ABSOLUTE_PATH arg_FOLDER OUTPUT_VARIABLE folder)
    endif()
    set(code "${folder}/code")
    _xge_list_code("${code}")

    string(MAKE_C_IDENTIFIER ${name} identifier)
    set(types "${CMAKE_CURRENT_BINARY_DIR}/${identifier}_types.cpp")
    file(CONFIGURE OUTPUT "${types}" @ONLY CONTENT [[
#include <xg/runtime/game_library.h>

#include <@identifier@_types.generated.h>

void XgForEachGameType(xg::FunctionRef<void(const xg::TypeInfo*)> visit) {
    xg::detail::TypeVisitor visitor{visit};
    (void)RegisterGameTypes(visitor);
}
]])
    _xge_add_loaded_library(${name} ${sources} "${types}")
    target_include_directories(${name} PRIVATE "${code}")
    xge_reflect(${name} FUNCTION RegisterGameTypes HEADERS ${headers})
    foreach(plugin IN LISTS XGE_GAME_PLUGINS) # from project.json, when xge run is building it
        xge_use_plugin(${name} "${plugin}")
    endforeach()

    if(XGE_GAME_OUTPUT) # xge run is building it
        set_target_properties(${name} PROPERTIES OUTPUT_NAME game LIBRARY_OUTPUT_DIRECTORY "$<1:${XGE_GAME_OUTPUT}>")
    elseif(TARGET xge_player) # part of the engine's own build, where xge run looks first
        set(games "${xge_BINARY_DIR}/lib/xge/games")
        set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${games}")
        file(WRITE "${games}/${name}.source" "${XGE_HOST_DRIVE}${folder}")
        if(folder STREQUAL "${xge_SOURCE_DIR}/samples/${name}")
            add_dependencies(xge_player ${name})
            set_target_properties(${name} PROPERTIES UNITY_BUILD ${XGE_UNITY_BUILD})
            set_property(GLOBAL APPEND PROPERTY XGE_SAMPLES ${name})
        endif()
    endif()
endfunction()
