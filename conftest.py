pytest_plugins = ["iree_regress.plugin.collection"]
