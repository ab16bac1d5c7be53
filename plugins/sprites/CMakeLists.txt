xge_link_plugin(sprites)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag)
xge_add_shaders(xge_plugin_sprites sprite_shaders NAMESPACE xg::shaders SOURCES ${shaders} INCLUDES shaders)
# What a material's own shader includes, where the importer looks for it.
foreach(name sprite srgb)
    configure_file(shaders/xg/${name}.glsl ${PROJECT_BINARY_DIR}/share/xge/shaders/xg/${name}.glsl COPYONLY)
endforeach()

if(TARGET xge_module_import) # the Windows player has none
    xge_add_tests(sprites NEEDS xge_module_vulkan xge_module_opengl xge_module_import xge_module_lua xge_player)
endif()
