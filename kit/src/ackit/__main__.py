from ackit.cli import main

main(prog_name="ackit")
