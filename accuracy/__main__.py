from accuracy.cli import main

main()
