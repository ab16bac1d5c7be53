# XGE_UNITY_BUILD compiles a target's files in batches, since most of a file's time goes in the headers that they share.
# The files of a target must then not have private names in common.

# Keeps these files of the current folder out of the batches.
function(xge_compile_alone)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# A file of EDITED is compiled alone, so that its next edit is quick. Its place stays empty, and no other batch changes.
function(xge_batch_target target edited)
    get_target_property(sources ${target} SOURCES)
    get_target_property(folder ${target} SOURCE_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    set(place 0)
    foreach(source ${sources})
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
        get_source_file_property(alone ${source} TARGET_DIRECTORY ${target} SKIP_UNITY_BUILD_INCLUSION)
        if(alone)
            continue()
        endif()
        math(EXPR batch "${place} / ${CMAKE_UNITY_BUILD_BATCH_SIZE}")
        math(EXPR place "${place} + 1")
        if(NOT source IN_LIST edited)
            set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${batch})
        endif()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

function(xge_batch_folder folder edited)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target ${targets})
        get_target_property(batched ${target} UNITY_BUILD)
        get_target_property(size ${target} UNITY_BUILD_BATCH_SIZE)
        if(batched AND size) # 0 makes one batch of everything
            xge_batch_target(${target} "${edited}")
        endif()
    endforeach()
    get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(child ${children})
        xge_batch_folder(${child} "${edited}")
    endforeach()
endfunction()

# ./xge lists the sources that were edited lately in this file.
function(xge_batch_sources)
    set(list ${PROJECT_BINARY_DIR}/edited-sources.txt)
    if(EXISTS ${list})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
        file(STRINGS ${list} edited)
        list(TRANSFORM edited PREPEND ${PROJECT_SOURCE_DIR}/)
    endif()
    xge_batch_folder(${PROJECT_SOURCE_DIR} "${edited}")
endfunction()

if(XGE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
    set(CMAKE_UNITY_BUILD_RELOCATABLE ON) # so that checkouts share compiled objects
    set(XGE_BATCHED_SUITES base lua platform reload tasks)
    if(NOT MSVC)
        # GCC takes the files of a batch for headers.
        add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    endif()
    cmake_language(DEFER CALL xge_batch_sources)
endif()
