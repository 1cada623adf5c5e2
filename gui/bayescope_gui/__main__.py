from bayescope_gui.cli.entry import run

run()
