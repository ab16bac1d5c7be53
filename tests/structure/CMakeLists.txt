if(CMAKE_CROSSCOMPILING)
    return()
endif()

# Each public header is a translation unit of its own, with only the installed include paths.
set(units "")
file(GLOB folders LIST_DIRECTORIES true
    ${PROJECT_SOURCE_DIR}/engine/*/include ${PROJECT_SOURCE_DIR}/plugins/include ${PROJECT_SOURCE_DIR}/plugins/*/include)
foreach(folder ${folders})
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.h)
    foreach(header ${headers})
        file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
        list(APPEND units ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
    endforeach()
endforeach()
add_library(headers_compile_alone OBJECT ${units})
target_link_libraries(headers_compile_alone PRIVATE xge)
target_compile_options(headers_compile_alone PRIVATE -O0)

add_library(exports_cxx MODULE fixtures/exports_cxx.cpp)
set_target_properties(exports_cxx PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)

xge_add_tests(structure FOLDER . NEEDS headers_compile_alone exports_cxx)
list(JOIN XGE_LAYERS " " layers)
target_compile_definitions(structure_tests PRIVATE XGE_LAYERS="${layers}" XGE_NM="${CMAKE_NM}")

# statements_test.cpp parses the sources with the generator's C++ grammar.
target_link_libraries(structure_tests PRIVATE xge_generator_parts)
set_source_files_properties(statements_test.cpp PROPERTIES INCLUDE_DIRECTORIES ${XGE_TREE_SITTER_INCLUDE})
