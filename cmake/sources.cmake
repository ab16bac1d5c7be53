# Compiles the libraries of tools/setup/sources.txt with the engine's own compiler and floating-point flags.

# xge_add_source_library(NAME FOR "what needs it" SOURCES PATTERN... [INCLUDES FOLDER...] [DEFINITIONS ...] [UNITY])
#
# Makes the target xge_source_NAME: static, or only headers when there are no SOURCES. Paths start at the library's
# root. UNITY compiles its files as one, which is quicker. If the source cannot be had, there is no target.
function(xge_add_source_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "UNITY" "FOR" "SOURCES;INCLUDES;DEFINITIONS")
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/setup/fetch-source.sh ${name}
        OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
    if(failed)
        message(WARNING "This build leaves out ${arg_FOR}: the source of ${name} could not be fetched")
        return()
    endif()

    set(target xge_source_${name})
    list(TRANSFORM arg_SOURCES PREPEND ${root}/)
    list(TRANSFORM arg_INCLUDES PREPEND ${root}/)
    if(arg_SOURCES)
        file(GLOB sources ${arg_SOURCES})
        add_library(${target} STATIC ${sources})
        target_compile_options(${target} PRIVATE -w)
        set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden
            UNITY_BUILD ${arg_UNITY} UNITY_BUILD_BATCH_SIZE 0)
        set(scope PUBLIC)
    else()
        add_library(${target} INTERFACE)
        set(scope INTERFACE)
    endif()
    target_include_directories(${target} SYSTEM ${scope} ${arg_INCLUDES})
    target_compile_definitions(${target} ${scope} ${arg_DEFINITIONS})
    set_property(GLOBAL APPEND PROPERTY XGE_SOURCE_LIBRARIES ${name})
    set_property(GLOBAL PROPERTY XGE_SOURCE_ROOT_${name} ${root})
endfunction()
