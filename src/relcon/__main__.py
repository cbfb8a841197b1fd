from relcon.cli import main

main()
