from stancegraph.cli import main

main()
