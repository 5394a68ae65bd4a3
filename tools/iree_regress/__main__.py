from iree_regress.commands import main

main()
