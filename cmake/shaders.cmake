# Compiles GLSL into blobs that every graphics backend accepts, and embeds them in a target.
include_guard(GLOBAL)

# xge_add_shaders(TARGET NAME NAMESPACE N SOURCES FILE... [INCLUDES FOLDER...])
#
# Gives TARGET the header <NAME.generated.h>, which declares a function in N for each FILE: sky_box.vert becomes
# `xg::Bytes SkyBoxVert()`. A variant is a file of its own that defines a macro and includes the common text.
function(xge_add_shaders target name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "NAMESPACE" "SOURCES;INCLUDES")
    find_program(XGE_GLSLC glslc REQUIRED NO_CMAKE_FIND_ROOT_PATH)
    set(includes "")
    foreach(include ${arg_INCLUDES})
        cmake_path(ABSOLUTE_PATH include)
        list(APPEND includes -I ${include})
    endforeach()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set(packer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack_shader.cmake)
    set(declarations "")
    set(definitions "")
    foreach(source ${arg_SOURCES})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME file)
        add_custom_command(OUTPUT ${folder}/${file}.inc BYPRODUCTS ${folder}/${file}.spv
            COMMAND ${XGE_GLSLC} -O -g --target-env=vulkan1.0 ${includes} -MD -MF ${folder}/${file}.d
                -MT ${folder}/${file}.inc -o ${folder}/${file}.spv ${source}
            COMMAND ${CMAKE_COMMAND} -DSTEM=${folder}/${file} -P ${packer}
            DEPENDS ${source} ${packer} DEPFILE ${folder}/${file}.d COMMENT "Compiling shader ${file}" VERBATIM)
        target_sources(${target} PRIVATE ${folder}/${file}.inc)
        xge_pascal_case(function ${file})
        string(APPEND declarations "xg::Bytes ${function}();\n")
        string(APPEND definitions "xg::Bytes ${function}() {\n    static const uint8_t blob[] = {\n"
            "#include \"${file}.inc\"\n    };\n    return blob;\n}\n")
    endforeach()

    file(CONFIGURE OUTPUT ${folder}/${name}.generated.h
        CONTENT "#pragma once\n#include <xg/base/span.h>\nnamespace ${arg_NAMESPACE} {\n${declarations}}\n")
    file(CONFIGURE OUTPUT ${folder}/${name}.generated.cpp
        CONTENT "#include \"${name}.generated.h\"\nnamespace ${arg_NAMESPACE} {\n${definitions}}\n")
    target_sources(${target} PRIVATE ${folder}/${name}.generated.cpp)
    target_include_directories(${target} PRIVATE ${folder})
endfunction()

function(xge_pascal_case result text)
    string(REGEX MATCHALL "[A-Za-z0-9]+" words ${text})
    set(joined "")
    foreach(word ${words})
        string(SUBSTRING ${word} 0 1 first)
        string(SUBSTRING ${word} 1 -1 rest)
        string(TOUPPER ${first} first)
        string(APPEND joined ${first}${rest})
    endforeach()
    set(${result} ${joined} PARENT_SCOPE)
endfunction()
