xge_link_plugin(timers USES animation)
xge_add_tests(timers REFLECT)
