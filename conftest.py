pytest_plugins = ["iree_regress.plugin.collection", "iree_regress.plugin.options"]
