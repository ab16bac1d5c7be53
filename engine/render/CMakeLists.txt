include(${PROJECT_SOURCE_DIR}/cmake/shaders.cmake)

xge_add_layer(render REFLECT USES base platform reflect tasks ecs assets scene
    APART ../assets/include/xg/assets/texture.h)
target_include_directories(xge_render SYSTEM PRIVATE ${XGE_XXHASH_INCLUDE})
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag shaders/*.comp)
xge_add_shaders(xge_render shaders NAMESPACE xg::shaders SOURCES ${shaders} INCLUDES shaders)

# What a material's own shader includes, where the importer looks for it.
file(GLOB library CONFIGURE_DEPENDS shaders/xg/*.glsl)
foreach(file ${library})
    cmake_path(GET file FILENAME name)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/xge/shaders/xg/${name} COPYONLY)
endforeach()

if(WIN32)
    set(backends xge_module_d3d12 xge_module_vulkan xge_module_text)
else()
    set(backends xge_module_vulkan xge_module_opengl xge_module_text xge_module_import)
endif()
xge_add_tests(render NEEDS ${backends})
if(TARGET render_tests)
    file(GLOB shaders CONFIGURE_DEPENDS tests/shaders/*.vert tests/shaders/*.frag tests/shaders/*.comp)
    xge_add_shaders(render_tests test_shaders NAMESPACE shaders SOURCES ${shaders} INCLUDES shaders)
endif()
add_subdirectory(tests/device)
