# XGE_UNITY_BUILD compiles a target's files in batches, since most of a file's time goes in the headers that they share.
# The files of a target must then not have private names in common.

# Keeps these files of the current folder out of the batches.
function(xge_compile_alone)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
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
endif()
