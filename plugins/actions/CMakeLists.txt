xge_link_plugin(actions)
xge_add_tests(actions)
