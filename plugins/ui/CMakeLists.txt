xge_link_plugin(ui USES strings)
xge_add_tests(ui)
