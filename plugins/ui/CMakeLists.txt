xge_link_plugin(ui)
xge_add_tests(ui)
