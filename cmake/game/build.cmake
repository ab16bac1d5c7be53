# Builds the game or plugin in $ENV{XGE_PROJECT} into $ENV{XGE_GAME_CACHE}. They come through the environment, which CMake does
# not parse. After a success the file $ENV{XGE_GAME_INPUTS} holds the line "built", and then a line for each file that
# the build read, if the build tool can tell.
cmake_minimum_required(VERSION 3.25)
set(cache "$ENV{XGE_GAME_CACHE}")
file(LOCK "${cache}/lock")

# XGE_GAME_DISCARD names an earlier build that cannot be built upon. Of several processes that start together, only the
# first discards it.
set(discarded "${cache}/build/discarded-$ENV{XGE_GAME_DISCARD}")
if(NOT "$ENV{XGE_GAME_DISCARD}" STREQUAL "" AND NOT EXISTS "${discarded}")
    file(REMOVE_RECURSE "${cache}/build")
    file(WRITE "${discarded}" "")
endif()

# A folder whose name could be read as a list, a pattern or a variable is built through a link. Others are not, since
# CMake would take "../shared" to be beside the link.
function(find_safe_path result folder link)
    set(${result} "${folder}" PARENT_SCOPE)
    if(folder MATCHES "[][;$#\"'\\*?<>|&(){}`:=,%@!^\n\t]")
        set(failed "")
        if(NOT IS_SYMLINK "${cache}/${link}")
            file(CREATE_LINK "${folder}" "${cache}/${link}" SYMBOLIC RESULT failed)
        endif()
        if(NOT failed)
            set(${result} "${cache}/${link}" PARENT_SCOPE)
        endif()
    endif()
endfunction()
find_safe_path(project "$ENV{XGE_PROJECT}" project)

# XGE_GAME_PLUGINS counts the plugins whose headers the game may include. XGE_GAME_PLUGIN_1 is the first one's folder.
set(plugins "")
if("$ENV{XGE_GAME_PLUGINS}" GREATER 0)
    foreach(number RANGE 1 $ENV{XGE_GAME_PLUGINS})
        string(MD5 key "$ENV{XGE_GAME_PLUGIN_${number}}")
        find_safe_path(plugin "$ENV{XGE_GAME_PLUGIN_${number}}" plugin-${key})
        list(APPEND plugins "${plugin}")
    endforeach()
endif()

set(generator "")
find_program(ninja ninja)
if(ninja AND NOT EXISTS "${cache}/build/CMakeCache.txt")
    set(generator -GNinja)
endif()
set(toolchain "")
if("$ENV{XGE_GAME_FOR_WINDOWS}" AND NOT EXISTS "${cache}/build/CMakeCache.txt")
    set(toolchain "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_CURRENT_LIST_DIR}/windows.cmake")
endif()
execute_process(COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}" -B "${cache}/build" ${generator} ${toolchain}
    -DCMAKE_BUILD_TYPE=RelWithDebInfo "-DXGE_PROJECT=${project}" "-DXGE_KIND=$ENV{XGE_GAME_KIND}"
    "-DXGE_GAME_PLUGINS=${plugins}" --log-level=WARNING OUTPUT_QUIET RESULT_VARIABLE failed)
if(failed)
    file(REMOVE "${cache}/build/CMakeCache.txt") # it may name a compiler that has gone
    return()
endif()
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${cache}/build" --config RelWithDebInfo RESULT_VARIABLE failed)
if(failed)
    return()
endif()

set(inputs "")
if(ninja AND EXISTS "${cache}/build/build.ninja")
    execute_process(COMMAND "${ninja}" -C "${cache}/build" -t deps OUTPUT_VARIABLE compiled RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
        # Each object has a heading, and its sources and headers indented below it.
        string(REGEX REPLACE "\n[^ \n][^\n]*" "" compiled "\n${compiled}")
        string(REPLACE "\n    " "\n" inputs "${compiled}")
        # What is linked or fed to a generator. An older Ninja lacks this tool, and then prints nothing.
        execute_process(COMMAND "${ninja}" -C "${cache}/build" -t inputs --no-shell-escape all build.ninja
            OUTPUT_VARIABLE others RESULT_VARIABLE failed ERROR_QUIET)
        if(NOT failed)
            string(APPEND inputs "\n${others}")
        endif()
    endif()
endif()
file(WRITE "$ENV{XGE_GAME_INPUTS}" "built\n${inputs}")
