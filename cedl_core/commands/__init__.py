"""The parts of the command line. Each command has a module with `run(arguments)`."""
