xge_link_plugin(bindings USES actions actors animation audio network particles physics ui)
target_include_directories(xge_plugin_bindings PRIVATE ${PROJECT_SOURCE_DIR}/engine)
