"""Reading a report: its programs, commands, failure and version. Nothing here runs any of it."""
