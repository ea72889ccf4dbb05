"""Tables that people save from a spreadsheet, or open in one."""
