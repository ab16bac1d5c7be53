# Building a plugin of your own. See docs/plugins.md.

# xge_use_plugin(TARGET FOLDER)
#
# Lets TARGET include the headers in FOLDER/include, where FOLDER holds a plugin's sources. Nothing is linked.
function(xge_use_plugin target folder)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    cmake_path(APPEND folder include)
    if(NOT IS_DIRECTORY "${folder}")
        return()
    endif()
    string(MD5 key "${folder}")
    string(SUBSTRING ${key} 0 8 key)
    set(shared plugin_headers_${key})
    if(NOT TARGET ${shared})
        _xge_list_code("${folder}")
        add_library(${shared} INTERFACE)
        target_include_directories(${shared} INTERFACE "${folder}")
        xge_reflect(${shared} HEADERS ${headers})
    endif()
    target_link_libraries(${target} PRIVATE ${shared})
    get_target_property(generated ${shared} XGE_GENERATED_DIR)
    set(xge_generated_for_plugin "${generated}" PARENT_SCOPE)
endfunction()

# xge_add_plugin(NAME [FOLDER PLUGIN])
#
# Builds src/ of a plugin's folder, by default the current one, into the target NAME. One source has XG_PLUGIN(NAME, ...).
# Games see the headers in include/. Annotated headers are reflected. Link whatever else it needs to that target.
# Installing it into the engine's prefix lets projects list it by name.
function(xge_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "")
    set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
    if(arg_FOLDER)
        cmake_path(ABSOLUTE_PATH arg_FOLDER OUTPUT_VARIABLE folder)
    endif()
    _xge_list_code("${folder}/src")
    if(NOT sources)
        message(FATAL_ERROR "The plugin ${name} has no C++ in ${folder}/src")
    endif()
    _xge_add_loaded_library(${name} ${sources})
    target_include_directories(${name} PRIVATE "${folder}/src")
    xge_reflect(${name} HEADERS ${headers})
    set(xge_generated_for_plugin "")
    xge_use_plugin(${name} "${folder}")

    if(folder STREQUAL XGE_PLUGIN_TO_BUILD) # xge run is building it
        set_target_properties(${name} PROPERTIES OUTPUT_NAME plugin LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/..>")
        return()
    endif()
    set_target_properties(${name} PROPERTIES OUTPUT_NAME libxge_${name} INSTALL_RPATH "$ORIGIN/..;$ORIGIN/third_party")
    install(TARGETS ${name} LIBRARY DESTINATION lib/xge)
    if(xge_generated_for_plugin)
        install(DIRECTORY "${folder}/include/" "${xge_generated_for_plugin}/" DESTINATION include
            PATTERN "plugin_headers_*" EXCLUDE)
    endif()
endfunction()
