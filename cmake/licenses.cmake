# Gathers the licences of the toolchain's libraries into share/xge/licenses, for installations and exported games. Each
# package has PACKAGE.txt, and index.txt has a line "FILE PACKAGE" for each binary that holds a package's code.
set(folder ${PROJECT_BINARY_DIR}/share/xge/licenses)
configure_file(LICENSE ${folder}/xge.txt COPYONLY)
# The editor's NuGet package comes with no notice. All of it is under the same licence as XGE.
file(READ LICENSE terms)
string(REGEX REPLACE "Copyright [^\n]*" "Dear ImGui: Copyright (c) Omar Cornut\ncimgui: Copyright (c) Stephan Dilly
ImGui.NET: Copyright (c) Eric Mellino and ImGui.NET contributors" terms "${terms}")
file(CONFIGURE OUTPUT ${folder}/imgui.txt CONTENT "${terms}" @ONLY)

set(index "libxge.so xge\nlibcimgui.so imgui\nImGui.NET.dll imgui\n")
# Code that is in no library of its own package.
set(compiled_in "libxge.so rapidjson" "libxge.so xxhash" "libxge_vulkan.so vulkan-memory-allocator"
    "libxge_text.so font-ttf-ubuntu" "libxge_text.so libharfbuzz"
    "libxge_net.so asio" "libxge_nativeaot.so dotnet-runtime"
    "libxge_coreclr.so dotnet-sdk" "libfreetype.so.6 freetype" "xge cli11" "game cli11" "player.so cli11"
    "libxge_fleet.so cpp-httplib" "xge libarchive")

set(own_notice "share/(licenses/[^\"]+|doc/[^\"]+/LICEN[CS]E[^\"]*)")

set(toolchain_index ${PROJECT_BINARY_DIR}/toolchain-licenses.txt) # kept, since reading the packages is slow
if(NOT EXISTS ${toolchain_index} OR CMAKE_CURRENT_LIST_FILE IS_NEWER_THAN ${toolchain_index})
    file(GLOB records "$ENV{XGE_TOOLCHAIN}/conda-meta/*.json")
    foreach(record IN LISTS records)
        string(REGEX REPLACE "^.*/(.*)-[^-]+-[^-]+$" "\\1" package "${record}")
        file(STRINGS "${record}" lines
            REGEX "^ *\"((lib/lib[^/\"]*\\.so[.0-9]*|${own_notice})\",?$|license\"|extracted_package_dir\")")
        string(REGEX MATCHALL "lib[^/\"]*\\.so[.0-9]*" users "${lines}")
        list(TRANSFORM users APPEND " ${package}")
        list(APPEND users ${compiled_in})
        list(FILTER users INCLUDE REGEX " ${package}$")
        if(NOT users)
            continue()
        endif()
        list(JOIN users "\n" users)
        string(APPEND index "${users}\n")

        string(REGEX MATCH "\"license\": \"([^\"]*)\"" found "${lines}")
        set(notice "${package} is under this licence: ${CMAKE_MATCH_1}\n")
        string(REGEX MATCH "\"extracted_package_dir\": \"([^\"]*)\"" found "${lines}")
        file(GLOB_RECURSE texts "${CMAKE_MATCH_1}/info/licenses/*")
        string(REGEX MATCHALL "${own_notice}" installed "${lines}")
        list(TRANSFORM installed PREPEND "$ENV{XGE_TOOLCHAIN}/")
        foreach(file IN LISTS texts installed)
            file(READ "${file}" text)
            string(APPEND notice "\n${text}")
        endforeach()
        file(WRITE ${folder}/${package}.txt "${notice}")
    endforeach()
    file(WRITE ${toolchain_index} "${index}")
endif()
file(READ ${toolchain_index} index)

# Adds to `linked` the targets that these link, at any depth, but not through libxge.
function(xge_gather_targets)
    foreach(item IN LISTS ARGN)
        string(REGEX REPLACE "^\\$<[A-Z_]+:(.*)>$" "\\1" item "${item}")
        if(NOT TARGET "${item}" OR item STREQUAL "xge" OR item IN_LIST linked)
            continue()
        endif()
        list(APPEND linked ${item})
        get_property(own TARGET ${item} PROPERTY LINK_LIBRARIES)
        get_property(passed_on TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
        xge_gather_targets(${own} ${passed_on})
    endforeach()
    return(PROPAGATE linked)
endfunction()

# Libraries that are built from source. Debian's file names the terms of every part, where there is one.
get_property(source_libraries GLOBAL PROPERTY XGE_SOURCE_LIBRARIES)
foreach(name IN LISTS source_libraries)
    get_property(root GLOBAL PROPERTY XGE_SOURCE_ROOT_${name})
    file(GLOB texts LIST_DIRECTORIES false ${root}/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* ${root}/COPYING* ${root}/NOTICE*
        ${root}/debian/copyright)
    if(NOT texts)
        message(FATAL_ERROR "${root} has no licence file to ship with ${name}")
    endif()
    set(notice "${name} is under these terms:\n")
    foreach(file IN LISTS texts)
        file(READ "${file}" text)
        string(APPEND notice "\n${text}")
    endforeach()
    file(WRITE ${folder}/${name}.txt "${notice}")
endforeach()
get_property(modules GLOBAL PROPERTY XGE_MODULES)
list(TRANSFORM modules PREPEND xge_module_)
foreach(binary xge ${modules})
    set(linked "")
    get_property(direct TARGET ${binary} PROPERTY LINK_LIBRARIES)
    xge_gather_targets(${direct})
    string(REPLACE "xge_module_" "xge_" stem ${binary})
    foreach(name IN LISTS source_libraries)
        if(xge_source_${name} IN_LIST linked)
            string(APPEND index "lib${stem}.so ${name}\n")
        endif()
    endforeach()
endforeach()
file(WRITE ${folder}/index.txt "${index}")
