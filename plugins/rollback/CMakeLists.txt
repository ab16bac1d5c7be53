xge_link_plugin(rollback USES actions network)
target_include_directories(xge_plugin_rollback PRIVATE src)

if(TARGET xge_module_net AND TARGET xge_module_lua)
    xge_add_tests(rollback NEEDS xge_player)
endif()
