from bayescope_cli.entry import run

run()
