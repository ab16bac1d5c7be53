xge_link_plugin(bindings USES actions actors animation audio network particles physics ui)
