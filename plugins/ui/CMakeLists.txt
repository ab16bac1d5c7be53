xge_link_plugin(ui USES strings)
xge_add_tests(ui NEEDS xge_player xge_module_text)
